"""`newsfold.cluster`: folds articles held in memory into events and stories."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import UTC, datetime, tzinfo
from functools import cached_property
from itertools import zip_longest
from typing import TYPE_CHECKING, Any
from zoneinfo import ZoneInfo

from newsfold.clustering.base import Method, OnlineMethod
from newsfold.clustering.grouping import Grouping
from newsfold.clustering.registry import check_declaration, check_timezone, method_named
from newsfold.clustering.settings import Settings
from newsfold.clustering.types import Member, Verdict
from newsfold.collection import CollectedArticle, collect, documents, languages, publisher_names
from newsfold.export import ExportedArticle, csv_lines
from newsfold.intake.incoming import Incoming, Refusal
from newsfold.intake.language import language_among
from newsfold.memory import rare_collections
from newsfold.reading import (
    READING_OPTIONS,
    Article,
    Reading,
    Source,
    Tracker,
    article_of,
    is_frame,
    items_of,
    options_read_with,
    read_items,
    reading_options,
    untracked,
)
from newsfold.stories.linker import StoryLinker
from newsfold.stories.replay import StoryReplay

if TYPE_CHECKING:
    import pandas


@dataclass(eq=False, repr=False)
class Result:
    """What `cluster` found.

    `articles`, `events`, `stories`, `first_stories`, `novelty` and `languages` have an item for
    each row, in the order given. A refused row has None in each, so the others keep their places.
    """

    settings: Settings  # with the method's defaults and the language filled in
    reading: Reading
    collected: list[CollectedArticle]  # without repeats, in time order; numbered from 1
    verdicts: list[Verdict]  # in the order that the method gave them, without their vectors
    story_of: dict[int, int]  # each event's story
    collected_languages: list[str]  # declared or detected, of each of `collected`
    index: Any = None  # of the DataFrame given

    def __repr__(self) -> str:
        return f"<Result of {self.settings.method}: {self.summary}>"

    def __len__(self) -> int:
        return len(self.reading.rows)

    @property
    def summary(self) -> str:
        events = len(set(self._final.values()))
        refused = len(self.refusals)
        return f"{len(self.collected):,} articles in {events:,} events, {refused:,} rows refused"

    @cached_property
    def articles(self) -> list[Article | None]:
        return [
            article_of(row, self.reading.options) if isinstance(row, Incoming) else None
            for row in self.reading.rows
        ]

    @property
    def refusals(self) -> list[Refusal]:
        return self.reading.refusals

    @cached_property
    def events(self) -> list[int | None]:
        """Rows with the same label are one event. A repeat has its original's."""
        return [None if number is None else self._final[number] for number in self.numbers]

    @cached_property
    def stories(self) -> list[int | None]:
        """Rows with the same label are one story. An event lies wholly in one."""
        return [None if event is None else self.story_of[event] for event in self.events]

    @cached_property
    def first_stories(self) -> list[bool | None]:
        """Whether the method flagged the article as new. A repeat never is."""
        return [flags and flags[0] for flags in self._flags()]

    @cached_property
    def novelty(self) -> list[float | None]:
        """From 0 to 1; higher is more likely a first story."""
        return [flags and flags[1] for flags in self._flags()]

    @cached_property
    def languages(self) -> list[str | None]:
        """The language that the article declares, or else the one found for it."""
        return [None if n is None else self.collected_languages[n - 1] for n in self.numbers]

    @cached_property
    def numbers(self) -> list[int | None]:
        """The number of each row's article in `collected`."""
        numbers = {
            id(form): number
            for number, article in enumerate(self.collected, start=1)
            for form in article.forms
        }
        rows = self.reading.rows
        return [None if isinstance(row, Refusal) else numbers[id(row)] for row in rows]

    def to_pandas(self) -> "pandas.DataFrame":
        """A row for each row given, under the index of the DataFrame if one was."""
        import pandas  # It is optional.

        def column(name: str) -> list[Any]:
            return [article and getattr(article, name) for article in self.articles]

        published = pandas.to_datetime(column("published"), utc=True)
        columns = {
            "id": column("id"),
            "event": pandas.array(self.events, dtype="Int64"),
            "first_story": pandas.array(self.first_stories, dtype="boolean"),
            "novelty": pandas.array(self.novelty, dtype="Float64").astype(float),
            "source": column("source"),
            "published": published.tz_convert(self.settings.timezone),
            **{name: column(name) for name in ("title", "url")},
            "language": self.languages,
            "story": pandas.array(self.stories, dtype="Int64"),
        }
        return pandas.DataFrame(columns, index=self.index)

    def csv_lines(self) -> Iterator[str]:
        """The file that the `cluster` command writes, which is in time order."""
        return csv_lines(self._exported(), ZoneInfo(self.settings.timezone))

    @cached_property
    def _final(self) -> dict[int, int]:
        return Grouping(self.verdicts).final

    @cached_property
    def _verdict_of(self) -> dict[int, Verdict]:
        return {verdict.member.number: verdict for verdict in self.verdicts}

    def _flags(self) -> Iterator[tuple[bool, float] | None]:
        flagged = set()
        for row, number in zip(self.reading.rows, self.numbers, strict=True):
            if number is None:
                yield None
            elif number in flagged or row is not self.collected[number - 1].forms[0]:
                yield False, 0.0
            else:
                flagged.add(number)
                verdict = self._verdict_of[number]
                yield bool(verdict.first_story), float(verdict.novelty)

    def _exported(self) -> Iterator[ExportedArticle]:
        publishers = publisher_names(self.collected)
        about = zip(self.collected, publishers, self.collected_languages, strict=True)
        for number, (article, publisher, language) in enumerate(about, start=1):
            verdict, event = self._verdict_of[number], self._final[number]
            yield ExportedArticle(
                [form.given_id for form in article.forms],
                event,
                verdict.first_story,
                verdict.novelty,
                publisher,
                article.forms[0].published,
                article.title,
                article.url,
                language,
                self.story_of[event],
            )


