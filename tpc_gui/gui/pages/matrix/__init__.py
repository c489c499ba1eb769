"""The Matrix Z page."""
