"""Counts matching articles exactly, however many there are.

One pass over the matches gives a few numbers for each, and every count is made from those. A query
for each figure would search again each time, and could disagree with the others as articles arrive.
"""

from dataclasses import dataclass, fields
from datetime import datetime, timedelta, tzinfo
from functools import partial
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np
from django.db.models import QuerySet
from django.db.models.functions import Coalesce

from events.models import Membership, Stream
from events.selectors.columns import EPOCH, Column, Microseconds, distinct, read_columns, tally
from events.selectors.event_facts import stories_of
from events.selectors.intervals import Intervals, intervals


class Totals(NamedTuple):
    articles: int
    events: int
    stories: int
    publishers: int


@dataclass(frozen=True)
class MatchTable:
    """A row for each matching article, earliest first. An absent publisher or story is 0."""

    articles: Column
    times: Column  # These are whole seconds since 1970.
    publishers: Column
    events: Column
    stories: Column

    @classmethod
    def of(
        cls, stream: Stream, memberships: QuerySet[Membership], *, with_stories: bool = True
    ) -> "MatchTable":
        """Stories take a look-up for each event. Without them, every story is absent."""
        read = partial(
            read_columns,
            memberships,
            articles="article",
            times=Microseconds("time"),
            publishers=Coalesce("publisher", 0),
            events="event",
        )
        columns = read()
        columns["stories"] = np.zeros_like(columns["events"])
        if with_stories:
            events, event_of_row = np.unique(columns["events"], return_inverse=True)
            columns["stories"] = stories_of(events)[event_of_row]
            if not columns["stories"].all():  # An event was merged between the two queries.
                columns = read(stories=Coalesce("event__story", 0))
        return cls.ordered(**columns)

    @classmethod
    def ordered(cls, articles: Column, times: Column, **others: Column) -> "MatchTable":
        """From rows in any order, whose times are in microseconds."""
        seconds = times // 1_000_000
        return cls(articles, seconds, **others)[np.lexsort((articles, seconds))]

    def __len__(self) -> int:
        return len(self.articles)

    def __getitem__(self, rows: Any) -> "MatchTable":
        return MatchTable(*(getattr(self, column.name)[rows] for column in fields(self)))

    def totals(self) -> Totals:
        return Totals(len(self), *map(_distinct, (self.events, self.stories, self.publishers)))

    def per_publisher(self) -> dict[int, int]:
        return tally(self.publishers[self.publishers > 0])

    def intervals(
        self, zone: tzinfo, start: datetime | None, end: datetime | None, unit: str | None = None
    ) -> Intervals | None:
        """From `start` to `end` or, for want of either, from the first match or to the last."""
        if len(self):
            start, end = start or self.time_at(0), end or self.time_at(-1) + timedelta(seconds=1)
        return intervals(start, end, zone, unit) if start and end else None

    def over_time(self, intervals: Intervals) -> list[Totals]:
        cuts = np.searchsorted(self.times, [edge.timestamp() for edge in intervals.edges])
        return [self[start:end].totals() for start, end in pairwise(cuts)]

    def time_at(self, row: int) -> datetime:
        return EPOCH + timedelta(seconds=int(self.times[row]))


def _distinct(values: Column) -> int:
    return int(np.count_nonzero(distinct(values)))
