"""The lab's pages. None is ever public."""
