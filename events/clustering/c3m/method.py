"""Decides each article: it joins the event that covers it best, or seeds a new one."""

import math
from collections import Counter, defaultdict
from dataclasses import dataclass, field, replace

from events.clustering.base import OnlineMethod
from events.clustering.settings import Settings
from events.clustering.types import DAY, Document, HeldEvent, Member, Verdict
from events.clustering.vectors import SCALE, freeze, pack, unpack
from events.text.analysis import Analyser


@dataclass(slots=True, eq=False)
class Event:
    number: int
    time: int
    times: list[int] = field(default_factory=list)
    publishers: set[int | None] = field(default_factory=set)
    sums: Counter[int] = field(default_factory=Counter)


class C3M(OnlineMethod):
    name = "c3m"
    summary = "Online C³M that seeds an event when no live event covers the article"

    def __init__(self, settings: Settings) -> None:
        super().__init__(settings)
        self._days: defaultdict[int, Counter[int]] = defaultdict(Counter)
        self._sizes: Counter[int] = Counter()
        self._events: dict[int, Event] = {}
        self._index: defaultdict[int, set[Event]] = defaultdict(set)

    @classmethod
    def resolve(cls, settings: Settings) -> Settings:
        return replace(
            settings,
            representation=settings.representation or "stem",
            publisher_rule=settings.publisher_rule or "follow-ups",
            weighting=settings.weighting or "weighted",
            window_days=settings.window_days or 7,
            threshold=0.26 if settings.threshold is None else settings.threshold,
        )

    def analyser(self) -> Analyser:
        language, representation = self.settings.language, self.settings.representation or ""
        return Analyser(language, representation, title_weight=2, word_limit=300, compounds=False)

    @property
    def reach_days(self) -> int:
        return math.ceil(self.settings.window_days or 0)

    def decide(self, document: Document) -> Verdict:
        member = self.admit(document)
        terms, _, weights, _ = unpack(member.vector)
        vector = dict(zip(terms, weights, strict=True))
        heaviest = sorted(vector, key=vector.__getitem__, reverse=True)[:10]
        candidates = set().union(*(self._index.get(term, ()) for term in heaviest))
        scores = [(self._score(member, vector, event), -event.number) for event in candidates]
        ranked = [(score, -number) for score, number in sorted(scores, reverse=True) if score > 0]
        best = ranked[0][0] if ranked else 0.0
        verdict = Verdict(member, member.number, True, 1 - min(best, 1), best)
        if ranked and best >= (self.settings.threshold or 0):
            verdict.event, verdict.first_story = ranked.pop(0)[1], False
            sums = self._events[verdict.event].sums
            shared = [term for term in terms if term in sums]
            verdict.shared = sorted(shared, key=lambda term: -vector[term] * sums[term])[:5]
        else:
            self._events[member.number] = Event(member.number, member.time)
        if ranked:
            verdict.runner_up_score, verdict.runner_up = ranked[0]
        self._add(self._events[verdict.event], member)
        return verdict

    def admit(self, document: Document) -> Member:
        counts, day = document.bag.counts, document.time // DAY
        self._days[day].update(counts.keys())
        self._sizes[day] += 1
        near = range(day - self.reach_days, day + self.reach_days + 1)
        buckets = [self._days[each] for each in near if each in self._days]
        smoothing = 5 + 0.01 * sum(self._sizes[each] for each in near)
        binary = self.settings.weighting == "binary"
        weights = [
            (1 if binary else 1 + math.log(count))
            / math.sqrt(sum([bucket.get(term, 0) for bucket in buckets]) + smoothing)
            for term, count in counts.items()
        ]
        vector = pack(counts, counts.values(), freeze(weights))
        return Member(document.number, document.time, document.publisher, vector)

    def count(self, member: Member) -> None:
        self._days[member.time // DAY].update(unpack(member.vector).terms)
        self._sizes[member.time // DAY] += 1

    def hold(self, event: HeldEvent) -> None:
        self._drop(event.number)
        if event.members:
            self._events[event.number] = Event(event.number, event.time)
        for member in event.members:
            self._add(self._events[event.number], member)

    def forget(self, day: int) -> None:
        self._days.pop(day, None)
        self._sizes.pop(day, None)
        for event in [event for event in self._events.values() if event.time // DAY == day]:
            self._drop(event.number)

    def _score(self, member: Member, vector: dict[int, int], event: Event) -> float:
        if abs(member.time - event.time) > (self.settings.window_days or 0) * DAY * 5 / 7:
            return 0.0
        sums = event.sums
        cover = sum([vector[term] * sums[term] for term in vector.keys() & sums.keys()]) / SCALE**2
        gap = min([abs(member.time - time) for time in event.times]) / DAY
        score = cover / len(event.times) ** 0.8 * math.exp(-gap / 5)
        if member.publisher is not None and member.publisher in event.publishers:
            score *= {"strict": 0, "follow-ups": 0.9}.get(self.settings.publisher_rule or "", 1)
        return score

    def _add(self, event: Event, member: Member) -> None:
        terms, _, weights, _ = unpack(member.vector)
        event.times.append(member.time)
        event.publishers.add(member.publisher)
        for term, weight in zip(terms, weights, strict=True):
            event.sums[term] += weight
            self._index[term].add(event)

    def _drop(self, number: int) -> None:
        if event := self._events.pop(number, None):
            for term in event.sums:
                self._index[term].discard(event)
                if not self._index[term]:
                    del self._index[term]
