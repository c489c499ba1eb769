"""What a person does to the document, and how it is told back to them."""
