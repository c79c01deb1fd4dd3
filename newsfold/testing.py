"""Checks that hold any method, a plug-in included, to the contract in `clustering/base.py`.

`check_method(MyMethod)` runs them all. To make each a test of its own, parametrize over
`checks_for(MyMethod)` and call `check(MyMethod)`. Further keywords are the method's options.
"""

import json
import random
from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import replace
from typing import Any

from newsfold.clustering.base import Method, OnlineMethod
from newsfold.clustering.grouping import Grouping
from newsfold.clustering.options import Number
from newsfold.clustering.registry import check_declaration
from newsfold.clustering.settings import Settings
from newsfold.clustering.types import DAY, Document, HeldEvent, Member, Merge, Move, Verdict
from newsfold.clustering.vectors import unpack
from newsfold.text.features import Features

HOUR = 3600
TOPIC_TERMS = 24
EVERY_DAY = range(10_000)
RESTART_SEEDS = range(3)
# The random streams span twelve days, so only windows this short ever let a day go.
SHORT_WINDOWS = {"window_days": 2.5, "detection_window_days": 1}

Check = Callable[..., None]


def check_method(method: type[Method], **options: Any) -> None:
    """Raise AssertionError, with the rule that was broken, unless the method keeps the contract."""
    for check in checks_for(method):
        check(method, **options)


def checks_for(method: type[Method]) -> list[Check]:
    general = [check_options, check_verdicts, check_renumbering, check_time_order]
    online = [check_vectors, check_restarts, check_disorder_is_refused]
    return [*general, *(online if issubclass(method, OnlineMethod) else [])]


def check_options(method: type[Method], **options: Any) -> None:
    """Its declaration is sound, and its settings survive being stored."""
    check_declaration(method)
    settings = _fresh(method, options).settings
    again = method(Settings(**json.loads(json.dumps(settings.stored())))).settings
    _require(again == settings, "Its stored settings do not make the same method again.")


def check_verdicts(method: type[Method], **options: Any) -> None:
    """Each article gets one verdict, which names only events that exist."""
    documents, stored = random_stream(0, late=0), StoredEvents()
    verdicts = list(_fresh(method, options).run(documents))
    numbers = sorted(verdict.member.number for verdict in verdicts)
    _require(numbers == [each.number for each in documents], "Give each article one verdict.")
    if not issubclass(method, OnlineMethod):
        # It may put an article with a seed that comes later.
        for seed in (verdict.member for verdict in verdicts if verdict.opens):
            stored.open(seed)
    for verdict in verdicts:
        _require(0 <= verdict.novelty <= 1, "A novelty must be from 0 to 1.")
        stored.add(verdict)


def check_renumbering(method: type[Method], **options: Any) -> None:
    """Only the order of articles' numbers and the equality of publishers matter."""
    documents, shift = random_stream(0), 2**40
    renamed = [
        replace(
            each,
            number=each.number + shift,
            publisher=None if each.publisher is None else 1000 - 7 * each.publisher,
        )
        for each in documents
    ]
    plain = Grouping(_fresh(method, options).run(documents)).final
    shifted = Grouping(_fresh(method, options).run(renamed)).final
    expected = {article + shift: event + shift for article, event in plain.items()}
    _require(shifted == expected, "Other numbers for articles and publishers changed the events.")


def check_time_order(method: type[Method], **options: Any) -> None:
    """Letting old days go changes no verdict."""
    documents = random_stream(1, late=0)
    forgetful = list(_fresh(method, options).run_in_time_order(documents))
    whole = list(_fresh(method, options).run(documents))
    _require(forgetful == whole, "`run_in_time_order` and `run` give different verdicts.")


def check_vectors(method: type[Method], **options: Any) -> None:
    """Pages read the stored vectors, so they must be made by `vectors.pack`."""
    instance, (first, *others) = _online(method, options), random_stream(0, late=0)
    for member in (instance.admit(first), *(verdict.member for verdict in instance.run(others))):
        try:
            unpack(member.vector)
        except Exception as error:
            raise AssertionError("Make a member's vector with `vectors.pack`.") from error


def check_restarts(method: type[Method], **options: Any) -> None:
    """Restarting, forgetting, pruning and corrections at random moments change no verdict."""
    for seed in RESTART_SEEDS:
        _replay_with_restarts(lambda: _online(method, options), seed)


def check_disorder_is_refused(method: type[Method], **options: Any) -> None:
    """It refuses to let days go for articles that are out of order."""
    try:
        list(_fresh(method, options).run_in_time_order(random_stream(1)))
    except ValueError as error:
        _require("time order" in str(error), f"It failed for another reason: {error}")
    else:
        raise AssertionError("`run_in_time_order` took articles that were out of order.")


