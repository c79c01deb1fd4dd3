"""What is rising in a stream at one moment, ready to show."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, replace
from datetime import datetime
from functools import cached_property, reduce
from operator import or_
from typing import NamedTuple

from django.db.models import Q

from events.models import Stream
from events.selectors.article_table import ArticleTable
from events.selectors.columns import (
    Column,
    at_midnight,
    column_from,
    distinct,
    is_among,
    moments,
)
from events.selectors.descriptions import (
    DescribedEvent,
    cited_articles,
    described_events,
    described_stories,
)
from events.selectors.event_facts import EventFacts, descriptions_on, names_on, stories_of
from events.selectors.selection import Selection
from events.selectors.story_coverage import story_origins
from events.store.bulk import among
from newsfold.stories.articles import passage_of
from newsfold.stories.rising import (
    MOST_LISTED,
    SPELL,
    Key,
    Mentions,
    Rise,
    Trends,
    Turn,
    spans_read,
)

NAMES_A_LINE = 4


class RisingNews(NamedTuple):
    """A rising development, story or group of names, with the event that does most to lift it."""

    rise: Rise[int] | Rise[str]
    event: DescribedEvent
    story: int
    story_name: str
    story_language: str
    times: list[datetime]  # These are of its articles in the last day, for a sparkline.
    names: list[str]  # A development has one if it is a new turn in a running event.


def rising_moment(stream: Stream, now: datetime) -> datetime:
    """Now or, in a stream that has fallen silent, the time of its latest article."""
    latest = stream.memberships.order_by("-time").values_list("time", flat=True).first()
    return latest if latest and now - latest >= SPELL else now


@dataclass
class Rising:
    stream: Stream
    moment: datetime
    selection: Selection
    language: str = ""  # This is the reader's.

    def __post_init__(self) -> None:
        spans = spans_read(self.moment)
        table = self._timed_articles(spans)
        self.article_count = len(table)
        self._first_day, self._day = days = [
            moment.astimezone(self.stream.zone).date() for moment in (spans[-1][0], self.moment)
        ]
        self._events = events = distinct(table.events)
        self._facts = EventFacts.of(events, descriptions_on(self.stream, *days))
        self._table = table = table.where(~self._facts.are_copies(table))
        mentions = Mentions(table.times, table.publishers, table.events, table.ids)
        self._trends = Trends(mentions, self.moment)

    @cached_property
    def topic_counts(self) -> Counter[str]:
        rises = [*self._trends.developments(), *(turn.rise for turn in self._turns)]
        return Counter(self._facts.topic_of(rise.key) for rise in rises)

    @cached_property
    def developments(self) -> list[RisingNews]:
        rises = self._chosen(self._trends.developments())
        news = self._shown([(rise, [rise.key], []) for rise in rises]) + self._shown_turns()
        return sorted(news, key=lambda each: each.rise.chance)[:MOST_LISTED]

    @cached_property
    def flares(self) -> list[RisingNews]:
        story_of = _stories_by_event(self._events)
        origins = story_origins({story_of[pk] for pk in self._trends.present_events} - {0})
        began = {story: origin.time for story, origin in origins.items()}
        # A story that one listed development lifts alone would only say the same again.
        listed = [news.rise.events for news in self.developments]
        flares = self._trends.flares(story_of, began)
        rises = self._chosen(rise for rise in flares if rise.events not in listed)
        return self._shown(
            [(rise, [e for e in story_of if story_of[e] == rise.key], []) for rise in rises]
        )

    @cached_property
    def names(self) -> list[RisingNews]:
        """Names that one event lifts together share a line, with the figures of the first."""
        named = names_on(self._events, self._first_day, self._day)
        keys = {event: [name.key for name in names] for event, names in named.items()}
        together = defaultdict(list)
        for rise in self._trends.names(keys):
            together[rise.events[0]].append(rise)
        lines = []
        for first in self._chosen(rises[0] for rises in together.values()):
            spellings = dict(named[first.events[0]])
            names = [spellings[rise.key] for rise in together[first.events[0]][:NAMES_A_LINE]]
            lines.append((first, [event for event in keys if first.key in keys[event]], names))
        return self._shown(lines)

    @cached_property
    def _turns(self) -> list[Turn]:
        articles = self.stream.articles.filter(pk__in=among(self._trends.running_articles))
        rows = articles.values_list("pk", "title", "language")
        return self._trends.turns({pk: passage_of(title, "", code, "") for pk, title, code in rows})

    def _shown_turns(self) -> list[RisingNews]:
        """Each is headed by its first article, since its event's headline tells older news."""
        turns = {turn.rise.key: turn for turn in self._turns}
        rises = self._chosen(turn.rise for turn in self._turns)
        first = cited_articles(turns[rise.key].mentions[0].article for rise in rises)
        shown = []
        for news in self._shown([(rise, [], [turns[rise.key].name]) for rise in rises]):
            mentions = turns[news.event.id].mentions
            if article := first.get(mentions[0].article):
                event = replace(news.event, title="", speaker=article, language=article.language)
                shown.append(news._replace(event=event, times=[each.time for each in mentions]))
        return shown

    def _timed_articles(self, spans: list[tuple[datetime, datetime]]) -> ArticleTable:
        stream, first = self.stream, spans[-1][0]
        within = reduce(or_, (Q(time__gt=start, time__lte=end) for start, end in spans))
        within &= Q(time__gt=first, time__lte=self.moment)
        rows = stream.memberships.filter(within), stream.articles.filter(within)
        table = ArticleTable.read(stream, *rows).audible()
        table = table.where(table.is_dated & (table.publishers > 0))
        self.language_counts = table.language_counts()
        del self.language_counts[""]
        # An article that has only a date is stored at midnight.
        table = table.where(~at_midnight(table.times, stream.zone))
        return self.selection.on_subject(table, within).in_language(self.selection.admits_language)

    def _chosen(self, rises: Iterable[Rise[Key]]) -> list[Rise[Key]]:
        admits, topic_of = self.selection.admits_topic, self._facts.topic_of
        return [rise for rise in rises if admits(topic_of(rise.events[0]))][:MOST_LISTED]

    def _shown(
        self, lines: Iterable[tuple[Rise[int] | Rise[str], list[int], list[str]]]
    ) -> list[RisingNews]:
        """Each line is a rise, all the events that its sparkline counts, and its names."""
        leading = [(line[0].events[0], *line) for line in lines]
        language = self.selection.language or self.language
        events = described_events([line[0] for line in leading], self._day, language)
        story_of = _stories_by_event(column_from(events))
        stories = described_stories(story_of.values(), self._day, language)
        shown = []
        for event, rise, counted, names in leading:
            # The worker may have merged either since the first query.
            if event in events and (story := stories.get(story_of[event])):
                times = moments(self._table.times[is_among(self._table.events, counted)])
                named = (story.id, story.name, story.language)
                shown.append(RisingNews(rise, events[event], *named, times, names))
        return shown


def _stories_by_event(events: Column) -> dict[int, int]:
    return dict(zip(events.tolist(), stories_of(events).tolist(), strict=True))
