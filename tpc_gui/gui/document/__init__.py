"""An open document: its owner and its results. Nothing here is a widget."""
