"""The content: lessons, practice questions, the glossary and lecture plans."""
