"""People's corrections. Each is one line of the log, made under the lock that the worker takes."""

from collections.abc import Collection, Iterator
from contextlib import contextmanager
from typing import Any

from django.contrib.auth.base_user import AbstractBaseUser
from django.db.models import Q, QuerySet

from events.models import Decision, Event, Seed, Stream
from events.models.decisions import CHANGES
from events.store import log
from events.store.locks import deciding
from events.store.recording import retire
from events.store.reports import reseat
from events.store.window import retirement

Kind = Decision.Kind
User = AbstractBaseUser | None
_PRUNED = "Its articles have been pruned, so it cannot be undone."


class CorrectionError(ValueError):
    """The correction does not fit the events as they now stand. The message is for the user."""


def merge(source: Event, target: Event, user: User) -> Decision:
    with _correcting(source, target) as stream:
        articles = _articles_of(source)
        detail = {"articles": articles, **_absorb(source, target)}
        return _note(stream, Kind.MERGE, user, target, source, detail)


def split(event: Event, article_ids: Collection[int], user: User) -> Decision:
    """Give the articles an event of their own, which is the returned decision's `event`."""
    with _correcting(event) as stream:
        chosen = event.memberships.filter(pk__in=article_ids).order_by("time", "number")
        articles = list(chosen.values_list("pk", flat=True))
        if not articles or len(articles) != len(set(article_ids)):
            raise CorrectionError("Choose one or more of this event's articles.")
        if len(articles) == event.memberships.count():
            raise CorrectionError("Leave at least one article in this event.")
        new = Event.objects.create(stream=stream, number=_next_number(stream), time=chosen[0].time)
        Seed.objects.create(event=new, article_id=articles[0])
        reseat([event.pk, new.pk], dict.fromkeys(articles, new.pk))
        return _note(stream, Kind.SPLIT, user, new, event, {"articles": articles})


def move(article_ids: Collection[int], source: Event, target: Event, user: User) -> Decision:
    """Moving all of an event's articles merges the event."""
    with _correcting(source, target) as stream:
        moved, present = set(article_ids), set(_articles_of(source))
        if not moved or not moved <= present:
            raise CorrectionError("A chosen article is no longer in this event.")
        if moved == present:
            return merge(source, target, user)
        reseat([source.pk, target.pk], dict.fromkeys(moved, target.pk))
        return _note(stream, Kind.MOVE, user, target, source, {"articles": sorted(moved)})


def retitle(event: Event, title: str, user: User) -> Decision:
    """A blank title brings back the chosen headline."""
    with _correcting(event) as stream:
        detail = {"before": event.title, "after": title}
        Event.objects.filter(pk=event.pk).update(title=title)
        return _note(stream, Kind.RETITLE, user, event, None, detail)


def confirm(event: Event, user: User) -> Decision:
    """Record that the event is right with the articles that it now has."""
    with _correcting(event) as stream:
        return _note(stream, Kind.CONFIRM, user, event, None, {"articles": _articles_of(event)})


def undo(correction: Decision, user: User) -> Decision:
    with deciding(correction.stream_id) as stream:
        if not can_undo(correction):
            raise CorrectionError("Only the latest correction of an event can be undone.")
        event = Event.objects.get(pk=correction.event_id or 0)
        source = Event.objects.filter(pk=correction.source_id or 0).first()
        if correction.source_id and source is None:
            raise CorrectionError(_PRUNED)
        detail = {"undoes": correction.number, **_reverse(stream, correction, event, source)}
        line = _note(stream, Kind.UNDO, user, event, source, detail)
        for touched in filter(None, (event, source)):
            Event.objects.filter(pk=touched.pk).update(corrected=bool(standing(touched.pk)))
        return line


def history(event_id: int) -> QuerySet[Decision]:
    """The merges, moves and corrections that touched an event, latest first."""
    touching = Q(event=event_id) | Q(source=event_id)
    return Decision.objects.filter(CHANGES, touching).order_by("-number")


def standing(event_id: int) -> list[Decision]:
    """An event's corrections that were not undone, latest first."""
    lines = list(history(event_id).filter(by_person=True))
    undone = {line.detail["undoes"] for line in lines if line.kind == Kind.UNDO and line.detail}
    return [line for line in lines if line.kind != Kind.UNDO and line.number not in undone]


def can_undo(correction: Decision) -> bool:
    touched = [pk for pk in (correction.event_id, correction.source_id) if pk]
    return bool(touched) and all(standing(pk)[:1] == [correction] for pk in touched)


@contextmanager
def _correcting(*events: Event) -> Iterator[Stream]:
    if len({event.pk for event in events}) < len(events):
        raise CorrectionError("Choose another event than this one.")
    if len({event.stream_id for event in events}) > 1:
        raise CorrectionError("Those events are in different streams.")
    with deciding(events[0].stream_id) as stream:
        for event in events:
            event.refresh_from_db()
            if event.merged_into_id:
                raise CorrectionError("That event has just been merged into another. Look again.")
        yield stream


def _reverse(
    stream: Stream, correction: Decision, event: Event, source: Event | None
) -> dict[str, Any]:
    detail = correction.detail or {}
    if correction.kind == Kind.RETITLE:
        Event.objects.filter(pk=event.pk).update(title=detail["before"])
    if source is None:
        return {}
    if correction.kind == Kind.SPLIT:
        return _absorb(event, source)
    if correction.kind == Kind.MERGE:
        Event.objects.filter(pk=source.pk).update(number=_next_number(stream), merged_into=None)
    reseat([event.pk, source.pk], dict.fromkeys(detail["articles"], source.pk))
    if not (source.memberships.exists() and event.memberships.exists()):
        raise CorrectionError(_PRUNED)
    return {}


def _absorb(source: Event, target: Event) -> dict[str, Any]:
    reseat([source.pk, target.pk], dict.fromkeys(_articles_of(source), target.pk))
    retire({source.pk: target.pk})
    return retirement(source.number or 0, source.time)


def _articles_of(event: Event) -> list[int]:
    return list(event.memberships.order_by("number").values_list("pk", flat=True))


def _next_number(stream: Stream) -> int:
    stream.last_number += 1
    return stream.last_number


def _note(
    stream: Stream,
    kind: str,
    user: User,
    event: Event,
    source: Event | None,
    detail: dict[str, Any],
) -> Decision:
    Event.objects.filter(pk__in=[event.pk, source and source.pk]).update(corrected=True)
    touched = {"event": event, "source": source}
    return log.append(stream, kind, by_person=True, user=user, detail=detail, **touched)
