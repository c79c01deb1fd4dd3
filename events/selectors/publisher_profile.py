"""One publisher over a period: what it wrote, how quickly, what it had alone and what it missed."""

from collections.abc import Iterable
from datetime import timedelta
from functools import cached_property
from typing import NamedTuple

import numpy as np

from events.models import Membership, Publisher
from events.selectors.article_table import ArticleTable
from events.selectors.columns import (
    Among,
    distinct,
    distinct_counts,
    highest,
    is_among,
    microseconds,
)
from events.selectors.event_facts import LatestFacts, stories_of
from events.selectors.facets import FacetValue, topic_shares
from events.selectors.match_counts import MatchTable
from events.selectors.periods import Period
from events.selectors.shared_reports import SharedReports, reports_outside
from events.store.bulk import among
from newsfold.text.language import canonical

BIG_STORIES = 25
FEWEST_PUBLISHERS_OF_A_BIG_STORY = 3
# A publisher is held to the big stories of each language that has this share of its articles.
OWN_LANGUAGE_SHARE = 0.1


class LoneEvent(NamedTuple):
    article: int  # This is its first in the period.
    articles: int


class Copy(NamedTuple):
    article: int
    publisher: int | None
    original: int
    original_publisher: int | None


class BigStory(NamedTuple):
    id: int
    publishers: int
    is_carried: bool


class PublisherProfile:
    """Muted articles count in its volume and topics, as in a search, and in nothing else."""

    def __init__(self, publisher: Publisher, period: Period) -> None:
        self.publisher, self.period, self.stream = publisher, period, publisher.stream
        self._everyone = ArticleTable.of(self.stream, period)
        own = self._everyone.where(self._everyone.publishers == publisher.pk)
        self._audible, self._events = own.audible(), distinct(own.events)
        self.table = MatchTable.ordered(
            own.ids,
            own.times,
            publishers=own.publishers,
            events=own.events,
            stories=np.zeros_like(own.ids),
        )

    @cached_property
    def shared(self) -> SharedReports:
        tables = self._everyone, self._outside
        return SharedReports.of(self.stream, *tables, self._facts.earliest, self.publisher.pk)

    @property
    def usual_delay(self) -> timedelta | None:
        return self.shared.usual_delay()

    @property
    def topics(self) -> list[FacetValue]:
        return topic_shares(self.table, self._facts.by_topic)

    @cached_property
    def alone(self) -> list[LoneEvent]:
        """Events with no article from anywhere else. Those that it wrote most on come first."""
        # Whoever has an article in an event has a report there.
        joined = [
            t.events[t.publishers != self.publisher.pk] for t in (self._everyone, self._outside)
        ]
        lone = self._audible.where(~is_among(self._audible.events, np.concatenate(joined)))
        _, firsts, sizes = np.unique(lone.events, return_index=True, return_counts=True)
        order = np.lexsort((firsts, sizes))[::-1]
        return list(map(LoneEvent, lone.ids[firsts[order]].tolist(), sizes[order].tolist()))

    @cached_property
    def copies(self) -> list[Copy]:
        """Its articles that repeat another publisher's, the latest first."""
        return [copy for copy in self._copies if copy.publisher == self.publisher.pk]

    @cached_property
    def copies_by_others(self) -> list[Copy]:
        """Others' articles that repeat one of its own in the period, the latest first."""
        return [copy for copy in self._copies if copy.original_publisher == self.publisher.pk]

    @cached_property
    def languages(self) -> set[str]:
        counts = self._audible.language_counts()
        least = OWN_LANGUAGE_SHARE * counts.total()
        return {language for language, count in counts.items() if count >= least}

    @cached_property
    def big_stories(self) -> list[BigStory]:
        """The period's most widely carried stories among publishers that write in its languages.

        It has carried a story if it has an article there from any time.
        """
        if not self._audible:
            return []
        sizes = self._most_carried()
        own = Membership.objects.filter(event__story__in=among(sizes), publisher=self.publisher)
        carried = set(own.values_list("event__story", flat=True).distinct())
        return [BigStory(story, size, story in carried) for story, size in sizes.items()]

    def _most_carried(self) -> dict[int, int]:
        """The big stories, each with its number of publishers."""
        table = self._everyone.audible().in_language(lambda code: canonical(code) in self.languages)
        events, event_of_row = np.unique(table.events, return_inverse=True)
        likely = self.stream.events.filter(self.period.condition())
        ids, story_of_event = np.unique(stories_of(events, likely), return_inverse=True)
        rows = story_of_event[event_of_row]
        sizes = distinct_counts(rows, table.publishers, len(ids))
        is_big = (sizes >= FEWEST_PUBLISHERS_OF_A_BIG_STORY) & (ids > 0)
        # A publisher cannot have missed a story that ended before the stream took it in.
        is_later = highest(rows, table.times, len(ids)) >= microseconds(self.table.time_at(0))
        if (is_big & ~is_later).any() and not self._has_older_articles():
            is_big &= is_later
        order = np.argsort(-sizes[is_big], kind="stable")[:BIG_STORIES]
        return dict(zip(ids[is_big][order].tolist(), sizes[is_big][order].tolist(), strict=True))

    def _has_older_articles(self) -> bool:
        return self.publisher.articles.filter(time__lt=self.period.start).exists()

    @cached_property
    def _facts(self) -> LatestFacts:
        return LatestFacts.of(self._events)

    @cached_property
    def _outside(self) -> ArticleTable:
        return reports_outside(self.stream, self.period, self._events)

    @cached_property
    def _copies(self) -> list[Copy]:
        own = set(self.table.articles.tolist())
        pairs = self._facts.copies.items()
        return copies_between(pair for pair in pairs if not own.isdisjoint(pair))


def copies_between(pairs: Iterable[tuple[int, int]]) -> list[Copy]:
    """Adds the publishers to pairs of a copy and its original. The latest copy comes first."""
    originals = dict(pairs)
    rows = Membership.objects.filter(Among("pk", {*originals, *originals.values()}))
    publishers = dict(rows.order_by("-time", "-number").values_list("pk", "publisher"))
    # A stored pair may be out of date for a moment, after a prune or a merge of publishers.
    return [
        Copy(article, publisher, original, publishers[original])
        for article, publisher in publishers.items()
        if (original := originals.get(article, 0)) in publishers
        and publishers[original] != publisher
    ]
