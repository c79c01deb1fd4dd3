"""Runs a stream's stored articles through a fresh method, in order, changing no event."""

import pickle
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import IO

from events.models import Membership, Stream
from events.pipeline.analysing import features_of_placed
from events.store.day_window import DayCache
from events.store.recording import ARRIVAL_FIELDS, Arrival, arrival_from
from events.store.regrouping import Regrouping
from newsfold.clustering.base import OnlineMethod
from newsfold.clustering.grouping import Grouping
from newsfold.clustering.types import DAY, Document, HeldEvent, Member, Merge, Verdict, seconds
from newsfold.stories.linker import StoryLinker
from newsfold.stories.types import Decided, StoryGrouping
from newsfold.text.analysis import Analyser
from newsfold.text.features import Features

PAGE_SIZE = 2000


def analysed_articles(
    stream: Stream, analyser: Analyser, after: int = 0
) -> Iterator[list[tuple[Arrival, Document]]]:
    """Pages of placed articles, each also as a method sees it."""
    fields = ("number", *(f"article__{name}" for name in ARRIVAL_FIELDS))
    memberships = Membership.objects.filter(stream=stream).order_by("number").values_list(*fields)
    while page := list(memberships.filter(number__gt=after)[:PAGE_SIZE]):
        numbers, arrivals = [row[0] for row in page], [arrival_from(row[1:]) for row in page]
        features = features_of_placed(stream, analyser, arrivals)
        yield [
            (arrival, Document(number, seconds(arrival.time), arrival.publisher, analysed))
            for number, arrival, analysed in zip(numbers, arrivals, features, strict=True)
        ]
        after = page[-1][0]


class OvertakenError(Exception):
    """The stream changed in a way that the replay cannot follow, so it must start over."""


class Forgetting:
    """Drops each day from a replaying method or linker once no stored article needs it any more."""

    def __init__(self, stream: Stream, cache: DayCache) -> None:
        self._cache = cache
        self._forgotten: set[int] = set()
        articles = stream.memberships.order_by("number").values_list("time", "number")
        last_on_day = {seconds(time) // DAY: number for time, number in articles.iterator()}
        # Articles that arrive during the replay need the latest days, and may be somewhat late.
        recent = max(last_on_day, default=0) - 2 * cache.reach_days
        old_days = (day for day in last_on_day if day < recent)
        self._expiries = sorted(
            (
                (max(last_on_day.get(near, 0) for near in cache.days_around(day)), day)
                for day in old_days
            ),
            reverse=True,
        )

    def before(self, documents: Sequence[Document]) -> None:
        while self._expiries and self._expiries[-1][0] < documents[0].number:
            _, day = self._expiries.pop()
            self._cache.forget(day)
            self._forgotten.add(day)
        for day in {document.time // DAY for document in documents}:
            if not self._forgotten.isdisjoint(self._cache.days_around(day)):
                raise OvertakenError


class Relinking:
    """Links a replay's events into stories, as the live stream would have."""

    def __init__(self, stream: Stream, method: OnlineMethod) -> None:
        self._linker, self._grouping = StoryLinker.for_method(method), StoryGrouping()
        self._forgetting = Forgetting(stream, self._linker)
        self.story_of = self._grouping.story_of

    def take(self, decided: Sequence[Decided]) -> None:
        self._forgetting.before([document for document, _ in decided])
        for event in self._linker.unheld(decided) & self.story_of.keys():
            self._linker.hold(event, self.story_of[event])
        for (_, verdict), changes in zip(decided, self._linker.link(decided), strict=True):
            self._grouping.add(verdict, changes)


class StreamReplay:
    """Corrected events stay as people left them, and may take more articles."""

    def __init__(self, stream: Stream, method: OnlineMethod, spool: IO[bytes]) -> None:
        self.method = method
        self.analyser = method.analyser()
        self.grouping = Grouping()
        self.stories = Relinking(stream, method)
        self.spellings: dict[int, tuple[str, str]] = {}
        terms = stream.terms.values_list("key", "text", "word").iterator()
        self._named = {key: (text, word) for key, text, word in terms}
        # The number that this replay gives each corrected event, by the event's id.
        self._corrected_numbers: dict[int, int] = {}
        self._merges: list[Merge] = []
        self._move_scores: dict[int, float] = {}
        self._stream = stream
        self._spool = spool
        self._last_number = 0
        corrected = Membership.objects.filter(stream=stream, event__corrected=True)
        rows = corrected.values_list("pk", "event", "event__time")
        self._pinned = {article: (event, seconds(time)) for article, event, time in rows}
        self._members: defaultdict[int, list[Member]] = defaultdict(list)
        self._forgetting = Forgetting(stream, method)

    def advance(self) -> None:
        """Take the articles decided since the last call."""
        for page in analysed_articles(self._stream, self.analyser, self._last_number):
            documents = [document for _, document in page]
            self._forgetting.before(documents)
            for arrival, document in page:
                self._note_spellings(arrival, document.features)
            verdicts = list(map(self._noted, self._decide(page)))
            self.stories.take(list(zip(documents, verdicts, strict=True)))
            bare = (arrival._replace(title="", text="") for arrival, _ in page)
            pickle.dump(list(zip(bare, verdicts, strict=True)), self._spool)
            self._last_number = documents[-1].number

    def result(self) -> Regrouping:
        merged_into: dict[int, int] = {}
        for merge in reversed(self._merges):
            merged_into[merge.source] = merged_into.get(merge.target, merge.target)
        return Regrouping(
            event_of=self.grouping.final,
            merged_into=merged_into,
            move_scores=self._move_scores,
            corrected=self._corrected_numbers,
            pinned=self._pinned.keys(),
            verdicts=self._pages,
            spellings=self.spellings,
            analyser=self.analyser,
        )

    def _pages(self) -> Iterator[list[tuple[Arrival, Verdict]]]:
        """The verdicts wait on disk, since a whole archive's vectors need not fit in memory."""
        end = self._spool.tell()
        self._spool.seek(0)
        while self._spool.tell() < end:
            yield pickle.load(self._spool)

    def _note_spellings(self, arrival: Arrival, features: Features) -> None:
        """Only a term that the stream has not named yet sends us back to the text."""
        new = features.counts.keys() - self.spellings.keys()
        known = self._named
        if not all(key in known for key in new):
            known = self.analyser.spellings(arrival.title, arrival.text, arrival.language)
        self.spellings.update((key, known[key]) for key in new if key in known)

    def _decide(self, page: list[tuple[Arrival, Document]]) -> Iterator[Verdict]:
        for is_pinned, run in groupby(page, key=lambda each: each[0].id in self._pinned):
            if is_pinned:
                yield from (self._keep(each, *self._pinned[arrival.id]) for arrival, each in run)
                continue
            for verdict in self.method.decide_all([document for _, document in run]):
                if verdict.event in self._members:
                    self._members[verdict.event].append(verdict.member)
                yield verdict

    def _noted(self, verdict: Verdict) -> Verdict:
        self.grouping.add(verdict)
        for change in verdict.changes:
            if isinstance(change, Merge):
                self._merges.append(change)
            else:
                self._move_scores[change.article] = change.score
        return verdict

    def _keep(self, document: Document, event_id: int, event_time: int) -> Verdict:
        number = self._corrected_numbers.setdefault(event_id, document.number)
        member = self.method.admit(document)
        self._members[number].append(member)
        self.method.hold(HeldEvent(number, event_time, self._members[number], corrected=True))
        opens = number == document.number
        return Verdict(member, number, first_story=opens, novelty=float(opens))
