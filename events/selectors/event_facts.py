"""What ranking and filtering need to know of many events: their stories, topics and copies."""

import json
from dataclasses import dataclass
from datetime import date
from itertools import chain
from operator import itemgetter
from typing import Any, NamedTuple

import numpy as np
from django.db.models import QuerySet
from django.db.models.functions import Coalesce

from events.models import Event, EventDescription, Stream
from events.models.descriptions import WITH_COPIES
from events.selectors.article_table import ArticleTable
from events.selectors.columns import (
    Among,
    Column,
    Listed,
    Mask,
    as_text,
    is_among,
    look_up,
    read_columns,
    read_groups,
)
from newsfold.text.names import Name


class StoredCopy(NamedTuple):
    event: int
    article: int
    original: int


@dataclass(frozen=True)
class EventFacts:
    """Of some events, each of which may not be described yet."""

    events: Column  # These are in rising order.
    topics: Column  # These are places in `topic_keys`, whose first is blank.
    topic_keys: list[str]
    copies: list[StoredCopy]

    @classmethod
    def of(cls, events: Column, descriptions: QuerySet[EventDescription]) -> "EventFacts":
        """Each event has the topic of its last description, and the copies in all of them.

        `events` are distinct and in rising order. The descriptions may include others'.
        """
        groups = sorted(read_groups(descriptions, "event", "day", "topic"), key=itemgetter(0))
        topics, keys = np.zeros_like(events), {"": 0}
        for (_, topic), some in groups:
            topics[_places(events, some)] = keys.setdefault(topic, len(keys))
        copied = _parsed(descriptions.filter(WITH_COPIES), "copies")
        copies = [StoredCopy(event, *pair) for event, pairs in copied for pair in pairs]
        return cls(events, topics, list(keys), copies)

    def topic_of(self, event: int) -> str:
        return self.topic_keys[self.topics[np.searchsorted(self.events, event)]]

    def are_copies(self, table: ArticleTable) -> Mask:
        """A description that is out of date has no say on an article that has left its event."""
        events, articles, _ = np.array(self.copies, np.int64).reshape(-1, 3).T
        rows = np.flatnonzero(is_among(table.ids, articles))
        named = set(zip(events.tolist(), articles.tolist(), strict=True))
        held = zip(table.events[rows].tolist(), table.ids[rows].tolist(), strict=True)
        found = np.zeros(len(table), bool)
        found[rows] = [pair in named for pair in held]
        return found


class LatestFacts(NamedTuple):
    """What the descriptions of some events say now."""

    by_topic: dict[str, Column]  # These are events.
    earliest: dict[int, list[int]]  # These are each event's articles.
    copies: dict[int, int]  # This maps an article to the one that it repeats.

    @classmethod
    def of(cls, events: Column) -> "LatestFacts":
        """In one query, since finding the rows is most of the work."""
        groups = (
            descriptions_of(events)
            .values_list("is_latest", "topic")
            .annotate(
                ids=Listed("event"),
                firsts=Listed("earliest"),
                pairs=Listed("copies", filter=WITH_COPIES),
            )
        )
        facts = cls({}, {}, {})
        for is_latest, topic, *listed in groups:
            ids, earliest, copies = (json.loads(f"[{text or ''}]") for text in listed)
            facts.copies.update(chain.from_iterable(copies))
            if is_latest:
                facts.by_topic[topic] = np.array(ids)
                facts.earliest.update(zip(ids, earliest, strict=True))
        return facts


def descriptions_on(stream: Stream, first: date, last: date) -> QuerySet[EventDescription]:
    return EventDescription.objects.filter(stream=stream, day__range=(first, last))


def descriptions_of(events: Column) -> QuerySet[EventDescription]:
    return EventDescription.objects.filter(Among("event", events))


def stories_of(events: Column, likely: QuerySet[Event] | None = None) -> Column:
    """Each event's story, or 0 if it was merged a moment ago.

    `likely` should hold most of them and few others: a stretch of an index, which is read several
    times sooner than as many rows by their ids.
    """
    stories = np.zeros_like(events) if likely is None else _stories(likely, events)
    others = events[stories == 0]
    stories[stories == 0] = _stories(Event.objects.filter(Among("pk", others)), others)
    return stories


def names_on(events: Column, first: date, last: date) -> dict[int, list[Name]]:
    """The main names of each event's last description from these days."""
    rows = descriptions_of(events).filter(day__range=(first, last)).order_by("day")
    return {event: list(map(Name._make, names)) for event, names in _parsed(rows, "names")}


def _stories(rows: QuerySet[Event], events: Column) -> Column:
    found = read_columns(rows, events="pk", stories=Coalesce("story", 0))
    return look_up(found["events"], found["stories"], events)


def _parsed(descriptions: QuerySet[EventDescription], field: str) -> list[tuple[int, Any]]:
    rows = descriptions.values_list("event", as_text(field))
    return json.loads(f"[{','.join(f'[{event},{text}]' for event, text in rows)}]")


def _places(ordered: Column, wanted: Column) -> Column:
    """Where those of the wanted values stand that are there at all."""
    places = np.searchsorted(ordered, wanted)
    inside = places < len(ordered)
    return places[inside][ordered[places[inside]] == wanted[inside]]
