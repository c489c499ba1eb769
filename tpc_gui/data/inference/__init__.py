"""From cells as they were typed to columns with a type and a role."""
