"""The least that Streamlit can do: a slider and some line charts."""

import numpy as np
import plotly.graph_objects as go
import streamlit as st

level = st.sidebar.slider("alpha (α)", 0.0, 1.0, 0.22, 0.002)
for number in range(int(st.query_params.get("charts", 1))):
    line = go.Scatter(y=np.sin(np.arange(512) * level / 10 + number))
    st.plotly_chart(go.Figure(line, {"height": 200}), key=f"chart{number}")
