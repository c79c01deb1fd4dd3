"""Which articles cover which events, read without building a model object for each."""

from collections import defaultdict
from collections.abc import Collection, Iterable
from datetime import datetime
from typing import NamedTuple

from django.db.models import F, QuerySet, Window
from django.db.models.functions import RowNumber

from events.models import Article, Membership, Stream
from events.selectors.article_table import ArticleTable
from events.selectors.columns import moments
from events.selectors.periods import Period
from newsfold.clustering.types import EPOCH


class CoveringArticle(NamedTuple):
    """What a list needs to know of an article in an event."""

    event: int
    id: int
    number: int
    publisher: int | None
    language: str = ""
    time: datetime = EPOCH


# This maps each event's id to its articles, earliest first.
Coverage = dict[int, list[CoveringArticle]]

COVERING_FIELDS = ("event", "article", "number", "publisher")


def gather(rows: Iterable[CoveringArticle]) -> Coverage:
    coverage = defaultdict(list)
    for row in rows:
        coverage[row.event].append(row)
    return dict(coverage)


def articles_in(stream: Stream, period: Period) -> list[CoveringArticle]:
    return covering_articles(ArticleTable.of(stream, period))


def covering_articles(table: ArticleTable) -> list[CoveringArticle]:
    columns = (
        *(column.tolist() for column in (table.events, table.ids, table.numbers)),
        [publisher or None for publisher in table.publishers.tolist()],
        [table.language_codes[place] for place in table.languages.tolist()],
        moments(table.times),
    )
    return list(map(CoveringArticle._make, zip(*columns, strict=True)))


def muted_articles(stream: Stream) -> QuerySet[Article]:
    return stream.articles.filter(muted=True).select_related("publisher").order_by("-time")


def latest_coverage(event_ids: Collection[int], per_event: int) -> Coverage:
    """Only the latest few articles of each event, however large it is."""
    turn = Window(RowNumber(), partition_by="event", order_by=[F("time").desc(), "-number"])
    memberships = Membership.objects.filter(event__in=event_ids).annotate(turn=turn)
    rows = _in_order(memberships.filter(turn__lte=per_event)).values_list(*COVERING_FIELDS)
    return gather(CoveringArticle(*row) for row in rows)


def publisher_count(rows: list[CoveringArticle]) -> int:
    return 1 if len(rows) == 1 else len({row.publisher for row in rows} - {None}) or 1


def ranked(coverage: Coverage) -> list[int]:
    """Event ids, ranked by publishers, then by articles, then by the latest arrival."""
    keys = [
        (publisher_count(rows), len(rows), rows[-1].number, event)
        for event, rows in coverage.items()
    ]
    return [key[-1] for key in sorted(keys, reverse=True)]


def _in_order(memberships: QuerySet[Membership]) -> QuerySet[Membership]:
    return memberships.order_by("time", "number")
