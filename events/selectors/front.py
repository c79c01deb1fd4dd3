"""Lays out a period as a front page: the top stories, and the rest folded away."""

from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import date, datetime
from functools import cache, cached_property, partial
from operator import attrgetter
from typing import NamedTuple

from django.db.models import Count, Q

from events.models import Story, Stream
from events.selectors.addresses import current_ids
from events.selectors.article_table import ArticleTable
from events.selectors.cards import Card
from events.selectors.columns import distinct, is_among, moments
from events.selectors.coverage import covering_articles, gather, ranked
from events.selectors.descriptions import DescribedStory, described_stories
from events.selectors.event_facts import EventFacts, descriptions_of, descriptions_on, stories_of
from events.selectors.period_cards import Line, PeriodCards
from events.selectors.periods import Period
from events.selectors.selection import Selection
from events.selectors.story_coverage import StoryCoverage, StoryOrigin, story_origins
from events.selectors.story_ranking import StoryRanking
from newsfold.text.language import canonical
from newsfold.text.topics import TOPICS

TOP_STORIES = 25
# A story's own page has the rest.
MOST_DEVELOPMENTS = 40
MAIN_DEVELOPMENTS = 3
MAIN_DEVELOPMENTS_A_WEEK = 5
MOST_BRIEFED = 500
# A larger period is too much work to read again at every change.
MOST_ARTICLES_RENEWED = 50_000


class LanguageGroup(NamedTuple):
    language: str
    publishers: list[str]


@dataclass(eq=False)
class FrontStory:
    """A story as a period's page shows it."""

    coverage: StoryCoverage
    described: DescribedStory
    origin: StoryOrigin
    leading: Card
    languages: list[LanguageGroup]  # These hold the publishers with a report of their own.
    continues: bool
    unseen: int
    other_events: list[int]  # These are shown under the leading one, the most reported first.
    # Each of these reads, once, for all the stories that are shown together.
    read_cards: Callable[[], Mapping[int, Card]]
    read_lines: Callable[[], Mapping[int, Line]]

    @property
    def id(self) -> int:
        return self.coverage.id

    def get_absolute_url(self) -> str:
        return Story(pk=self.id).get_absolute_url()

    @cached_property
    def developments(self) -> list[Card]:
        """The leading one, and the others."""
        cards = self.read_cards()
        return [self.leading, *(cards[pk] for pk in self.other_events if pk in cards)]

    @cached_property
    def lines(self) -> list[Line]:
        """As much of the other developments as a page shows."""
        lines = self.read_lines()
        return [lines[pk] for pk in self.other_events if pk in lines]

    @property
    def has_page(self) -> bool:
        """Whether the story's own page says more than that of its one event."""
        return self.origin.events > 1 or bool(self.described.name)

    @cached_property
    def main_developments(self) -> list[Line]:
        """Those that are shown under the leading one. A week's are told in the order of time."""
        if self.leading.period and self.leading.period.week:
            main = self.lines[:MAIN_DEVELOPMENTS_A_WEEK]
            return sorted(main, key=attrgetter("first_reported"))
        return self.lines[:MAIN_DEVELOPMENTS]

    @property
    def minor_developments(self) -> list[Line]:
        return self.lines[len(self.main_developments) :]

    @property
    def minor_count(self) -> int:
        return len(self.coverage.events) - 1 - len(self.main_developments)

    @property
    def has_unlisted(self) -> bool:
        return 1 + len(self.lines) < len(self.coverage.events)

    @property
    def topic_label(self) -> str:
        return TOPICS.get(self.coverage.topic, "")

    @cached_property
    def own_publishers(self) -> int:
        return len({name for group in self.languages for name in group.publishers})

    @cached_property
    def copying_publishers(self) -> int:
        return len({row.publisher for row in self.coverage.articles} - {None}) - self.own_publishers

    @property
    def times(self) -> list[datetime]:
        return [row.time for row in self.coverage.articles]