def cluster(
    source: Source,
    method: str | type[Method] = "c3m",
    *,
    timezone: tzinfo | str | None = None,
    language: str | None = None,
    track: Tracker = untracked,
    **options: Any,
) -> Result:
    """Group articles into events and stories. `source` is what `read` returns, or what it takes.

    `method` is a name or a subclass of `Method`. `options` are that method's own and those of
    `read`. The time zone and language default to what `read` was given, else to UTC and the
    articles' own. Bad options raise `SettingsError` before any file is read.

    >>> titles = ["Dam bursts above Orlec", "Chess final is drawn", "Orlec dam bursts"]
    >>> rows = [
    ...     {"title": title, "source": f"Paper {number}", "published": "2026-08-18 09:00"}
    ...     for number, title in enumerate(titles)
    ... ]
    >>> cluster(rows, method="single-link", language="en", threshold=0.1).events
    [1, 2, 1]
    """
    items = items_of(source)
    local = {"timezone": timezone, "language": language}
    local = options_read_with(items) | {name: value for name, value in local.items() if value}
    read_with = reading_options(
        **local, **{name: options.pop(name) for name in READING_OPTIONS & options.keys()}
    )
    method_class = method_named(method) if isinstance(method, str) else method
    check_declaration(method_class)
    settings = Settings(method_class.name, timezone=str(read_with.timezone), **options)
    check_timezone(settings.timezone)
    settings = method_class.resolve(settings)
    with rare_collections():
        reading = read_items(items, read_with, track)
        reading.warn()
        articles = reading.usable
        settings = replace(settings, language=read_with.language or language_among(articles))
        chosen = method_class(settings)
        collected = collect(articles, datetime.now(UTC))
        settled = languages(collected, settings.language)
        verdicts, story_of = _decide(chosen, collected, settled, track)
    index = source.index if is_frame(source) else None  # type: ignore[union-attr]
    return Result(chosen.settings, reading, collected, verdicts, story_of, settled, index)


def _decide(
    method: Method, articles: Sequence[CollectedArticle], settled: list[str], track: Tracker
) -> tuple[list[Verdict], dict[int, int]]:
    online = isinstance(method, OnlineMethod)
    read = track(articles, description="Clustering" if online else "Analysing")
    stories = StoryReplay(StoryLinker.for_method(method))
    decided = stories.run_in_time_order(method, documents(read, method.analyser(), settled))
    if not online:  # It may read every article before it answers, so its answers are counted too.
        steps = zip_longest(decided, track(articles, description="Clustering"))
        decided = (verdict for verdict, _ in steps if verdict)
    verdicts = list(_without_vectors(decided))
    if sorted(each.member.number for each in verdicts) != list(range(1, len(articles) + 1)):
        raise RuntimeError(f"The method {method.name} did not give one verdict for each article.")
    return verdicts, stories.story_of()


def _without_vectors(verdicts: Iterable[Verdict]) -> Iterator[Verdict]:
    """Vectors are most of a verdict's size, and a result has no use for them."""
    for verdict in verdicts:
        member, verdict.shared = verdict.member, ()
        verdict.member = Member(member.number, member.time, member.publisher, b"")
        yield verdict
