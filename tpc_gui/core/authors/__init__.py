"""Several people's replies: how often each of them errs, and what they come to together."""