class Front:
    def __init__(
        self,
        stream: Stream,
        period: Period,
        selection: Selection,
        seen_number: int | None = None,
        language: str = "",
    ) -> None:
        """`language` is the reader's, for headlines. The selection's own goes before it."""
        self.stream, self.period, self.selection = stream, period, selection
        table = ArticleTable.of(stream, period)
        self.is_light = len(table) <= MOST_ARTICLES_RENEWED
        publishers, language = (
            self._unless_muted(table).publisher_ids(),
            selection.language or language,
        )
        self._reader = PeriodCards(
            stream, period, publishers, selection.with_muted, language, seen_number
        )
        table = selection.on_subject(table, period.condition())
        self.muted_count = int(table.is_muted.sum())
        table = self._unless_muted(table)
        self.language_counts = table.language_counts()
        del self.language_counts[""]
        # What arrived since a visit may have any date, and an open range begins long before news.
        self.first_time = moments(table.times[:1])[0] if len(table) else period.start
        table = table.in_language(selection.admits_language)
        if selection.section or selection.without:
            table = table.in_section(selection.admits_section, stream, period)
        self._table = table

    @cached_property
    def ranking(self) -> list[int]:
        """Its events, whatever their stories and topics."""
        return ranked(gather(covering_articles(self._table)))

    @property
    def story_ranking(self) -> list[int]:
        return self._stories.ids

    @property
    def topic_counts(self) -> Counter[str]:
        return self._stories.topic_counts

    @property
    def article_count(self) -> int:
        return self._stories.article_count

    @cached_property
    def stories(self) -> list[FrontStory]:
        return self.shown(self.story_ranking[:TOP_STORIES], MOST_DEVELOPMENTS)

    @cached_property
    def rest(self) -> dict[str, list[int]]:
        """The stories below the top ones: those with several publishers, and with one."""
        several, single = self._stories.below(TOP_STORIES)
        return {"several": several, "single": single}

    def stories_of(self, event_ids: Collection[int]) -> list[Card]:
        """Only these events, in the order and the stories that they have on the page."""
        # An event may have been merged since it was chosen.
        chosen = set(current_ids(event_ids).values())
        stories = self._stories.coverage_of(self._stories.holding(chosen))
        ordered = [event for story in stories for event in story.developments if event in chosen]
        cards = {card.id: card for card in self.cards(ordered[:MOST_BRIEFED])}
        parts = ([cards[e] for e in story.developments if e in cards] for story in stories)
        return [replace(first, related=others) for first, *others in filter(None, parts)]

    def shown(self, ids: Sequence[int], developments: int) -> list[FrontStory]:
        """The stories with so many developments each, in the same few queries however many."""
        stories, reader = self._stories.coverage_of(ids), self._reader
        leading = self._leading_cards(stories)
        others = {e: s.events[e] for s in stories for e in s.developments[1:developments]}
        readers = cache(partial(reader.cards, others)), cache(partial(reader.lines, others))
        described = described_stories(ids, self.last_day, reader.language)
        origins = story_origins(ids)
        return [
            FrontStory(
                story,
                described[story.id],
                origin,
                card,
                self._languages(story),
                self.period.comes_after(origin.time, origin.number),
                reader.unseen(story.articles),
                story.developments[1:developments],
                *readers,
            )
            for story in stories
            # The worker may have merged it between these queries.
            if (card := leading.get(story.developments[0]))
            and story.id in described
            and (origin := origins.get(story.id))
        ]

    def cards(self, event_ids: Sequence[int]) -> list[Card]:
        table = self._table.where(is_among(self._table.events, event_ids))
        coverage = gather(covering_articles(table))
        chosen = {pk: coverage[pk] for pk in event_ids if pk in coverage}
        return list(self._reader.cards(chosen).values())

    def _leading_cards(self, stories: Sequence[StoryCoverage]) -> dict[int, Card]:
        """A leading event that has just been merged leaves its place to the next."""
        cards: dict[int, Card] = {}
        while stories:
            leading = {s.developments[0]: s.events[s.developments[0]] for s in stories}
            cards |= self._reader.cards(leading)
            stories = [s for s in stories if s.developments[0] not in cards and s.developments[1:]]
            for story in stories:
                del story.developments[0]
        return cards

    def _languages(self, story: StoryCoverage) -> list[LanguageGroup]:
        """The language with most publishers comes first, and within it the earliest publisher."""
        names: dict[str, dict[str, None]] = defaultdict(dict)
        in_order = sorted(story.own_articles, key=attrgetter("time"))
        for language, publisher in dict.fromkeys(
            map(attrgetter("language", "publisher"), in_order)
        ):
            if name := self._reader.publisher_names.get(publisher):
                names[canonical(language)][name] = None
        groups = (LanguageGroup(language, list(some)) for language, some in names.items())
        return sorted(groups, key=lambda group: -len(group.publishers))

    @cached_property
    def _stories(self) -> StoryRanking:
        stream, table, events = self.stream, self._table, distinct(self._table.events)
        days = self.first_time.astimezone(stream.zone).date(), self.last_day
        if self.period.after_number is None:
            descriptions = descriptions_on(stream, *days)
            likely = stream.events.filter(self.period.condition())
        else:
            # One late article may stretch the days over the whole archive.
            descriptions = descriptions_of(events).filter(day__range=days)
            likely = None
        facts, stories = EventFacts.of(events, descriptions), stories_of(events, likely)
        return StoryRanking(table, facts, stories, self.selection.admits_topic)

    def _unless_muted(self, table: ArticleTable) -> ArticleTable:
        return table if self.selection.with_muted else table.audible()

    @property
    def last_day(self) -> date:
        return self._reader.last_day


def backlog(stream: Stream) -> dict[str, int]:
    """How many articles are missing from the page because they wait, or were set aside."""
    aside = Q(set_aside=True)
    return stream.pending.aggregate(
        waiting=Count("pk", filter=~aside), set_aside=Count("pk", filter=aside)
    )
