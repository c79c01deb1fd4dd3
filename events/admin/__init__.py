"""The admin of the stored data, a module for each group of models."""

from events.admin import articles, events, feeds, muting, publishers, streams, tokens  # noqa: F401