def random_stream(
    seed: int, *, size: int = 150, days: int = 12, topics: int = 10, late: float = 0.2
) -> list[Document]:
    """Articles tell one part of a topic or all of it, so events form apart and grow together."""
    chance = random.Random(seed)
    starts = [chance.randrange(days * DAY) for _ in range(topics)]
    drafts = []
    for _ in range(size):
        topic = chance.randrange(topics)
        words = [100 * (topic + 1) + term for term in range(TOPIC_TERMS)]
        words = chance.choice([words[:12], words[12:], words[:12], words[12:], words])
        terms = chance.sample(words, chance.randrange(10)) + chance.sample(range(30), 3)
        time = starts[topic] + HOUR * int(chance.expovariate(chance.choice([1, 1 / 40])))
        delay = chance.randrange(days * DAY) if chance.random() < late else 0
        features = Features.of_counts({term: chance.choice([1, 1, 2, 3]) for term in terms})
        drafts.append((time + delay, time, chance.choice([None, *range(12)]), features))
    drafts.sort(key=lambda draft: draft[0])
    return [Document(3 * index + 1, *draft[1:]) for index, draft in enumerate(drafts)]


class StoredEvents:
    """The events as a database would keep them."""

    def __init__(self) -> None:
        self.events: dict[int, HeldEvent] = {}
        self.merges = 0

    def add(self, verdict: Verdict) -> None:
        member = verdict.member
        if verdict.opens:
            self.open(member)
        self.put([member], verdict.event)
        for change in verdict.changes:
            self._apply(change)

    def open(self, seed: Member) -> None:
        self.events.setdefault(seed.number, HeldEvent(seed.number, seed.time, []))

    def put(self, members: Iterable[Member], number: int) -> None:
        event = self._event(number)
        event.members = sorted([*event.members, *members], key=lambda member: member.number)

    def correct(self, chance: random.Random) -> list[HeldEvent]:
        """Move one article as a person might, and return the two changed events."""
        source, target = chance.sample(list(self.events.values()), 2)
        moved = source.members[chance.randrange(len(source.members))]
        self.put(self._take(source, moved.number), target.number)
        source.corrected = target.corrected = True
        if not source.members:
            del self.events[source.number]
        return chance.sample([source, target], 2)

    def prune(self, chance: random.Random) -> set[int]:
        """Delete one event with its articles, and return the days that lose something."""
        event = self.events.pop(chance.choice(list(self.events)))
        return {event.time // DAY, *(member.time // DAY for member in event.members)}

    def load(self, method: OnlineMethod, days: Collection[int], chance: random.Random) -> None:
        """Give the method those days' articles and events, in any order."""
        members = [member for event in self.events.values() for member in event.members]
        everything: list[Member | HeldEvent] = [*members, *self.events.values()]
        stored = [each for each in everything if each.time // DAY in days]
        for each in chance.sample(stored, len(stored)):
            if isinstance(each, HeldEvent):
                method.hold(each)
            else:
                method.count(each)

    def _apply(self, change: Merge | Move) -> None:
        source = self._event(change.source)
        _require(not source.corrected, "It took articles from an event that a person corrected.")
        if isinstance(change, Merge):
            self.merges += 1
            self.put(self.events.pop(change.source).members, change.target)
        else:
            self.put(self._take(source, change.article), change.target)
            _require(bool(source.members), "A Move emptied its event; use a Merge for that.")

    def _take(self, event: HeldEvent, article: int) -> Sequence[Member]:
        taken = [member for member in event.members if member.number == article]
        _require(bool(taken), f"The article {article} is not in the event {event.number}.")
        event.members = [member for member in event.members if member.number != article]
        return taken

    def _event(self, number: int) -> HeldEvent:
        _require(number in self.events, f"A verdict names the event {number}, which is not open.")
        return self.events[number]


def _replay_with_restarts(fresh: Callable[[], OnlineMethod], seed: int) -> None:
    chance, stored = random.Random(seed), StoredEvents()
    steady, restarted = fresh(), fresh()
    loaded: set[int] = set()
    for document in random_stream(seed):
        if chance.random() < 0.15:
            restarted, loaded = fresh(), set()
        for day in [day for day in loaded if chance.random() < 0.05]:
            restarted.forget(day)
            loaded.remove(day)
        wanted = {*steady.days_around(document.time // DAY), chance.randrange(-5, 40)}
        stored.load(restarted, wanted - loaded, chance)
        loaded |= wanted

        verdict, again = steady.decide(document), restarted.decide(document)
        _require(again == verdict, "A restart changed a verdict.", verdict, again)
        stored.add(verdict)
        if len(stored.events) > 5 and chance.random() < 0.05:
            for event in stored.correct(chance):
                steady.hold(event)
                if event.time // DAY in loaded:
                    restarted.hold(event)
        if len(stored.events) > 5 and chance.random() < 0.03:
            for day in loaded & (days := stored.prune(chance)):
                restarted.forget(day)
            loaded -= days
            stored.load(steady := fresh(), EVERY_DAY, chance)


def _fresh(method: type[Method], options: dict[str, Any]) -> Method:
    short = {
        option.name: int(days) if isinstance(option, Number) and option.whole else days
        for option in method.options
        if (days := SHORT_WINDOWS.get(option.name))
    }
    return method(Settings(method.name, **short | options))


def _online(method: type[Method], options: dict[str, Any]) -> OnlineMethod:
    instance = _fresh(method, options)
    if not isinstance(instance, OnlineMethod):
        raise TypeError(f"{method.name} is not an OnlineMethod.")
    return instance


def _require(holds: bool, rule: str, *evidence: object) -> None:
    """An `assert` would be skipped under `python -O`."""
    if not holds:
        raise AssertionError("\n".join([rule, *map(repr, evidence)]))
