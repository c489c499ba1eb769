"""An open document: its owner, its results, and what the user can do with it."""
