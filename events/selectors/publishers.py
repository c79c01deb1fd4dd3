"""How much each publisher writes, how often it is the earliest, and which ones look alike."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
from django.db.models import OuterRef, QuerySet, Subquery

from events.models import Article, Publisher, PublisherMerge, Stream
from events.selectors.article_table import ArticleTable
from events.selectors.columns import distinct, distinct_counts, tally
from events.selectors.event_facts import LatestFacts
from events.selectors.periods import Period
from events.selectors.shared_reports import SharedReports, reports_outside
from events.selectors.timing import Standing
from events.store.bulk import among
from events.store.publishers import undoable_merges
from newsfold.intake.addresses import publisher_of

MOST_SUGGESTIONS = 20
# A site with more publishers than this is an aggregator, and they are not its sub-sites.
LARGEST_FAMILY = 8
_DOMAIN = re.compile(r"[\w-]+(?:\.[\w-]+)+")


@dataclass(frozen=True)
class PublisherFigures:
    id: int
    name: str
    articles: int
    events: int
    shared: int  # This counts its events of the period that another publisher carries too.
    earliest: int

    @property
    def earliest_share(self) -> float:
        return self.earliest / self.shared if self.shared else 0.0


def publisher_figures(stream: Stream, period: Period) -> list[PublisherFigures]:
    table = ArticleTable.of(stream, period)
    ids, places, articles = np.unique(table.publishers, return_inverse=True, return_counts=True)
    events = distinct_counts(places, table.events, len(ids))
    volume = dict(zip(ids.tolist(), np.column_stack((articles, events)).tolist(), strict=True))
    carried = distinct(table.events)
    outside, facts = reports_outside(stream, period, carried), LatestFacts.of(carried)
    reports = SharedReports.of(stream, table, outside, facts.earliest)
    shared = Counter(tally(reports.table.publishers))
    earliest = Counter(tally(reports.standing(Standing.FIRST).table.publishers))
    return [
        PublisherFigures(pk, name, *volume.get(pk, (0, 0)), shared[pk], earliest[pk])  # type: ignore[call-arg]
        for pk, name in stream.publishers.values_list("pk", "name")
    ]


def publisher_by_id(stream: Stream, pk: int) -> Publisher | None:
    """The publisher with this id, or the one that it has been merged into."""
    for names, kept in stream.publisher_merges.order_by("pk").values_list("names", "kept"):
        if str(pk) in names:
            pk = kept
    return stream.publishers.filter(pk=pk).first()


def publisher_names(stream: Stream, ids: Iterable[int | None]) -> dict[int, str]:
    return dict(stream.publishers.filter(pk__in=among(set(ids))).values_list("pk", "name"))


def suggested_merges(stream: Stream) -> list[list[Publisher]]:
    """Groups that share a site's name, as bbc.com, news.bbc.co.uk and BBC Sport do."""
    addresses = Article.objects.filter(publisher=OuterRef("pk")).values("url")
    families: defaultdict[str, list[Publisher]] = defaultdict(list)
    for publisher in stream.publishers.annotate(address=Subquery(addresses[:1])):
        families[_brand(publisher.name, publisher.address or "")].append(publisher)
    groups = [group for group in families.values() if 1 < len(group) <= LARGEST_FAMILY]
    return groups[:MOST_SUGGESTIONS]


def merges_made(stream: Stream) -> QuerySet[PublisherMerge]:
    return undoable_merges(stream).select_related("kept", "user").defer("belongings")


def _brand(name: str, address: str) -> str:
    domain = publisher_of(f"https://{name}/" if _DOMAIN.fullmatch(name) else address)
    return re.sub(r"\W", "", domain.partition(".")[0] or name).casefold() or name
