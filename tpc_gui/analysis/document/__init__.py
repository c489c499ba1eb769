"""What people said, and the groups that follow from it."""
