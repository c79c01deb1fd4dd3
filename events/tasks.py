"""Importing a module declares its jobs."""

import events.feeds.tasks
import events.store.tasks
import events.uploads.tasks  # noqa: F401
