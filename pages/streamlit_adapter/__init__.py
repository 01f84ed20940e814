"""Every private import, patch and DOM selector of Streamlit's."""
