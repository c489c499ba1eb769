"""Rows that arrive later: which are unfamiliar, and how they join a project."""
