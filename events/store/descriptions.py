"""Writes descriptions, and keeps track of which are stale."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from typing import Any

from django.db.models import Count, QuerySet

from events.models import (
    Decision,
    DescriptionCursor,
    Event,
    EventDescription,
    Membership,
    StaleMark,
    StoredGlossary,
    Story,
    StoryDescription,
    Stream,
)
from events.models.decisions import WHOLE_RESETS
from events.store.bulk import among, chunks, delete_rows, insert_rows
from newsfold.stories.descriptions import REVISION, Description
from newsfold.stories.short_names import StoryDay
from newsfold.text.glossary import Glossary

Kind = StaleMark.Kind
LINES_A_STEP = 20_000


def mark_articles(stream_id: int, article_ids: Iterable[int]) -> None:
    """Call in the transaction that edits or mutes them. It needs no lock."""
    marks = [{"stream": stream_id, "kind": Kind.ARTICLE.value, "target": pk} for pk in article_ids]
    insert_rows(StaleMark, marks)


def version_of(stream: Stream) -> str:
    return f"{REVISION} {stream.timezone} {stream.language}"


def is_behind(stream: Stream) -> bool:
    """Whether any of the stream's descriptions is missing or stale."""
    current = DescriptionCursor.objects.filter(
        stream=stream, position=stream.last_decision, version=version_of(stream)
    )
    return bool(stream.last_decision) and (not current.exists() or stream.stale_marks.exists())


# The callers of all that follow hold the stream's lock.


def follow_log(stream: Stream, cursor: DescriptionCursor) -> None:
    """Mark the events and stories that the next lines of the log, or edited articles, concern."""
    last = min(stream.last_decision, cursor.position + LINES_A_STEP)
    lines = stream.decisions.filter(number__gt=cursor.position, number__lte=last)
    if cursor.version != version_of(stream) or lines.filter(WHOLE_RESETS).exists():
        mark_everything(stream)
        cursor.version, cursor.learned_at, last = version_of(stream), 0, stream.last_decision
    else:
        _mark_lines(stream, lines)
    _pass_on_article_marks(stream)
    cursor.position = last


def mark(stream: Stream, kind: Kind, ids: Iterable[int | None]) -> None:
    for some in chunks({pk for pk in ids if pk}):
        marked = set(_marks(stream, kind, some).values_list("target", flat=True))
        new = [pk for pk in some if pk not in marked]
        insert_rows(
            StaleMark, [{"stream": stream.pk, "kind": kind.value, "target": n} for n in new]
        )


def mark_unread(stream: Stream, lines: QuerySet[Decision]) -> None:
    """For lines about to be deleted, which the cursor may not have reached."""
    if cursor := DescriptionCursor.objects.filter(stream=stream).first():
        _mark_lines(stream, lines.filter(number__gt=cursor.position))


def mark_everything(stream: Stream) -> None:
    """A story that still has events is marked when they are described."""
    mark(stream, Kind.EVENT, stream.events.values_list("pk", flat=True))
    described = StoryDescription.objects.filter(stream=stream)
    mark(stream, Kind.STORY, described.values_list("story", flat=True))


def newest_marked(stream: Stream, kind: Kind, count: int) -> list[int]:
    marks = stream.stale_marks.filter(kind=kind).order_by("-target")
    return list(marks.values_list("target", flat=True)[:count])


def save_events(stream: Stream, described: Mapping[int, Sequence[Description]]) -> None:
    """Replace these events' descriptions, which makes their stories' stale."""
    _replace(stream, EventDescription, Kind.EVENT, described)
    stories = set(Event.objects.filter(pk__in=among(described)).values_list("story", flat=True))
    # When a story's only two events merge, no line of the log names the story.
    named = StoryDescription.objects.filter(story__in=among(stories), is_latest=True)
    mark(
        stream, Kind.STORY, [*with_several_events(stories), *named.values_list("story", flat=True)]
    )


def save_stories(stream: Stream, described: Mapping[int, Sequence[StoryDay]]) -> None:
    _replace(stream, StoryDescription, Kind.STORY, described)


def with_several_events(story_ids: Collection[Any]) -> list[int]:
    stories = Story.objects.filter(pk__in=among(story_ids)).annotate(size=Count("events"))
    return list(stories.filter(size__gt=1).values_list("pk", flat=True))


def save_glossaries(stream: Stream, glossaries: Mapping[str, Glossary]) -> None:
    delete_rows(stream.glossaries.all())
    rows = [
        {"stream": stream.pk, "language": language, "contents": glossary.as_json()}
        for language, glossary in glossaries.items()
    ]
    insert_rows(StoredGlossary, rows)


def _replace(
    stream: Stream, model: Any, kind: Kind, described: Mapping[int, Sequence[Any]]
) -> None:
    delete_rows(model.objects.filter(**{f"{kind.value}__in": among(described)}))
    rows = [
        {"stream": stream.pk, kind.value: pk, "is_latest": each is days[-1], **each._asdict()}
        for pk, days in described.items()
        for each in days
    ]
    insert_rows(model, rows)
    delete_rows(_marks(stream, kind, described))


def _mark_lines(stream: Stream, lines: QuerySet[Decision]) -> None:
    rows = list(lines.values_list("event", "source", "story", "source_story"))
    mark(stream, Kind.EVENT, (pk for row in rows for pk in row[:2]))
    mark(stream, Kind.STORY, (pk for row in rows for pk in row[2:]))


def _marks(stream: Stream, kind: Kind, targets: Iterable[int]) -> QuerySet[StaleMark]:
    return stream.stale_marks.filter(kind=kind, target__in=among(targets))


def _pass_on_article_marks(stream: Stream) -> None:
    # Only the marks that were read are deleted, because an edit may commit another meanwhile. An
    # article that has no event yet needs none: its arrival will be in the log.
    marks = stream.stale_marks.filter(kind=Kind.ARTICLE)
    if articles := dict(marks.values_list("pk", "target")[:LINES_A_STEP]):
        placed = Membership.objects.filter(pk__in=among(articles.values()))
        mark(stream, Kind.EVENT, placed.values_list("event", flat=True))
        delete_rows(StaleMark.objects.filter(pk__in=among(articles)))
