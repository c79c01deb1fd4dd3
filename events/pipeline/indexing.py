"""The index stage: makes the articles of a large import searchable, a transaction at a time."""

from collections.abc import Collection

from events.models import Stream
from events.pipeline.traffic import Traffic, step_streams
from events.store import unindexed
from events.store.locks import let_writers_in


def index_streams(seconds_allowed: float, traffic: Traffic, put_off: Collection[int]) -> bool:
    """Returns whether time ran out first."""
    streams = unindexed.waiting_streams().exclude(pk__in=put_off)
    return step_streams(streams, _step, "indexed", seconds_allowed, traffic)


def index_all(stream_id: int) -> None:
    while unindexed.index_oldest(stream_id):
        let_writers_in()


def _step(stream: Stream) -> bool:
    return unindexed.index_oldest(stream.pk)
