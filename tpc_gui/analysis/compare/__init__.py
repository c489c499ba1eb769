"""Trying a grid of settings, and saying which of them the evidence tells apart."""
