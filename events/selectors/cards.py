"""An event as a list shows it. Any number of cards take the same few queries."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from datetime import date, datetime
from functools import cached_property
from typing import NamedTuple

from django.db.models import F, QuerySet
from django.db.models.lookups import IsNull

from events.models import Event, Membership, Stream
from events.selectors.coverage import (
    COVERING_FIELDS,
    Coverage,
    CoveringArticle,
    gather,
    latest_coverage,
)
from events.selectors.descriptions import CitedArticle, DescribedEvent, described_events
from events.selectors.periods import Period
from events.selectors.samples import (
    FULL_SAMPLE,
    SMALL_SAMPLE,
    Profile,
    SampledArticle,
    Sampler,
    names_in,
    profile_of,
)
from newsfold.text.names import Name
from newsfold.text.topics import TOPICS

__all__ = ["FULL_SAMPLE", "Card", "Report", "card_of", "cards_for", "latest_cards"]

NAMES_SAMPLE = 8


class Report(NamedTuple):
    time: datetime
    number: int
    publisher: int | None
    name: str | None
    url: str
    is_dated: bool
    is_muted: bool = False


@dataclass(eq=False)
class Card:
    id: int
    description: DescribedEvent  # This is as of the period's last day.
    articles: list[CoveringArticle]  # These are only the ones that the list is about.
    sampler: Sampler
    reports: list[Report]  # These cover the event's whole life, earliest first.
    period: Period | None
    related: list["Card"] = field(default_factory=list)
    gained: int = 0  # This counts the publishers gained lately, if they make it breaking.
    unseen: int = 0  # This counts the articles since the reader's last visit.

    def get_absolute_url(self) -> str:
        return Event(pk=self.id).get_absolute_url()

    @property
    def title(self) -> str:
        """This is blank unless a person gave one."""
        return self.description.title

    @property
    def headline(self) -> str:
        return self.description.headline

    @property
    def lead(self) -> str:
        return self.description.lead

    @property
    def language(self) -> str:
        return self.description.language

    @property
    def speaker(self) -> CitedArticle:
        """The article that lends its headline."""
        return self.description.speaker

    @property
    def speaker_name(self) -> str:
        return self.speaker.name or ""

    @property
    def topic(self) -> str:
        return self.description.topic

    @property
    def topic_label(self) -> str:
        return TOPICS.get(self.topic, "")

    @property
    def names(self) -> list[Name]:
        return self.description.names

    @property
    def key_words(self) -> list[str]:
        return self.description.key_words

    @property
    def earliest(self) -> CitedArticle | None:
        return next(iter(self.description.earliest), None)

    @property
    def tied_earliest(self) -> list[CitedArticle]:
        """Other publishers' reports from the same minute as the earliest."""
        return self.description.earliest[1:]

    @property
    def earliest_ids(self) -> list[int]:
        return [article.id for article in self.description.earliest]

    @property
    def samples(self) -> list[SampledArticle]:
        """These serve to compare events with each other. The first use costs a query."""
        return self.sampler.samples_of(self.id)

    @cached_property
    def name_profile(self) -> dict[str, float]:
        some = self.samples[:: 1 + len(self.samples) // NAMES_SAMPLE]
        return profile_of(names_in(sample.title, sample.opening) for sample in some)

    @cached_property
    def profile(self) -> Profile:
        return profile_of(sample.weights for sample in self.samples)

    @cached_property
    def publishers(self) -> list[str]:
        """The publishers that carry it within the period or, with no period, at any time."""
        names = self._publisher_names
        carriers = dict.fromkeys(each.publisher for each in self.articles) if self.period else names
        return [names[publisher] for publisher in carriers if publisher in names]

    @property
    def began(self) -> datetime:
        return self.reports[0].time

    @property
    def first_reported(self) -> datetime:
        """As its story's page times it, which passes over a stray first article."""
        return self.earliest.time if self.earliest else self.began

    @cached_property
    def continues(self) -> bool:
        period = self.period
        return period is not None and any(
            period.comes_after(report.time, report.number) for report in self.reports
        )

    @cached_property
    def _publisher_names(self) -> dict[int | None, str]:
        return {report.publisher: report.name for report in self.reports if report.name}


def cards_for(
    event_ids: Sequence[int],
    coverage: Coverage,
    period: Period | None = None,
    *,
    with_muted: bool = True,
    language: str = "",
) -> list[Card]:
    """Cards in the order given, each about the event's articles in `coverage`.

    `language` is the reader's, for the headlines.
    """
    covered = [pk for pk in dict.fromkeys(event_ids) if pk in coverage]
    described = described_events(covered, _last_day(covered, period), language)
    reports = _reports(covered, with_muted=with_muted)
    sampler = Sampler({pk: coverage[pk] for pk in covered})
    # The worker may have merged an event between these queries.
    return [
        Card(pk, described[pk], coverage[pk], sampler, reports[pk], period)
        for pk in covered
        if pk in described and pk in reports
    ]


def latest_cards(event_ids: Sequence[int], per_event: int = SMALL_SAMPLE) -> list[Card]:
    """Cards made from each event's latest articles."""
    return cards_for(event_ids, latest_coverage(event_ids, per_event))


def card_of(event: Event) -> Card | None:
    """The event as its own page heads it. None for one that is merged or has lost its articles."""
    rows = event.memberships.order_by("time", "number").values_list(*COVERING_FIELDS)
    return next(iter(cards_for([event.pk], gather(CoveringArticle(*row) for row in rows))), None)


def _last_day(event_ids: Sequence[int], period: Period | None) -> date | None:
    if period is None or period.after_number is not None:
        return None
    if period.day:
        return period.day
    stream = Stream.objects.filter(events__in=event_ids[:1]).first()
    return period.last_moment.astimezone(stream.zone).date() if stream else None


def _reports(event_ids: Collection[int], *, with_muted: bool) -> dict[int, list[Report]]:
    memberships = Membership.objects.filter(event__in=event_ids)
    reports = _read_reports(memberships.filter(is_report=True))
    if with_muted:
        return reports
    # Where a report is muted, its publisher's earliest article that is not muted stands in.
    affected = [event for event, some in reports.items() if any(r.is_muted for r in some)]
    audible = _read_reports(Membership.objects.filter(event__in=affected, article__muted=False))
    return reports | {event: _first_by_publisher(some) for event, some in audible.items()}


def _read_reports(memberships: QuerySet[Membership]) -> dict[int, list[Report]]:
    rows = memberships.order_by("time", "number").values_list(
        "event",
        "time",
        "number",
        "publisher",
        "publisher__name",
        "article__url",
        IsNull(F("article__published"), False),
        "article__muted",
    )
    reports = defaultdict(list)
    for row in rows:
        reports[row[0]].append(Report._make(row[1:]))
    return reports


def _first_by_publisher(articles: list[Report]) -> list[Report]:
    first = {article.publisher: article for article in reversed(articles)}
    return [a for a in articles if a.publisher is None or first[a.publisher] is a]
