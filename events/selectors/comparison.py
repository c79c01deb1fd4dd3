"""Compares a few subjects over a period. Each costs one search, and every figure comes from it."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta
from functools import cached_property
from typing import Literal, NamedTuple

from django.utils import timezone

from events.models import Stream, Subject
from events.selectors.columns import distinct, tally
from events.selectors.intervals import UNITS, TooManyIntervals, intervals
from events.selectors.match_counts import MatchTable, Totals
from events.selectors.periods import ONE_DAY, Period, midnight, range_period
from events.selectors.publishers import publisher_names
from events.selectors.search import ids_between
from events.selectors.subjects import subject_labels, subject_matches

MOST_COMPARED = 5
# A chart with more points than this shows nothing more, and each one carries a link.
MOST_POINTS = 1500

Measure = Literal["articles", "events", "publishers"]
MEASURES: tuple[Measure, ...] = ("articles", "events", "publishers")


class SubjectVolume(NamedTuple):
    """How much one publisher wrote on one subject."""

    articles: int = 0
    events: int = 0


class PublisherVolumes(NamedTuple):
    id: int
    name: str
    subjects: list[SubjectVolume]  # These are in the comparison's order.


@dataclass(frozen=True)
class ComparedSubject:
    subject: Subject
    label: str
    totals: Totals
    volume: list[Totals]  # There is one for each of the comparison's spans.
    table: MatchTable

    @cached_property
    def by_publisher(self) -> dict[int, SubjectVolume]:
        known = self.table[self.table.publishers > 0]
        # Each pair of a publisher and an event becomes one number, to count the distinct ones.
        base = int(known.events.max(initial=0)) + 1
        events = tally(distinct(known.publishers * base + known.events) // base)
        return {pk: SubjectVolume(count, events[pk]) for pk, count in known.per_publisher().items()}


class Comparison:
    def __init__(
        self, stream: Stream, subjects: Sequence[Subject], period: Period, unit: str | None = None
    ) -> None:
        """Raises TooManyIntervals if the period is too long for the unit."""
        self.stream, self.period = stream, period
        if unit and (period.end - period.start) / UNITS[unit] > MOST_POINTS:
            raise TooManyIntervals(
                f"The period has over {MOST_POINTS:,} {unit}s. Take a shorter one or a longer unit."
            )
        self.intervals = intervals(period.start, period.end, stream.zone, unit)
        self.spans = self.intervals.within(period.start, period.end)
        labels, self._ids = subject_labels(subjects), ids_between(stream, period.start, period.end)
        self.subjects = [self._counted(subject, labels[subject.pk]) for subject in subjects]

    def share(self, compared: ComparedSubject, measure: Measure) -> float | None:
        """Its count over the sum of all the subjects' counts, or None if that is zero."""
        whole = sum(getattr(each.totals, measure) for each in self.subjects)
        return getattr(compared.totals, measure) / whole if whole else None

    @cached_property
    def publishers(self) -> list[PublisherVolumes]:
        """Those that wrote on any of the subjects, the one with most articles first."""
        ids = (pk for each in self.subjects for pk in each.by_publisher)
        rows = (
            PublisherVolumes(
                pk, name, [s.by_publisher.get(pk, SubjectVolume()) for s in self.subjects]
            )
            for pk, name in publisher_names(self.stream, ids).items()
        )
        return sorted(rows, key=lambda row: (-sum(c.articles for c in row.subjects), row.name))

    def _counted(self, subject: Subject, label: str) -> ComparedSubject:
        found = subject_matches(subject, self._ids).filter(self.period.condition())
        table = MatchTable.of(self.stream, found, with_stories=False)
        volume = table.over_time(self.intervals)
        return ComparedSubject(subject, label, table.totals(), volume, table)


def compared_period(stream: Stream, start: datetime | None, end: datetime | None) -> Period:
    """An open end stops where the stream's articles do. With both open, it is their last week."""
    times = stream.memberships.values_list("time", flat=True)
    first, last = (
        (times.order_by(order).first() or timezone.now()).astimezone(stream.zone).date()
        for order in ("time", "-time")
    )
    opening = first if start or end else max(first, last - 6 * ONE_DAY)
    if end is None:
        final = max(last, start.astimezone(stream.zone).date()) if start else last
        end = midnight(final + ONE_DAY, stream.zone)
    if start is None:
        final = (end - timedelta.resolution).astimezone(stream.zone).date()
        start = midnight(min(opening, final), stream.zone)
    return range_period(stream, start, end)
