"""Finds the developments, stories and names that get more reports than is usual for them."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Mapping
from datetime import UTC, datetime, timedelta
from functools import cached_property
from math import inf
from typing import Generic, NamedTuple, TypeVar

import numpy as np
from numpy.typing import NDArray
from scipy.special import pdtrc

from newsfold.text.lexicon import SENTENCE_END
from newsfold.text.mentions import LONGEST_ACRONYM
from newsfold.text.passages import Passage

SPELL = timedelta(hours=3)
DAY = timedelta(days=1)
SPELLS_A_DAY = DAY // SPELL
DAYS_COMPARED = 7
# Spells are numbered backwards from 0, the present one.
DAY_BEFORE = range(1, SPELLS_A_DAY + 1)
SAME_HOURS = range(SPELLS_A_DAY, SPELLS_A_DAY * DAYS_COMPARED + 1, SPELLS_A_DAY)

FEWEST_PUBLISHERS = 3
# Anything may get a report now and then, so nothing is expected to get fewer than this.
LEAST_EXPECTED = 0.5
DEVELOPMENT_CHANCE = 0.05
# Reports of one story or name come in bunches, so these must be rarer to mean as much.
BUNCHED_CHANCE = 0.005
MOST_LISTED = 12

_SPELLS_READ = sorted({0, *DAY_BEFORE, *SAME_HOURS})
_EPOCH, _MICROSECOND = datetime(1970, 1, 1, tzinfo=UTC), timedelta(microseconds=1)

Key = TypeVar("Key", bound=Hashable)


class TimedArticle(NamedTuple):
    """An article that its publisher wrote itself, and whose time of day is known."""

    time: datetime
    publisher: int
    event: int
    article: int = 0


class Mentions(NamedTuple):
    """Many `TimedArticle`s, as an array for each field."""

    times: NDArray[np.int64]  # These are microseconds since 1970.
    publishers: NDArray[np.int64]
    events: NDArray[np.int64]
    articles: NDArray[np.int64]

    @classmethod
    def of(cls, articles: Iterable[TimedArticle]) -> "Mentions":
        rows = [((each.time - _EPOCH) // _MICROSECOND, *each[1:]) for each in articles]
        return cls(*np.array(rows, np.int64).reshape(-1, len(cls._fields)).T)

    def at(self, rows: NDArray[np.bool_]) -> "Mentions":
        return Mentions(*(column[rows] for column in self))

    def listed(self) -> list[TimedArticle]:
        rows = zip(*(column.tolist() for column in self), strict=True)
        return [TimedArticle(_EPOCH + time * _MICROSECOND, *rest) for time, *rest in rows]


class Rise(NamedTuple, Generic[Key]):
    key: Key
    reports: int  # A publisher counts once for each event that it wrote of in the spell.
    publishers: int
    usual: float
    chance: float  # This is the Poisson probability of at least so many reports.
    events: list[int]  # These brought the reports, the largest first.


class Turn(NamedTuple):
    """News within a running event, told by a name that its titles have not had before."""

    rise: Rise[int]
    name: str
    mentions: list[TimedArticle]  # These have the name in their titles, and are in time order.


def spans_read(now: datetime) -> list[tuple[datetime, datetime]]:
    """The only times that matter, each from just after its first moment up to its second."""
    earlier = [(now - SPELL * (spell + 1), now - SPELL * spell) for spell in SAME_HOURS[1:]]
    return [(now - DAY - SPELL, now), *earlier]


class Trends:
    """Compares the spell that ends `now` with the time before it. Later mentions are ignored."""

    def __init__(self, mentions: Mentions, now: datetime) -> None:
        self.now = now
        spells = ((now - _EPOCH) // _MICROSECOND - mentions.times) // (SPELL // _MICROSECOND)
        is_read = np.isin(spells, _SPELLS_READ)
        self._read, spells = mentions.at(is_read), spells[is_read]
        self._events, places = np.unique(self._read.events, return_inverse=True)
        self._counts = _reports_by_spell(places, spells, self._read.publishers)
        self._totals = _by_spell(self._counts)
        self._present: dict[int, set[int]] = defaultdict(set)
        present = self._read.at(spells == 0)
        for event, publisher in np.column_stack((present.events, present.publishers)).tolist():
            self._present[event].add(publisher)

    @property
    def present_events(self) -> list[int]:
        return list(self._present)

    def developments(self) -> list[Rise[int]]:
        return self._developments

    @property
    def running_articles(self) -> list[int]:
        """Those whose titles `turns` needs."""
        return [mention.article for some in self._running.values() for mention in some]

    def turns(self, titles: Mapping[int, Passage]) -> list[Turn]:
        """An event that is always busy hides its own news, which no count of reports can show."""
        rising = {rise.key: rise.publishers for rise in self.developments()}
        turns = filter(None, (self._turn(event, titles) for event in self._running))
        # One that most of a rising event's publishers wrote of is listed already.
        new = (turn for turn in turns if 2 * turn.rise.publishers <= rising.get(turn.rise.key, inf))
        return sorted(new, key=lambda turn: (turn.rise.chance, turn.rise.key))

    def flares(self, story_of: Mapping[int, int], began: Mapping[int, datetime]) -> list[Rise[int]]:
        """Rising stories that began over a day ago. No one development of theirs need be rising."""
        old = {story for story, time in began.items() if self.now - time > DAY}
        return self._rises(lambda event: old & {story_of.get(event, 0)}, BUNCHED_CHANCE)

    def names(self, names_of: Mapping[int, Iterable[str]]) -> list[Rise[str]]:
        """None rises in a stream's first day, when every name is new."""
        if max(self._totals, default=0) < SPELLS_A_DAY:
            return []
        return self._rises(lambda event: set(names_of.get(event, ())), BUNCHED_CHANCE)

    @cached_property
    def _developments(self) -> list[Rise[int]]:
        return self._unlikely({event: [event] for event in self._present}, DEVELOPMENT_CHANCE)

    @cached_property
    def _running(self) -> dict[int, list[TimedArticle]]:
        """The mentions of events that enough publishers wrote of, in this spell and before it."""
        present, earlier = self._counts[:, 0], self._counts[:, 1:].sum(axis=1)
        events = self._events[np.minimum(present, earlier) >= FEWEST_PUBLISHERS]
        running = defaultdict(list)
        for mention in self._read.at(np.isin(self._read.events, events)).listed():
            running[mention.event].append(mention)
        return running

    def _turn(self, event: int, titles: Mapping[int, Passage]) -> Turn | None:
        titled = [mention for mention in sorted(self._running[event]) if mention.article in titles]
        present = [mention for mention in titled if self.now - mention.time < SPELL]
        earlier = (titles[mention.article] for mention in titled[: len(titled) - len(present)])
        old = {word.root for title in earlier for word in title.title}
        turns = []
        for root, name in _names_in(titles[mention.article] for mention in present).items():
            naming = [mention for mention in present if root in titles[mention.article].title_roots]
            count = len({mention.publisher for mention in naming})
            if root not in old and count >= FEWEST_PUBLISHERS:
                chance = float(pdtrc(count - 1, LEAST_EXPECTED))
                turns.append(Turn(Rise(event, count, count, 0, chance, [event]), name, naming))
        return max(turns, key=lambda turn: turn.rise.publishers, default=None)

    def _rises(self, keys_of: Callable[[int], Iterable[Key]], chance: float) -> list[Rise[Key]]:
        events = defaultdict(list)
        for event in self._events.tolist():
            for key in keys_of(event):
                events[key].append(event)
        return self._unlikely(events, chance)

    def _unlikely(self, events: Mapping[Key, list[int]], chance: float) -> list[Rise[Key]]:
        rises = filter(None, (self._rise(key, some) for key, some in events.items()))
        unlikely = (rise for rise in rises if rise.chance < chance)
        return sorted(unlikely, key=lambda rise: (rise.chance, rise.key))

    def _rise(self, key: Key, events: list[int]) -> Rise[Key] | None:
        present = {event: self._present[event] for event in events if event in self._present}
        publishers = len(set().union(*present.values()))
        if publishers < FEWEST_PUBLISHERS:
            return None
        reports = _by_spell(self._counts[np.searchsorted(self._events, events)])
        usual = self._usual(reports)
        chance = float(pdtrc(reports[0] - 1, max(usual, LEAST_EXPECTED)))
        largest_first = sorted(present, key=lambda event: (-len(present[event]), event))
        return Rise(key, reports[0], publishers, usual, chance, largest_first)

    def _usual(self, reports: Mapping[int, int]) -> float:
        """The most of three baselines, each of which explains away one kind of false rise."""
        return max(reports.get(1, 0), self._at_its_share(reports), self._at_these_hours(reports))

    def _at_its_share(self, reports: Mapping[int, int]) -> float:
        """What its share of the day before would come to now, since everything rises at dawn."""
        own, total = (sum(of.get(s, 0) for s in DAY_BEFORE) for of in (reports, self._totals))
        return own / total * self._totals[0] if total else 0

    def _at_these_hours(self, reports: Mapping[int, int]) -> float:
        """Its mean in the same hours of earlier days, which is high for a daily column."""
        days = [reports.get(spell, 0) for spell in SAME_HOURS if spell in self._totals]
        return sum(days) / len(days) if days else 0


