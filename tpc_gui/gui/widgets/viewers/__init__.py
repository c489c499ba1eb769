"""One viewer for each form of preview, and the card that shows a row with them."""
