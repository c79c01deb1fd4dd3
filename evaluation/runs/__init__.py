"""Planning runs, and carrying them out in the background."""
