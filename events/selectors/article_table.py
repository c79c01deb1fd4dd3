"""A period's articles as arrays, since a busy week has too many for an object each."""

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, fields, replace
from typing import Any

import numpy as np
from django.db.models import F, Q, QuerySet
from django.db.models.functions import Coalesce
from django.db.models.lookups import IsNull

from events.models import Article, Membership, Stream
from events.selectors.columns import (
    Among,
    Column,
    Listed,
    Mask,
    Microseconds,
    commonest,
    distinct,
    is_among,
    look_up,
    read_columns,
    read_groups,
)
from events.selectors.periods import Period
from newsfold.intake.sections import GENERAL
from newsfold.text.language import canonical

# The general section weighs a little less, so that a tie goes to a subject.
GENERAL_VOTE = 0.99


@dataclass(frozen=True)
class ArticleTable:
    """A row for each article that is in an event, earliest first. An absent publisher is 0."""

    ids: Column
    numbers: Column
    times: Column  # These are microseconds since 1970.
    events: Column
    publishers: Column
    is_report: Mask
    is_muted: Mask
    is_dated: Mask
    languages: Column  # These are places in `language_codes`.
    language_codes: list[str]

    @classmethod
    def of(cls, stream: Stream, period: Period) -> "ArticleTable":
        memberships = stream.memberships.filter(period.condition())
        return cls.read(stream, memberships, _articles_in(stream, period))

    @classmethod
    def read(
        cls,
        stream: Stream,
        memberships: QuerySet[Membership],
        articles: QuerySet[Article] | None = None,
    ) -> "ArticleTable":
        """`articles` include the memberships' own, which are otherwise found by their ids.

        The two tables are joined here. PostgreSQL's statistics lag behind today's news, which
        makes it choose a very slow join.
        """
        columns: dict[str, Any] = read_columns(
            memberships,
            ids="article",
            numbers="number",
            times=Microseconds("time"),
            events="event",
            publishers=Coalesce("publisher", 0),
            follow_ups=Listed("article", filter=Q(is_report=False)),
        )
        is_report = ~is_among(columns["ids"], columns.pop("follow_ups"))
        if articles is None:
            articles = Article.objects.filter(Among("pk", columns["ids"]))
        traits = _traits(columns["ids"], articles, stream.settings.language)
        table = cls(**columns, is_report=is_report, **traits)
        return table if table._is_in_order() else table[np.lexsort((table.numbers, table.times))]

    def __len__(self) -> int:
        return len(self.ids)

    def __getitem__(self, rows: Any) -> "ArticleTable":
        names = (field.name for field in fields(self) if field.name != "language_codes")
        return replace(self, **{name: getattr(self, name)[rows] for name in names})

    def where(self, kept: Mask) -> "ArticleTable":
        return self if kept.all() else self[np.flatnonzero(kept)]

    def audible(self) -> "ArticleTable":
        return self.where(~self.is_muted)

    def in_language(self, admits: Callable[[str], bool]) -> "ArticleTable":
        return self.where(np.array(list(map(admits, self.language_codes)))[self.languages])

    def in_section(
        self, admits: Callable[[str], bool], stream: Stream, period: Period
    ) -> "ArticleTable":
        """An event's section is the one that most of its articles here are filed under."""
        filed = read_groups(_articles_in(stream, period).exclude(section=""), "pk", "section")
        names = [GENERAL, *(name for (name,), _ in filed)]
        sections = _group_numbers(filed, self.ids)
        weights = np.array([GENERAL_VOTE if name == GENERAL else 1.0 for name in names])
        ids, events = np.unique(self.events, return_inverse=True)
        chosen = commonest(events, sections, len(ids), weights[sections])
        return self.where(np.array(list(map(admits, names)))[chosen[events]])

    def publisher_ids(self) -> list[int]:
        return distinct(self.publishers[self.publishers > 0]).tolist()

    def language_counts(self) -> Counter[str]:
        """By canonical code, in the order in which they first occur. An unsettled one is blank."""
        sizes, counts = np.bincount(self.languages), Counter[str]()
        for place in sorted(np.flatnonzero(sizes), key=lambda n: np.argmax(self.languages == n)):
            counts[canonical(self.language_codes[place])] += int(sizes[place])
        return counts

    def _is_in_order(self) -> bool:
        """The index gives them so, but SQL does not promise it."""
        gaps = np.diff(self.times)
        return bool(np.where(gaps == 0, np.diff(self.numbers) > 0, gaps > 0).all())


def _articles_in(stream: Stream, period: Period) -> QuerySet[Article]:
    if period.after_number is None:
        return stream.articles.filter(period.condition())
    return Article.objects.filter(pk__in=stream.memberships.filter(period.condition()).values("pk"))


def _traits(ids: Column, articles: QuerySet[Article], usual_language: str) -> dict[str, Any]:
    """Most articles are dated, not muted and in one language, so only the others are read."""
    unusual = articles.exclude(language=usual_language, muted=False, published__isnull=False)
    groups = read_groups(unusual, "pk", "language", "muted", IsNull(F("published"), False))
    codes, muted, dated = zip(
        (usual_language, False, True), *(key for key, _ in groups), strict=True
    )
    kinds = _group_numbers(groups, ids)
    return {
        "is_muted": np.array(muted)[kinds],
        "is_dated": np.array(dated)[kinds],
        "languages": kinds,
        "language_codes": list(codes),
    }


def _group_numbers(groups: list[tuple[Any, Column]], ids: Column) -> Column:
    """The group that holds each id, counting from 1, or 0 if none does."""
    sizes = [len(some) for _, some in groups]
    members = np.concatenate([ids[:0], *(some for _, some in groups)])
    return look_up(members, np.repeat(np.arange(1, len(groups) + 1), sizes), ids)
