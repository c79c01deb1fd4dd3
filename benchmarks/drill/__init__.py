"""The fault drill: `make drill`."""
