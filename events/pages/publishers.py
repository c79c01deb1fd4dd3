"""How much each publisher writes, and how often it is the earliest."""

from collections import Counter
from dataclasses import dataclass
from itertools import groupby
from operator import itemgetter

from django.db.models import Count

from events.models import Membership, Stream
from events.pages.periods import Period


@dataclass(frozen=True)
class Standing:
    id: int
    name: str
    articles: int
    events: int
    shared: int  # events that it took up in the period and another publisher carries too
    earliest: int

    @property
    def earliest_share(self) -> float:
        return self.earliest / self.shared if self.shared else 0.0


def standings(stream: Stream, period: Period) -> list[Standing]:
    volumes = (
        stream.memberships.filter(period.condition())
        .values_list("publisher")
        .annotate(articles=Count("pk"), events=Count("event", distinct=True))
    )
    volume = {publisher: counts for publisher, *counts in volumes}
    shared, earliest = _races(stream, period)
    return [
        Standing(pk, name, *volume.get(pk, (0, 0)), shared[pk], earliest[pk])  # type: ignore[call-arg]
        for pk, name in stream.publishers.values_list("pk", "name")
    ]


def _races(stream: Stream, period: Period) -> tuple[Counter[int], Counter[int]]:
    """Being alone wins no race, and nor does a tie, as between two articles with only a date."""
    events = stream.memberships.filter(period.condition(), is_report=True).values("event")
    reports = Membership.objects.filter(
        event__in=events, is_report=True, publisher__isnull=False, article__published__isnull=False
    )
    # Asked to sort, PostgreSQL would read the whole archive in the order of its events.
    rows = sorted(reports.values_list("event", "time", "publisher"))
    shared: Counter[int] = Counter()
    earliest: Counter[int] = Counter()
    for _, group in groupby(rows, itemgetter(0)):
        if len(field := list(group)) > 1:
            for _, time, publisher in field:
                if period.start <= time < period.end:
                    shared[publisher] += 1
                    earliest[publisher] += time < field[1][1]
    return shared, earliest
