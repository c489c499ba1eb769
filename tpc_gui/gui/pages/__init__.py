"""The pages of a document, each a package with its own widgets."""

STEPS = ("Data", "Spectrum", "Questions", "Clusters", "Matrix Z", "Diagnostics")
TOOLS = ("Compare", "Colleagues")
PAGES = (*STEPS, *TOOLS)
