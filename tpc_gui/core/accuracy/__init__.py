"""The share of rows that are rightly placed, as far as it can be told without true classes."""
