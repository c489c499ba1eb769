"""How many rows are rightly placed: the check, the estimate, and each group's part in them."""
