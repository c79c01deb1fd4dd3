"""Makes the cards and lines of a period's events, marked as breaking or unseen for one reader."""

import math
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from datetime import date, datetime, timedelta
from functools import cached_property

from django.utils import timezone

from events.models import Stream
from events.selectors.cards import Card, Report, cards_for
from events.selectors.columns import read_columns, tally
from events.selectors.coverage import Coverage, CoveringArticle
from events.selectors.development_lines import DevelopmentLine, plain_lines
from events.selectors.periods import Period
from events.store.bulk import among

BREAKING_SPELL = timedelta(hours=2)
FEWEST_NEW_PUBLISHERS = 3
# This share of an event's publishers must be new to it, so a few late ones do not mark an old one.
SMALLEST_NEW_SHARE = 0.5

Line = DevelopmentLine | Card


@dataclass(eq=False)
class PeriodCards:
    stream: Stream
    period: Period
    publishers: list[int]  # These are all that wrote in the period.
    with_muted: bool
    language: str  # Headlines are in this language where they can be.
    seen_number: int | None
    now: datetime = field(init=False)

    def __post_init__(self) -> None:
        self.now = min(self.period.end, timezone.now())

    @property
    def last_day(self) -> date:
        return self.period.last_moment.astimezone(self.stream.zone).date()

    @cached_property
    def publisher_names(self) -> dict[int | None, str]:
        publishers = self.stream.publishers.filter(pk__in=among(self.publishers))
        return dict(publishers.values_list("pk", "name"))

    def cards(self, coverage: Coverage) -> dict[int, Card]:
        cards = cards_for(
            list(coverage),
            coverage,
            self.period,
            with_muted=self.with_muted,
            language=self.language,
        )
        for card in cards:
            card.gained = gained_lately(card.reports, self.now, len(self.publishers))
            card.unseen = self.unseen(card.articles)
        return {card.id: card for card in cards}

    def lines(self, coverage: Coverage) -> Mapping[int, Line]:
        """An event that may be breaking gets its card, which alone can tell."""
        spell = self.stream.memberships.filter(time__range=(self.now - BREAKING_SPELL, self.now))
        lately = tally(read_columns(spell, events="event")["events"])
        quiet = {
            e: rows for e, rows in coverage.items() if lately.get(e, 0) < FEWEST_NEW_PUBLISHERS
        }
        day = self.last_day if self.period.after_number is None else None
        lines = plain_lines(quiet, day, self.language, self.publisher_names)
        return {**lines, **self.cards({e: rows for e, rows in coverage.items() if e not in lines})}

    def unseen(self, articles: Iterable[CoveringArticle]) -> int:
        seen = self.seen_number
        return 0 if seen is None else sum(article.number > seen for article in articles)


def gained_lately(reports: list[Report], now: datetime, active_publishers: int) -> int:
    """How many publishers took the event up in the spell before `now`; 0 if that is too few."""
    so_far = [report for report in reports if report.publisher and report.time <= now]
    fresh = [report for report in so_far if report.is_dated and now - report.time <= BREAKING_SPELL]
    # Among many publishers, a handful in two hours is nothing special.
    needed = max(
        FEWEST_NEW_PUBLISHERS, math.isqrt(active_publishers), SMALLEST_NEW_SHARE * len(so_far)
    )
    return len(fresh) if len(fresh) >= needed else 0
