"""Links events into stories, online, from any method's verdicts."""

from bisect import bisect_left
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Self

import numpy as np

from newsfold.clustering.base import Method
from newsfold.clustering.c3m import C3M
from newsfold.clustering.settings import SettingsError
from newsfold.clustering.types import DAY, Document, Member, Merge, Verdict
from newsfold.kernels import Array
from newsfold.scorer.files import Scorer, ScorerError, shipped
from newsfold.scorer.kernels import Weights
from newsfold.scorer.network import Network
from newsfold.stories import mentions
from newsfold.stories.candidates import CANDIDATES
from newsfold.stories.decisions import MOST_MERGES, NOT_LOADED, REVISION, WHOLE_EVENT, link_batch
from newsfold.stories.evidence import EVIDENCE
from newsfold.stories.judging import CHANGES, TRACED, Judge, Trace
from newsfold.stories.mentions import ARTICLE, OPENING_TOKENS
from newsfold.stories.types import Decided, Link, StoryChange, StoryMerge
from newsfold.stories.window import COUNTED, NAME, NONE, OLD_USES, REACH_DAYS, SLOT, UNSEEN, Window
from newsfold.text.features import TOKEN

NETWORK = "stories"
# Stored articles wait for the next decision, or until there are so many.
MOST_WAITING = 5000


