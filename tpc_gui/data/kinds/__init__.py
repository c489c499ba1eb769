"""One module for each sort of item. `kind.py` says what they do, and `registry.py` lists them."""
