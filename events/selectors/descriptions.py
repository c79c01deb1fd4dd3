"""Reads the stored descriptions. Any number of events or stories take the same few queries."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, field
from datetime import date, datetime
from functools import cached_property
from typing import Any, NamedTuple

from django.db.models import F, Min, OuterRef, Q, QuerySet
from django.db.models.functions import Coalesce, Left
from django.db.models.lookups import Exact

from events.models import (
    Article,
    DescriptionCursor,
    Event,
    EventDescription,
    Membership,
    Story,
    StoryDescription,
    Stream,
)
from events.store.bulk import among
from newsfold.stories.wording import OPENING_CHARACTERS, headline_of, lead_of
from newsfold.text.language import canonical
from newsfold.text.names import Name


class CitedArticle(NamedTuple):
    """An article that lends its headline or lead to an event, or is its earliest report."""

    id: int
    time: datetime
    publisher: int | None
    name: str | None  # This is its publisher's.
    url: str
    title: str
    opening: str
    language: str
    is_muted: bool


@dataclass(eq=False)
class DescribedEvent:
    id: int
    title: str  # This is blank unless a person gave one.
    speaker: CitedArticle  # It lends the headline.
    lead_speaker: CitedArticle
    language: str  # This is the headline's.
    names_language: str = ""  # Names and key words are in the event's main language.
    topic: str = ""
    names: list[Name] = field(default_factory=list)
    key_words: list[str] = field(default_factory=list)
    earliest: list[CitedArticle] = field(default_factory=list)  # Several have tied.

    @cached_property
    def headline(self) -> str:
        return self.title or headline_of(self.speaker.title, self.speaker.opening)

    @cached_property
    def lead(self) -> str:
        return lead_of(self.lead_speaker.title, self.lead_speaker.opening)


class DescribedStory(NamedTuple):
    id: int
    name: str  # A person's title or its own short name. Blank for most stories of one event.
    language: str
    topic: str
    names: list[Name]
    names_language: str = ""


def described_events(
    event_ids: Collection[int], day: date | None = None, language: str = ""
) -> dict[int, DescribedEvent]:
    """Events as they were known at the end of `day`, or are now. An empty one is left out.

    The headline is in `language` if the event has an article in it that may speak for it.
    """
    events = Event.objects.filter(pk__in=among(event_ids), merged_into=None)
    titles = dict(events.values_list("pk", "title"))
    stored = EventDescription.objects.filter(event__in=among(titles))
    rows = _as_of(stored.defer("own_publishers", "copies"), "event_id", day)
    speakers = {event: in_language(row.speakers, language) for event, row in rows.items()}
    cited = cited_articles(
        [pk for _, *pair in speakers.values() for pk in pair]
        + [pk for row in rows.values() for pk in row.earliest]
    )
    described = {
        event: _described(row, titles[event], speakers[event], cited)
        for event, row in rows.items()
        if speakers[event][1] in cited
    }
    for event, seed in _seeds(titles.keys() - described.keys()).items():
        described[event] = DescribedEvent(event, titles[event], seed, seed, seed.language)
    return described


def described_stories(
    story_ids: Collection[int], day: date | None = None, language: str = ""
) -> dict[int, DescribedStory]:
    """Stories as they were known at the end of `day`, or are now."""
    titles = dict(Story.objects.filter(pk__in=among(story_ids)).values_list("pk", "title"))
    rows = _as_of(StoryDescription.objects.filter(story__in=among(titles)), "story_id", day, False)
    lone = EventDescription.objects.filter(event__story__in=among(titles.keys() - rows.keys()))
    rows |= _as_of(lone.annotate(story_id=F("event__story")), "story_id", day)
    return {pk: _story(pk, title, rows.get(pk), language) for pk, title in titles.items()}


def events_on_topic(stream: Stream, topic: str) -> QuerySet[Any]:
    """Event ids, for use as a subquery."""
    rows = EventDescription.objects.filter(stream=stream, topic=topic, is_latest=True)
    return rows.values("event")


def copies_in(event_ids: Collection[int]) -> dict[int, int]:
    """Maps each article that repeats another publisher's to the article that it repeats."""
    rows = EventDescription.objects.filter(event__in=among(event_ids))
    return dict(pair for pairs in rows.values_list("copies", flat=True) for pair in pairs)