def _reports_by_spell(
    events: NDArray[np.int64], spells: NDArray[np.int64], publishers: NDArray[np.int64]
) -> NDArray[np.int64]:
    """How many publishers wrote of each event, numbered from 0, in each of the spells read."""
    cells = events * len(_SPELLS_READ) + np.searchsorted(_SPELLS_READ, spells)
    known, writers = np.unique(publishers, return_inverse=True)
    _, reports = np.unique(cells * len(known) + writers, return_index=True)
    size = (events.max(initial=-1) + 1) * len(_SPELLS_READ)
    return np.bincount(cells[reports], minlength=size).reshape(-1, len(_SPELLS_READ))


def _by_spell(counts: NDArray[np.int64]) -> dict[int, int]:
    """The reports of these events together, in the spells that have any."""
    sums = zip(_SPELLS_READ, counts.sum(axis=0).tolist(), strict=True)
    return {spell: reports for spell, reports in sums if reports}


def _names_in(titles: Iterable[Passage]) -> dict[str, str]:
    """By root, the words with a capital that no sentence or style accounts for."""
    names: dict[str, str] = {}
    ordinary = {""}
    for title in titles:
        for previous, word in zip([None, *title.title], title.title, strict=False):
            opens = not previous or SENTENCE_END in (previous.after, word.before)
            is_acronym = word.text.isupper() and len(word.text) <= LONGEST_ACRONYM
            if not word.is_capitalised or not title.lexicon.is_name_alone(word):
                ordinary.add(word.root)
            elif is_acronym or not (opens or title.is_in_title_case):
                names.setdefault(word.root, word.text)
    return {root: name for root, name in names.items() if root not in ordinary}
