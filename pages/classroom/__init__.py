"""Decks, polls, and the pages that need no Streamlit session."""
