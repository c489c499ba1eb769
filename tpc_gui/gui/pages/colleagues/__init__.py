"""The people who have answered, and the questions on which they disagree."""
