"""An immutable Analysis, its history, and everything derived from it."""
