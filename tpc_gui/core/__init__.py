"""The mathematics: arrays in, arrays out. No Qt, no files."""
