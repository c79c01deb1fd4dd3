"""Matching articles, events and stories in order, each with the words that matched."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from datetime import datetime

import numpy as np
from django.db.models.functions import Left

from events.models import Article, Event, Story, Stream
from events.selectors.columns import Column
from events.selectors.descriptions import (
    DescribedEvent,
    DescribedStory,
    described_events,
    described_stories,
)
from events.selectors.match_counts import MatchTable, Totals
from events.selectors.search import matches
from events.store.bulk import among
from newsfold.stories.wording import headline_of
from newsfold.text.query import Query, words_query
from newsfold.text.query_matching import MarkedText, excerpt, marked
from newsfold.text.topics import TOPICS

GROUPINGS = ("story", "event", "article")
EVENTS_A_STORY = 3
# Twenty book-length texts would take seconds to mark.
CHARACTERS_QUOTED_FROM = 30_000


@dataclass(frozen=True)
class FoundArticle:
    id: int
    event: int
    time: datetime
    publisher: str | None
    url: str
    language: str
    title: MarkedText
    excerpt: MarkedText
    event_headline: str

    @property
    def quotation(self) -> MarkedText:
        """The excerpt, unless only the title shows a match."""
        return self.title if self.title.spans and not self.excerpt.spans else self.excerpt


@dataclass(frozen=True)
class FoundGroup:
    """An event or a story. Its totals and times are those of its matching articles."""

    id: int
    address: str
    headline: MarkedText
    language: str
    topic: str
    totals: Totals
    first: datetime
    latest: datetime
    quoted: FoundArticle | None
    events: list["FoundGroup"] = field(default_factory=list)  # These lead a story.

    @property
    def topic_label(self) -> str:
        return TOPICS.get(self.topic, "")


@dataclass(frozen=True)
class Results:
    """Any number of results take the same few queries. What was just merged away is left out."""

    table: MatchTable
    query: Query | None
    order: str = ""  # This is "latest", "earliest", or blank for the most matches first.
    language: str = ""  # Headlines are in this language where they can be.

    def ranked(self, by: str) -> list[int]:
        """The ids of all the matching stories, events or articles."""
        if by == "article":
            return self.table.articles[:: 1 if self.order == "earliest" else -1].tolist()
        return _ranked(self.table.stories if by == "story" else self.table.events, self.order)

    def found(self, by: str, ids: Sequence[int]) -> Sequence[FoundArticle | FoundGroup]:
        if by == "article":
            return self.articles(ids)
        return self.stories(ids) if by == "story" else self.events(ids)

    def articles(self, ids: Sequence[int]) -> list[FoundArticle]:
        events = self.table.events[np.isin(self.table.articles, ids)].tolist()
        found = self._articles(ids, described_events(events, language=self.language))
        return [found[pk] for pk in ids if pk in found]

    def events(self, ids: Sequence[int], quoted: Collection[int] | None = None) -> list[FoundGroup]:
        """`quoted` are those that need a quotation, if not all do."""
        described = described_events(ids, language=self.language)
        tables = {pk: self.table[self.table.events == pk] for pk in ids if pk in described}
        sources = {
            pk: _article_to_quote(table, described[pk])
            for pk, table in tables.items()
            if quoted is None or pk in quoted
        }
        articles = self._articles(sources.values(), described)
        return [
            self._event(described[pk], table, articles.get(sources.get(pk, 0)))
            for pk, table in tables.items()
        ]

    def stories(self, ids: Sequence[int]) -> list[FoundGroup]:
        tables = {pk: self.table[self.table.stories == pk] for pk in ids}
        leading = {pk: _ranked(t.events, self.order)[:EVENTS_A_STORY] for pk, t in tables.items()}
        listed = [event for some in leading.values() for event in some]
        events = {e.id: e for e in self.events(listed, {some[0] for some in leading.values()})}
        described = described_stories(ids, language=self.language)
        return [
            self._story(described[pk], tables[pk], shown)
            for pk in ids
            if pk in described and (shown := [events[e] for e in leading[pk] if e in events])
        ]

    def _event(
        self, event: DescribedEvent, table: MatchTable, quoted: FoundArticle | None
    ) -> FoundGroup:
        language = event.language or (quoted.language if quoted else "")
        return FoundGroup(
            event.id,
            Event(pk=event.id).get_absolute_url(),
            marked(self.query, event.headline, language, is_title=True),
            language,
            event.topic,
            *_figures(table),
            quoted,
        )

    def _story(
        self, story: DescribedStory, table: MatchTable, events: list[FoundGroup]
    ) -> FoundGroup:
        """A story without a name goes by its leading event's headline."""
        name = marked(self.query, story.name, story.language, is_title=True)
        return FoundGroup(
            story.id,
            Story(pk=story.id).get_absolute_url(),
            name or events[0].headline,
            story.language if name else events[0].language,
            story.topic,
            *_figures(table),
            events[0].quoted,
            events if name else events[1:],
        )

    def _articles(
        self, ids: Collection[int], described: dict[int, DescribedEvent]
    ) -> dict[int, FoundArticle]:
        rows = Article.objects.filter(pk__in=among(ids)).values_list(
            *("pk", "membership__event", "time", "publisher__name", "url", "language", "title"),
            Left("text", CHARACTERS_QUOTED_FROM),
        )
        return {
            pk: FoundArticle(
                *(pk, event, time, publisher, url, language),
                title=marked(self.query, title or headline_of("", text), language, is_title=True),
                excerpt=excerpt(self.query, text, language),
                event_headline=described[event].headline if event in described else "",
            )
            for pk, event, time, publisher, url, language, title, text in rows
        }


def events_with_words(stream: Stream, text: str, outside: Story | None = None) -> list[int]:
    """The most matched first. Editors paste headlines to pick an event, so nothing is syntax."""
    if (query := words_query(text)) is None:
        return []
    table = MatchTable.of(stream, matches(stream, query))
    return _ranked(table.events[table.stories != outside.pk] if outside else table.events, "")


def _ranked(groups: Column, order: str) -> list[int]:
    """`groups` has one for each article, in order of time. Of equals, the latest comes first."""
    in_turn = groups if order == "earliest" else groups[::-1]
    ids, turns, sizes = np.unique(in_turn, return_index=True, return_counts=True)
    return ids[np.argsort(turns) if order else np.lexsort((turns, -sizes))].tolist()


def _article_to_quote(table: MatchTable, event: DescribedEvent) -> int:
    """The one that lends the event its headline if that matches, or else the earliest match."""
    return event.speaker.id if event.speaker.id in table.articles else int(table.articles[0])


def _figures(table: MatchTable) -> tuple[Totals, datetime, datetime]:
    return table.totals(), table.time_at(0), table.time_at(-1)
