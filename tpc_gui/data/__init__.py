"""Files to a Dataset, and a Dataset to features."""
