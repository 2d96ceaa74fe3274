"""The app's building blocks: the only part of the package that imports Streamlit."""

# Plotly uses pandas if it finds it in sys.modules, and fails while another thread is halfway through importing it.
import pandas  # noqa: F401
