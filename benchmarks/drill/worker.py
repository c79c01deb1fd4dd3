"""The drill's Celery application: the real one, with shorter waits and a quicker restart."""

import os
from datetime import timedelta
from importlib import import_module

from config.celery import app

# Importing the Celery app sets Django up, so it has to come before the imports below.
# isort: split
import newsfold
from events.alerts import composing, outbox
from events.pipeline import alerting, analysing, turns

__all__ = ["app"]

outbox.CLAIM, outbox.RETRY_SECONDS = timedelta(seconds=3), (1,)  # type: ignore[assignment]
composing.BURST_TIME = timedelta(seconds=1)
alerting.NEWS_FOR = timedelta(days=36_500)
turns.LONGEST_REST_SECONDS = 0
# One stream goes through the stage that an encoder's would, without the cost of loading one.
analysing.is_shared = lambda stream, analyser: stream.name == "mended"

# Celery forks a killed worker's successor from this process, which so loads these only once.
newsfold.cluster(os.environ["DRILL_SAMPLE"])
import_module("config.urls")
