"""The app's building blocks: the only part of the package that imports Streamlit."""
