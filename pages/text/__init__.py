"""Text formats: English numbers and lists, Markdown paragraphs and CSV."""
