"""Replays a corpus, and asks on each hour what Rising would have listed then.

The corpus is clustered once. Each hour sees only the articles, merges and links made by then.
A line is about a pattern when most of the titles that lift it match that regular expression.
"""

import re
from argparse import ArgumentParser
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime, time, timedelta
from pathlib import Path
from statistics import mean
from typing import NamedTuple
from zoneinfo import ZoneInfo

from benchmarks.tables import markdown
from newsfold.clustering.grouping import Grouping
from newsfold.clustering.registry import make_method
from newsfold.clustering.settings import Settings
from newsfold.collection import collect, documents
from newsfold.intake.files import ReadOptions, read_articles
from newsfold.intake.incoming import Incoming
from newsfold.intake.language import language_among
from newsfold.memory import rare_collections
from newsfold.stories.articles import passage_of
from newsfold.stories.linker import StoryLinker
from newsfold.stories.rising import (
    FEWEST_PUBLISHERS,
    MOST_LISTED,
    SPELL,
    Mentions,
    TimedArticle,
    Trends,
    spans_read,
)
from newsfold.stories.types import StoryGrouping
from newsfold.text.passages import Passage

HOUR = timedelta(hours=1)


class HourlyListing(NamedTuple):
    """What was listed at one hour. Each line is the titles that lift it."""

    hour: datetime
    developments: list[list[str]]
    flares: list[list[str]]


@dataclass
class RisingReplay:
    path: Path
    zone: ZoneInfo
    scorer: Path | None = None

    def __post_init__(self) -> None:
        rows = read_articles(self.path, ReadOptions(self.zone.key))
        usable = [row for row in rows if isinstance(row, Incoming)]
        self.articles = collect(usable, datetime.now(UTC))
        self.times = [article.time.astimezone(UTC) for article in self.articles]
        language, zone = language_among(usable), self.zone.key
        method = make_method(Settings(language=language, timezone=zone, scorer=self.scorer))
        self.documents = list(documents(self.articles, method.analyser()))
        self.verdicts = list(method.run_in_time_order(self.documents))
        self.links = StoryLinker().link(list(zip(self.documents, self.verdicts, strict=True)))

    def listings(self) -> Iterator[HourlyListing]:
        events, stories, known = Grouping(), StoryGrouping(), 0
        hour = self.times[0].replace(minute=0, second=0, microsecond=0)
        while hour < self.times[-1]:
            hour += HOUR
            while known < len(self.times) and self.times[known] <= hour:
                events.add(self.verdicts[known])
                stories.add(self.verdicts[known], self.links[known])
                known += 1
            yield self._listing(hour, events.final, stories.story_of)

    def third_publisher(self, pattern: re.Pattern[str]) -> datetime | None:
        publishers = set()
        for article, document in zip(self.articles, self.documents, strict=True):
            if pattern.search(article.forms[0].title):
                publishers.add(document.publisher)
                if len(publishers) == FEWEST_PUBLISHERS:
                    return article.time
        return None

    def _listing(
        self, hour: datetime, event_of: dict[int, int], story_of: dict[int, int]
    ) -> HourlyListing:
        read = [index for span in spans_read(hour) for index in self._between(*span)]
        trends = Trends(Mentions.of(self._mentions(read, event_of)), hour)
        # The latest article comes first, so that each story is left with its earliest.
        began = {story_of[event_of[n]]: self.times[n - 1] for n in reversed(event_of)}
        present = [
            (event_of[index + 1], self._text(index)) for index in self._between(hour - SPELL, hour)
        ]
        developments, flares = (
            [[title for event, title in present if event in r.events] for r in rises[:MOST_LISTED]]
            for rises in (trends.developments(), trends.flares(story_of, began))
        )
        turns = trends.turns({index: self._title(index) for index in trends.running_articles})
        developments += [[self._text(each.article) for each in turn.mentions] for turn in turns]
        return HourlyListing(hour, developments[:MOST_LISTED], flares)

    def _text(self, index: int) -> str:
        return self.articles[index].forms[0].title

    def _title(self, index: int) -> Passage:
        return passage_of(self._text(index), "", self.documents[index].features.language, "")

    def _mentions(self, indices: list[int], event_of: dict[int, int]) -> Iterator[TimedArticle]:
        for index in indices:
            moment, publisher = self.times[index], self.documents[index].publisher
            if publisher is not None and moment.astimezone(self.zone).time() != time.min:
                yield TimedArticle(moment, publisher, event_of[index + 1], index)

    def _between(self, start: datetime, end: datetime) -> range:
        return range(bisect_right(self.times, start), bisect_right(self.times, end))


def _is_about(titles: list[str], pattern: re.Pattern[str]) -> bool:
    return 2 * sum(bool(pattern.search(title)) for title in titles) > len(titles)


def _row(
    replay: RisingReplay, listings: Sequence[HourlyListing], pattern: re.Pattern[str]
) -> list[str]:
    hours = [
        listing.hour
        for listing in listings
        if any(_is_about(titles, pattern) for titles in listing.developments + listing.flares)
    ]
    moments = (replay.third_publisher(pattern), min(hours, default=None))
    shown = (f"{m.astimezone(replay.zone):%d %b %H:%M}" if m else "never" for m in moments)
    return [f"`{pattern.pattern}`", *shown, str(len(hours))]


def report(replay: RisingReplay, patterns: Sequence[re.Pattern[str]]) -> str:
    listings = list(replay.listings())
    developments = mean(len(listing.developments) for listing in listings)
    flares = mean(len(listing.flares) for listing in listings)
    header = ["Titles", "Third publisher", "First listed", "Hours listed"]
    table = markdown([header, *(_row(replay, listings, pattern) for pattern in patterns)])
    return (
        f"{table}\n\nOver {len(listings)} hours, the mean listed is {developments:.1f} "
        f"developments and {flares:.1f} older stories."
    )


def main(arguments: list[str] | None = None) -> None:
    parser = ArgumentParser(prog="python -m benchmarks.rising", description=__doc__)
    parser.add_argument("articles", type=Path)
    parser.add_argument("patterns", nargs="+", type=lambda text: re.compile(text, re.IGNORECASE))
    parser.add_argument("--timezone", type=ZoneInfo, default="UTC")
    parser.add_argument("--scorer", type=Path, help="Weights fitted without this corpus.")
    given = parser.parse_args(arguments)
    with rare_collections():
        print(report(RisingReplay(given.articles, given.timezone, given.scorer), given.patterns))


if __name__ == "__main__":
    main()
