"""The describe stage: follows the log, and describes each changed event and story again.

A step is one transaction under the stream's lock, so a killed one loses nothing. The newest events
go first, so that today's page is the first to fill after an upgrade or a reset.
"""

import logging
import math
import time
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import partial
from typing import TypeVar

from events.models import Decision, DescriptionCursor, Stream
from events.pipeline.traffic import NO_TRAFFIC, Traffic, step_streams
from events.selectors.undescribed import ArticleReader
from events.store import descriptions
from events.store.bulk import chunks
from events.store.descriptions import Kind
from events.store.locks import deciding, let_writers_in
from newsfold.stories.descriptions import LEARNED_FROM, describe_event, learn_glossaries
from newsfold.stories.short_names import EventOnDay, describe_story

EVENTS_A_STEP, STORIES_A_STEP = 1000, 200
# A step that is cut short has then read little in vain.
EVENTS_A_READ, STORIES_A_READ = 100, 20
# Glossaries are learned again after LEARNED_FROM more articles. A stream with fewer than that
# learns whenever it has grown by this factor, and is then described afresh.
GROWTH = 1.5
REQUEST_SECONDS = 2

Given = TypeVar("Given")
Described = TypeVar("Described")

logger = logging.getLogger(__name__)


def describe_streams(
    seconds_allowed: float, traffic: Traffic = NO_TRAFFIC, put_off: Collection[int] = ()
) -> bool:
    """Returns whether time ran out first."""
    streams = Stream.objects.exclude(pk__in=put_off)
    return step_streams(
        streams, partial(step, traffic=traffic), "described", seconds_allowed, traffic
    )


def describe_all(stream_id: int, seconds_allowed: float = math.inf) -> None:
    """Describe what is stale now. What arrives meanwhile may be left to the background."""
    deadline = time.monotonic() + seconds_allowed
    while step(Stream.objects.get(pk=stream_id)) and time.monotonic() < deadline:
        let_writers_in()


def describe_briefly(stream_id: int) -> None:
    """For a request that has changed many events: the newest now, the rest in the background."""
    describe_all(stream_id, REQUEST_SECONDS)


def describe_correction(correction: Decision) -> None:
    """Describe what a correction touched, however much else is stale."""
    events = {correction.event_id, correction.source_id} - {None}
    with _describing(correction.stream_id) as (stream, _):
        reader = ArticleReader(stream)
        _describe_events(stream, reader, [pk for pk in events if pk])
        stories = {correction.story_id, correction.source_story_id}
        stories.update(stream.events.filter(pk__in=events).values_list("story", flat=True))
        stories.update(descriptions.newest_marked(stream, Kind.STORY, STORIES_A_STEP // 10))
        _describe_stories(stream, reader, [pk for pk in stories if pk])


def step(stream: Stream, traffic: Traffic = NO_TRAFFIC) -> bool:
    """Describe one batch, or less if traffic waits. Returns whether more may be stale."""
    if not descriptions.is_behind(stream):
        return False
    with _describing(stream.pk) as (locked, cursor):
        if locked.last_number < min(GROWTH * cursor.learned_at, cursor.learned_at + LEARNED_FROM):
            return _describe_marked(locked, traffic)
    _learn(locked, cursor.learned_at, traffic)
    with _describing(stream.pk) as (locked, _):
        return _describe_marked(locked, traffic)


@contextmanager
def _describing(stream_id: int) -> Iterator[tuple[Stream, DescriptionCursor]]:
    with deciding(stream_id) as stream:
        cursor, _ = DescriptionCursor.objects.get_or_create(stream=stream)
        descriptions.follow_log(stream, cursor)
        cursor.revision += 1
        cursor.save()
        yield stream, cursor


def _learn(stream: Stream, learned_at: int, traffic: Traffic) -> None:
    """The learning itself is done without the lock."""
    articles = ArticleReader(stream).latest(LEARNED_FROM)
    glossaries = learn_glossaries(articles, traffic.passing_between)
    with deciding(stream.pk):
        descriptions.save_glossaries(stream, glossaries)
        DescriptionCursor.objects.filter(stream=stream).update(learned_at=stream.last_number)
        if learned_at < LEARNED_FROM:
            descriptions.mark_everything(stream)


def _describe_marked(stream: Stream, traffic: Traffic) -> bool:
    """A story is described from its events' descriptions, so those come first."""
    reader = ArticleReader(stream)
    events = descriptions.newest_marked(stream, Kind.EVENT, EVENTS_A_STEP)
    done = _describe_events(stream, reader, events, traffic)
    if done < len(events) or done == EVENTS_A_STEP:
        return True
    stories = descriptions.newest_marked(stream, Kind.STORY, STORIES_A_STEP)
    _describe_stories(stream, reader, stories, traffic)
    return descriptions.is_behind(stream)


def _describe_events(
    stream: Stream, reader: ArticleReader, event_ids: list[int], traffic: Traffic = NO_TRAFFIC
) -> int:
    """Returns how many it got to."""
    events = _read(reader.events, event_ids, EVENTS_A_READ)
    if described := _each(describe_event, events, stream, traffic):
        descriptions.save_events(stream, described)
    return len(described)


def _describe_stories(
    stream: Stream, reader: ArticleReader, story_ids: list[int], traffic: Traffic = NO_TRAFFIC
) -> None:
    def developments(ids: list[int]) -> dict[int, list[EventOnDay]]:
        return reader.stories(descriptions.with_several_events(ids))

    stories = _read(developments, story_ids, STORIES_A_READ)
    if described := _each(describe_story, stories, stream, traffic):
        descriptions.save_stories(stream, described)


def _read(
    read: Callable[[list[int]], Mapping[int, Sequence[Given]]], ids: list[int], size: int
) -> Iterator[tuple[int, Sequence[Given]]]:
    for some in chunks(ids, size):
        found = read(some)
        yield from ((pk, found.get(pk, ())) for pk in some)


def _each(
    describe: Callable[[Sequence[Given], str], Iterator[Described]],
    given: Iterable[tuple[int, Sequence[Given]]],
    stream: Stream,
    traffic: Traffic,
) -> dict[int, list[Described]]:
    """One that fails is left undescribed, and does not hold up the rest."""
    described: dict[int, list[Described]] = {}
    language = stream.settings.language
    for pk, parts in given:
        try:
            described[pk] = list(describe(parts, language)) if parts else []
        except Exception:
            described[pk] = []
            logger.exception("%s failed for %d in the stream %s", describe.__name__, pk, stream)
        if traffic.is_waiting():
            break
    return described
