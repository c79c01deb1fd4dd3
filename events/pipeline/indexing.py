"""The index stage: makes the articles of a large import searchable, a transaction at a time."""

import logging
import time
from collections.abc import Collection

from events.pipeline.describing import Traffic
from events.store import unindexed
from events.store.locks import let_writers_in
from events.store.pending import DATABASE_TROUBLE

logger = logging.getLogger(__name__)


def index_streams(seconds_allowed: float, traffic: Traffic, put_off: Collection[int]) -> bool:
    """Give the streams a step each in turn. Returns whether time ran out first."""
    deadline = time.monotonic() + seconds_allowed
    while sum(_guarded_step(pk) for pk in unindexed.waiting_streams() if pk not in put_off):
        traffic.let_pass()
        if time.monotonic() > deadline:
            return True
        let_writers_in()
    return False


def index_all(stream_id: int) -> None:
    while unindexed.index_oldest(stream_id):
        let_writers_in()


def _guarded_step(stream_id: int) -> bool:
    try:
        return unindexed.index_oldest(stream_id)
    except DATABASE_TROUBLE:
        raise
    except Exception:
        logger.exception("The stream %d cannot be indexed; the others go on", stream_id)
        return False