class StoryLinker:
    """Decides after each article whether its event, or its story, belongs with another story.

    Its memory is a cache of what is stored. A decision depends only on the earlier articles within
    `reach_days` of the article's day, their events, and those events' stories. It does not depend
    on whether they came by `link` or by `count` and `hold`, on batches, or on what else is loaded.
    """

    reach_days = REACH_DAYS

    def __init__(self, network: Network | None = None) -> None:
        self._network = Weights.of(network or shipped().network(NETWORK, list(EVIDENCE)))
        self._articles = np.zeros(0, ARTICLE)  # by rising number
        self._waiting: list[tuple[Document, int]] = []
        self._index = mentions.empty_index()
        self._totals, self._in_language = np.zeros(OLD_USES + 1, int), np.zeros(0, int)
        self._languages: dict[str, int] = {}
        self._story_of: dict[int, int] = {}
        self._corrected: set[int] = set()

    @classmethod
    def for_method(cls, method: Method) -> Self:
        """With the weights in the scorer that `c3m` was given, if any."""
        if not (isinstance(method, C3M) and (own := method.settings.scorer)):
            return cls()
        try:
            return cls(Scorer.from_bytes(own.data).network(NETWORK, list(EVIDENCE)))
        except ScorerError as error:
            raise SettingsError(str(error)) from None

    def days_around(self, day: int) -> range:
        return range(day - self.reach_days, day + self.reach_days + 1)

    def count(self, document: Document, event: int) -> None:
        """Take back a stored article, or learn that it is now in another event."""
        self._waiting.append((document, event))
        if len(self._waiting) >= MOST_WAITING:
            self._absorb()

    def hold(self, event: int, story: int, corrected: bool = False) -> None:
        """Learn an event's story, and whether a person corrected that story."""
        self._story_of[event] = story
        if corrected:
            self._corrected.add(story)
        else:
            self._corrected.discard(story)

    def forget(self, day: int) -> None:
        """Drop that day's articles, and the events that have no other loaded."""
        self._absorb()
        kept = self._articles["time"] // DAY != day
        if not kept.all():
            self._articles, self._totals[COUNTED] = self._articles[kept], 0
        events = self._story_of.keys() & self._articles["event"].tolist()
        self._story_of = {event: self._story_of[event] for event in events}
        self._corrected.intersection_update(self._story_of.values())

    def unheld(self, decided: Sequence[Decided]) -> set[int]:
        """The stored events whose stories it must be told, by `hold`, before it links these."""
        self._absorb()
        named = {verdict.event for _, verdict in decided}
        for _, verdict in decided:
            for change in verdict.changes:
                named.update((change.source, change.target))
        named -= {verdict.event for _, verdict in decided if verdict.opens}
        return named.union(self._articles["event"].tolist()).difference(self._story_of)

    def link(self, decided: Sequence[Decided]) -> list[Sequence[StoryChange]]:
        """The changes that follow each article. An event not held starts a story of its number."""
        if not decided:
            return []
        judge, numbers = self._decide(decided, 0)
        first, changes = (
            len(self._articles) - len(decided),
            judge.changes[: judge.counters[CHANGES]],
        )
        found: list[Sequence[StoryChange]] = [()] * len(decided)
        for article, event, source, target, score in changes.tolist():
            between = numbers.item(source), numbers.item(target), score
            change = StoryMerge(*between) if event == NONE else Link(numbers.item(event), *between)
            found[article - first] = (*found[article - first], change)
        return found

    def trace(self, decided: Sequence[Decided]) -> Trace:
        """Link them, and tell what was compared. Articles are named by their place in memory."""
        judge, _ = self._decide(decided, ((MOST_MERGES + 1) * CANDIDATES + 1) * len(decided))
        (evidence, samples, sizes), rows = judge.trace, judge.counters[TRACED]
        return Trace(evidence[:rows], samples[:rows], sizes[:rows])

    def _decide(self, decided: Sequence[Decided], traced: int) -> tuple[Judge, Array]:
        """Returns the slots' numbers too."""
        self._waiting += [(document, verdict.event) for document, verdict in decided]
        self._absorb()
        articles, first = self._articles, len(self._articles) - len(decided)
        if articles["number"][first:].tolist() != [each.number for each, _ in decided]:
            raise ValueError("The articles must come by rising number, after those loaded.")
        if self._totals[COUNTED] > first:
            self._totals[COUNTED] = 0
        revisions = self._revisions(decided, first)
        slots = self._slots(revisions, first)
        numbers = slots["number"].copy()
        for end in ("source", "target"):
            revisions[end] = numbers.searchsorted(revisions[end])
        window = self._window(slots, numbers.searchsorted(articles["event"]))
        changes = (MOST_MERGES + 1) * len(decided) + len(revisions)
        judge = Judge.of(self._network, len(slots), changes, traced)
        link_batch(len(decided), window, judge, revisions)
        articles["event"] = numbers[window.event_at]
        alive = slots["story"] != NONE
        stories = numbers[slots["story"][alive]]
        self._story_of = dict(zip(numbers[alive].tolist(), stories.tolist(), strict=True))
        return judge, numbers

    def _window(self, slots: Array, event_at: Array) -> Window:
        articles, languages = self._articles, len(self._languages)
        self._in_language = np.pad(self._in_language, (0, languages - len(self._in_language)))
        return Window(
            articles,
            self._index,
            self._totals,
            self._in_language,
            slots,
            articles["time"].copy(),
            event_at,
            np.full(len(articles), NONE, np.int32),
            np.full(len(articles), NONE, np.int32),
            np.log(np.arange(len(articles) + UNSEEN + 1).clip(1)),
            np.zeros(2 * OPENING_TOKENS, NAME),
        )

    def _absorb(self) -> None:
        """Put the waiting articles in the arrays. The last word on each stands."""
        if not self._waiting:
            return
        new, self._waiting = self._indexed(self._waiting), []
        articles = np.concatenate([self._articles, new])
        if (np.diff(articles["number"]) <= 0).any():
            counted = self._articles["number"][: self._totals[COUNTED]]
            numbers, from_end = np.unique(articles["number"][::-1], return_index=True)
            # The keys' figures still hold if the articles that they count have kept their places.
            if not np.array_equal(numbers[: len(counted)], counted):
                self._totals[COUNTED] = 0
            articles = articles[::-1][from_end]
        self._articles = articles

    def _indexed(self, waiting: list[tuple[Document, int]]) -> Array:
        """Their rows, once their mentions are in the index."""
        features = [document.features for document, _ in waiting]
        openings = [each.tokens[: OPENING_TOKENS * TOKEN.size] for each in features]
        tokens, languages = np.frombuffer(bytearray().join(openings), np.int64), self._languages
        new = np.zeros(len(waiting), ARTICLE)
        new["number"] = [each.number for each, _ in waiting]
        new["time"] = [each.time for each, _ in waiting]
        new["publisher"] = [
            NONE if each.publisher is None else each.publisher for each, _ in waiting
        ]
        new["event"] = [event for _, event in waiting]
        new["language"] = [languages.setdefault(each.language, len(languages)) for each in features]
        new["title"] = [each.title_tokens for each in features]
        new["stop"] = np.cumsum([*map(len, openings)]) // TOKEN.size
        new["start"][1:] = new["stop"][:-1]
        index = mentions.with_room(self._index, self._articles, len(tokens))
        if index is not self._index:
            self._index, self._totals[COUNTED] = index, 0
        mentions.find_mentions(len(new), new, tokens, index)
        return new

    def _revisions(self, decided: Sequence[Decided], first: int) -> Array:
        rows = [
            (
                position,
                change.source,
                change.target,
                WHOLE_EVENT if isinstance(change, Merge) else self._position(change.article),
                NONE,
            )
            for position, (_, verdict) in enumerate(decided, first)
            for change in verdict.changes
        ]
        return np.array(rows, REVISION)

    def _position(self, number: int) -> int:
        numbers = self._articles["number"]
        position = bisect_left(numbers, number)  # numpy would first copy the column.
        return position if numbers[position] == number else NOT_LOADED

    def _slots(self, revisions: Array, first: int) -> Array:
        """One for each event and story, by rising number."""
        held = np.fromiter(self._story_of, np.int64)
        stories = np.fromiter(self._story_of.values(), np.int64)
        named = np.concatenate([self._articles["event"], revisions["source"], revisions["target"]])
        # Each new article brings a spare story, for an event that leaves its own. It is numbered
        # by the negative of the article's number, which nothing else can have.
        spare = -self._articles["number"][first:]
        numbers = np.sort(np.concatenate([held, stories, named, spare]))
        numbers = numbers[np.append(True, np.diff(numbers) > 0)]  # `np.unique` is far slower.
        slots = np.zeros(len(numbers), SLOT)
        slots["number"], slots["story"], slots["merged_into"] = numbers, NONE, NONE
        events = numbers.searchsorted(named)
        slots["story"][events] = events
        slots["story"][numbers.searchsorted(held)] = numbers.searchsorted(stories)
        slots["corrected"] = np.isin(numbers, list(self._corrected))
        return slots


def as_decided(documents: Iterable[Document], event_of: Mapping[int, int]) -> Iterator[Decided]:
    """A finished grouping as verdicts, as if each article had gone straight to its event."""
    for document in documents:
        member = Member(document.number, document.time, document.publisher, b"")
        yield document, Verdict(member, event_of[document.number], False, 0.0)
