"""The reading pages, and the selectors that only read for them."""
