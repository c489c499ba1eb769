"""The paper's method: a uniform sample, its completion, and the extension to every row."""
