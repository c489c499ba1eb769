"""The project file, the exports and the report."""
