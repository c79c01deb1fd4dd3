"""How indexing and describing go through the streams, and give way to new articles."""

import logging
import time
from collections.abc import Callable, Iterable, Iterator
from typing import Any

from django.db.models import QuerySet

from events.models import Stream
from events.store.locks import let_writers_in
from events.store.pending import DATABASE_TROUBLE

logger = logging.getLogger(__name__)


class Traffic:
    """The work to which a stage gives way. In this class there is none."""

    def is_waiting(self) -> bool:
        return False

    def let_pass(self) -> None:
        """Do the work that is waiting. It is never called under a lock."""

    def passing_between(self, items: Iterable[Any]) -> Iterator[Any]:
        for item in items:
            yield item
            self.let_pass()


NO_TRAFFIC = Traffic()


def step_streams(
    streams: QuerySet[Stream],
    step: Callable[[Stream], bool],
    done: str,
    seconds_allowed: float,
    traffic: Traffic,
) -> bool:
    """Give the streams a step each in turn, while any has work. Returns whether time ran out first.

    `done` is the log's word for a stream that the step has been through, such as "indexed".
    """
    deadline = time.monotonic() + seconds_allowed
    while sum(_guarded(step, stream, done) for stream in streams.all()):
        traffic.let_pass()
        if time.monotonic() > deadline:
            return True
        let_writers_in()
    return False


def _guarded(step: Callable[[Stream], bool], stream: Stream, done: str) -> bool:
    try:
        return step(stream)
    except DATABASE_TROUBLE:
        raise
    except Exception:
        logger.exception("The stream %s cannot be %s; the others go on", stream, done)
        return False
