"""What the window and the report show of the rows and the groups."""
