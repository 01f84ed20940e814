"""Typed URL parameters."""
