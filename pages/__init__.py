"""The web app. docs/architecture.md describes its packages and their import rules."""
