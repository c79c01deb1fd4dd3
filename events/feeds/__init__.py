"""Follows publishers' feeds: subscribing, fetching, scheduling and polling."""
