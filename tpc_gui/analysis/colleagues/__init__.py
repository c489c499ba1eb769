"""Working with other people: their batches, their copies of the project, and their answers."""
