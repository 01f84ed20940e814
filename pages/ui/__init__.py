"""Streamlit widgets that several views share."""
