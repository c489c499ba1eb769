"""From a Dataset to the points that the mathematics works on."""
