"""Files that relate items to each other: similarities, distances and links."""
