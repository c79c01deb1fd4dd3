"""Shares one worker's time between placing, which comes first, indexing and describing."""

import time

from events.pipeline.describing import describe_streams
from events.pipeline.indexing import index_streams
from events.pipeline.placing import Clusterer
from events.pipeline.traffic import NO_TRAFFIC, Traffic
from events.store import pending

# A worker that is asked to stop first finishes its job.
DRAIN_SECONDS, INDEX_SECONDS, DESCRIBE_SECONDS = 8, 1, 1
# The events of a backlog are still growing, so most descriptions would have to be made again.
SECONDS_BETWEEN_TURNS_IN_A_BACKLOG = 30
# Once describing has caught up, it rests for this many times as long as that took, up to a limit.
# Articles that come one by one are then described a few at a time, for little more than one costs.
REST_FACTOR, LONGEST_REST_SECONDS = 20, 1
# Describing goes on for this long before it looks for new articles, so it always gets somewhere.
SECONDS_BETWEEN_LOOKS = 0.015


class Worker:
    def __init__(self) -> None:
        self._clusterer = Clusterer()
        self._next_turns: dict[int, float] = {}  # for describing, of the streams with a backlog
        self._rests_until = 0.0

    def take_turn(self) -> bool:
        """Returns whether to go on at once; else a sweep finds the rest."""
        has_more = self._clusterer.drain(DRAIN_SECONDS)
        if (start := time.monotonic()) < self._rests_until:
            return has_more
        put_off, is_overdue = self._plan()
        traffic = NO_TRAFFIC if has_more or is_overdue else NewArticles(self._clusterer)
        is_indexing = index_streams(INDEX_SECONDS, traffic, put_off)
        if describe_streams(DESCRIBE_SECONDS, traffic, put_off) or is_indexing:
            return True
        end = time.monotonic()
        self._rests_until = end + min(REST_FACTOR * (end - start), LONGEST_REST_SECONDS)
        return has_more

    def _plan(self) -> tuple[set[int], bool]:
        """The streams that are only placed now, and whether one with a backlog has its turn."""
        now = time.monotonic()
        later = now + SECONDS_BETWEEN_TURNS_IN_A_BACKLOG
        turns = {pk: self._next_turns.get(pk, later) for pk in pending.streams_with_a_backlog()}
        put_off = {pk for pk, turn in turns.items() if turn > now}
        self._next_turns = {pk: turns[pk] if pk in put_off else later for pk in turns}
        return put_off, len(put_off) < len(turns)


class NewArticles(Traffic):
    """Articles that are stored during a turn of describing, which places them at once."""

    def __init__(self, clusterer: Clusterer) -> None:
        self._clusterer = clusterer
        self._deadline = time.monotonic() + DRAIN_SECONDS
        self._latest = pending.latest_article()
        self._next_look = time.monotonic() + SECONDS_BETWEEN_LOOKS
        self._are_waiting = False

    def is_waiting(self) -> bool:
        if not self._are_waiting and self._next_look <= time.monotonic() < self._deadline:
            latest = pending.latest_article()
            self._are_waiting, self._latest = latest != self._latest, latest
            self._next_look = time.monotonic() + SECONDS_BETWEEN_LOOKS
        return self._are_waiting

    def let_pass(self) -> None:
        if self.is_waiting():
            self._clusterer.drain(DESCRIBE_SECONDS)
            self._are_waiting = False
            self._next_look = time.monotonic() + SECONDS_BETWEEN_LOOKS
