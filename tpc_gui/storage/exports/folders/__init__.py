"""A copy of each picture or text file, in a folder for its group."""