def description_revision(stream: Stream) -> int:
    """It rises whenever one of the stream's descriptions is written."""
    cursor = DescriptionCursor.objects.filter(stream=stream)
    return cursor.values_list("revision", flat=True).first() or 0


def _as_of(
    rows: QuerySet[Any], owner: str, day: date | None, or_first: bool = True
) -> dict[int, Any]:
    """Each owner's last row up to `day`. With `or_first`, one that began later gives its first."""
    if day is None:
        return {getattr(row, owner): row for row in rows.filter(is_latest=True)}
    # A long story has a row for each of its days, of which only one is wanted.
    key = "story" if rows.model is StoryDescription else "event"
    days = rows.model.objects.filter(**{key: OuterRef(key)}).values("day")
    last, first = days.filter(day__lte=day).order_by("-day")[:1], days.order_by("day")[:1]
    found: dict[int, Any] = {}
    for row in rows.filter(Exact(Coalesce(last, first), F("day"))).order_by("day"):
        if row.day <= day or (or_first and getattr(row, owner) not in found):
            found[getattr(row, owner)] = row
    return found


def in_language(choices: Sequence[Sequence[Any]], language: str) -> Sequence[Any]:
    """Each choice begins with its language. For want of the one asked for, the first is taken."""
    wanted = canonical(language) if language else ""
    return next((choice for choice in choices if canonical(choice[0]) == wanted), choices[0])


def _described(
    row: EventDescription, title: str, speakers: Sequence[Any], cited: dict[int, CitedArticle]
) -> DescribedEvent:
    language, speaker, lead_speaker = speakers
    return DescribedEvent(
        id=row.event_id,
        title=title,
        speaker=cited[speaker],
        lead_speaker=cited.get(lead_speaker, cited[speaker]),
        language=language,
        names_language=row.speakers[0][0],
        topic=row.topic,
        names=_names(row.names),
        key_words=row.key_words,
        earliest=[cited[pk] for pk in row.earliest if pk in cited and not cited[pk].is_muted],
    )


def _story(pk: int, title: str, row: Any, language: str) -> DescribedStory:
    if row is None:
        return DescribedStory(pk, title, "", "", [])
    short_names = getattr(row, "short_names", None) or [("", "")]
    own_language, name = in_language(short_names, language)
    main_language = getattr(row, "speakers", short_names)[0][0]
    if title:
        name, own_language = title, ""
    return DescribedStory(pk, name, own_language, row.topic, _names(row.names), main_language)


def _names(pairs: Iterable[Sequence[str]]) -> list[Name]:
    return list(map(Name._make, pairs))


def cited_articles(article_ids: Iterable[int]) -> dict[int, CitedArticle]:
    opening = Left("text", OPENING_CHARACTERS)
    rows = Article.objects.filter(pk__in=among(set(article_ids))).values_list(
        "pk", "time", "publisher", "publisher__name", "url", "title", opening, "language", "muted"
    )
    return {row[0]: CitedArticle._make(row) for row in rows}


def _seeds(event_ids: Collection[int]) -> dict[int, CitedArticle]:
    """The first article that each event still has, which is its seed unless that has left."""
    if not event_ids:
        return {}
    rows = (
        Membership.objects.filter(event__in=among(event_ids))
        .values_list("event")
        .annotate(audible=Min("pk", filter=Q(article__muted=False)), first=Min("pk"))
    )
    seeds = {event: audible or first for event, audible, first in rows}
    cited = cited_articles(seeds.values())
    return {event: cited[pk] for event, pk in seeds.items() if pk in cited}
