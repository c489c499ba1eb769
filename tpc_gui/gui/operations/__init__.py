"""What the user can do with an open document from any page, with the dialogs that it takes."""
