"""Writes a batch of a method's verdicts: events, seeds, memberships and the log."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from datetime import datetime
from typing import Any, NamedTuple

from django.db.models import Q

from events.models import Decision, Event, Membership, Seed, Stream
from events.store import log
from events.store.addresses import Redirect, follow_articles, retire
from events.store.bulk import among, insert_rows, reserve_ids, update_rows
from events.store.log import LogLine, retirement
from events.store.reports import Placement, elect_reports, save_placements, stored_placements
from newsfold.clustering.types import Merge, Move, Verdict


class Arrival(NamedTuple):
    """An article on its way to an event."""

    id: int
    time: datetime
    publisher: int | None
    language: str
    title: str
    text: str


ARRIVAL_FIELDS = ("pk", "time", "publisher", "language", "title", "text", "first_version")


def arrival_from(row: Sequence[Any]) -> Arrival:
    """Reads a row of ARRIVAL_FIELDS. An article is clustered as it first came, before any edit."""
    pk, time, publisher, language, title, text, first_version = row
    return Arrival(pk, time, publisher, language, *(first_version or (title, text)))


class StoredEvent(NamedTuple):
    id: int
    time: datetime


def record(
    stream: Stream, decided: Sequence[tuple[Arrival, Verdict]], stories: Mapping[int, int]
) -> dict[int, int]:
    """The caller holds the stream's lock, and has numbered the articles from its counter.

    `stories` has the id of each new event's story, and the result that event's own id, by number.
    """
    verdicts = [verdict for _, verdict in decided]
    events = _stored_events(stream, verdicts)
    stored = _placements_at_stake(decided, events)
    opened = _open_events(stream, [pair for pair in decided if pair[1].opens], stories)
    events |= opened

    batch = _Batch(events, stored)
    arrived = [batch.apply(arrival, verdict) for arrival, verdict in decided]
    elect_reports([*stored, *arrived])
    save_placements(stored)
    insert_memberships(stream, zip(arrived, verdicts, strict=True), events)
    retire(batch.redirects)
    note_moves(batch.move_scores)
    follow_articles(batch.move_scores)
    log.append_lines(stream, batch.lines)
    return {number: event.id for number, event in opened.items()}


def note_moves(scores: Mapping[int, float]) -> None:
    """Record the score with which the method moved each of these articles, by id."""
    update_rows(Membership, [{"pk": pk, "move_score": score} for pk, score in scores.items()])


def insert_memberships(
    stream: Stream, placed: Iterable[tuple[Placement, Verdict]], events: dict[int, StoredEvent]
) -> None:
    rows = [
        {
            "stream": stream.pk,
            "article": placement.article,
            "number": placement.number,
            "event": placement.event,
            "publisher": placement.publisher,
            "time": placement.time,
            "is_report": placement.is_report,
            "first_story": verdict.first_story,
            "novelty": verdict.novelty,
            "score": verdict.score,
            "runner_up": events[verdict.runner_up].id if verdict.runner_up in events else None,
            "runner_up_score": verdict.runner_up_score,
            "shared": Membership.pack_shared(verdict.shared),
            "vector": verdict.member.vector,
        }
        for placement, verdict in placed
    ]
    insert_rows(Membership, rows)


class _Batch:
    """Plays the verdicts in memory, so that each row is written once, in its final state."""

    def __init__(self, events: dict[int, StoredEvent], stored: list[Placement]) -> None:
        self.lines: list[LogLine] = []
        self.redirects: dict[int, Redirect] = {}
        self.move_scores: dict[int, float] = {}
        self._events = events
        self._placements: defaultdict[int, dict[int, Placement]] = defaultdict(dict)
        for placement in stored:
            self._put(placement, placement.event)

    def apply(self, arrival: Arrival, verdict: Verdict) -> Placement:
        event = self._events[verdict.event].id
        placement = Placement(
            arrival.id, verdict.member.number, event, arrival.publisher, arrival.time
        )
        self._put(placement, event)
        kind = Decision.Kind.OPEN if verdict.opens else Decision.Kind.JOIN
        self.lines.append(LogLine(kind.value, arrival.id, event, None, verdict.score))
        for change in verdict.changes:
            self.lines.append(
                self._merge(change) if isinstance(change, Merge) else self._move(change)
            )
        return placement

    def _merge(self, merge: Merge) -> LogLine:
        source, target = self._events[merge.source], self._events[merge.target].id
        absorbed = self._placements.pop(source.id).values()
        for placement in absorbed:
            self._put(placement, target)
        self.redirects[source.id] = Redirect(target, [each.article for each in absorbed])
        detail = retirement(merge.source, source.time)
        return LogLine(Decision.Kind.MERGE.value, None, target, source.id, merge.score, detail)

    def _move(self, move: Move) -> LogLine:
        source, target = self._events[move.source].id, self._events[move.target].id
        placement = self._placements[source].pop(move.article)
        self._put(placement, target)
        self.move_scores[placement.article] = move.score
        return LogLine(Decision.Kind.MOVE.value, placement.article, target, source, move.score)

    def _put(self, placement: Placement, event: int) -> None:
        placement.event = event
        self._placements[event][placement.number] = placement


def _stored_events(stream: Stream, verdicts: list[Verdict]) -> dict[int, StoredEvent]:
    numbers = {number for v in verdicts for number in (v.event, v.runner_up)}
    numbers |= _changed_events(verdicts)
    first_new = verdicts[0].member.number
    old = among(number for number in numbers if number is not None and number < first_new)
    rows = stream.events.filter(number__in=old).values_list("number", "pk", "time")
    return {number: StoredEvent(pk, time) for number, pk, time in rows if number is not None}


def _changed_events(verdicts: list[Verdict]) -> set[int]:
    return {n for v in verdicts for change in v.changes for n in (change.source, change.target)}


def _placements_at_stake(
    decided: Sequence[tuple[Arrival, Verdict]], events: dict[int, StoredEvent]
) -> list[Placement]:
    """All articles of the events that change, and the reports that an arrival may replace."""
    changed = _changed_events([verdict for _, verdict in decided]) & events.keys()
    joined = {verdict.event for _, verdict in decided} & events.keys()
    publishers = {arrival.publisher for arrival, _ in decided} - {None}
    events_joined = among(events[number].id for number in joined)
    rivals = Q(event__in=events_joined, is_report=True, publisher__in=among(publishers))
    return stored_placements(Q(event__in=among(events[number].id for number in changed)) | rivals)


def _open_events(
    stream: Stream, openers: list[tuple[Arrival, Verdict]], stories: Mapping[int, int]
) -> dict[int, StoredEvent]:
    opened = list(zip(reserve_ids(Event, len(openers)), openers, strict=True))
    events = [
        {
            "id": pk,
            "stream": stream.pk,
            "number": verdict.event,
            "time": arrival.time,
            "story": stories.get(verdict.event),
        }
        for pk, (arrival, verdict) in opened
    ]
    insert_rows(Event, events)
    seeds = [
        {"event": pk, "article": arrival.id, "figures": verdict.figures}
        for pk, (arrival, verdict) in opened
        if not verdict.ragbag
    ]
    insert_rows(Seed, seeds)
    return {verdict.event: StoredEvent(pk, arrival.time) for pk, (arrival, verdict) in opened}
