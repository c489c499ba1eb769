"""The second level: a group that is worked on as if its rows were all the data."""
