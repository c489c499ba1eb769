"""The pages of a document, each a package with its own widgets."""

PAGES = ("Data", "Spectrum", "Questions", "Clusters", "Matrix Z", "Diagnostics")
