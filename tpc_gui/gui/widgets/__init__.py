"""Parts that pages are built from. They hold no domain state."""
