"""What must hold of the stored data, whatever has crashed."""

from collections.abc import Iterator
from typing import Any

from django.db.models import Count, Exists, F, Max, OuterRef, Q, QuerySet

from events.models import (
    Decision,
    Event,
    EventDescription,
    FormerMembership,
    Membership,
    OwedAlert,
    Receipt,
    Seed,
    Stream,
)
from events.store.addresses import grouped
from events.store.descriptions import is_behind
from events.store.languages import needs_settling
from events.store.methods import RENEWING
from events.store.stories import has_events, leads_nowhere

EXAMPLES = 5


def violations(stream: Stream) -> Iterator[str]:
    """Hold the stream's lock meanwhile, or a batch may commit between two checks."""
    broken = _of_articles(stream) | _of_events(stream) | _of_reports(stream) | _of_stories(stream)
    broken |= _of_descriptions(stream) | _of_watches(stream)
    for what, rows in broken.items():
        if examples := list(rows.values_list("pk", flat=True)[:EXAMPLES]):
            yield f"{rows.count():,} {what}, such as {', '.join(map(str, examples))}"
    yield from _of_log(stream)


def _of_articles(stream: Stream) -> dict[str, QuerySet[Any]]:
    articles, memberships = stream.articles, stream.memberships
    receipts = Receipt.objects.filter(article=OuterRef("pk"))
    awaited = stream.unindexed.filter(first__lte=OuterRef("pk"), last__gte=OuterRef("pk"))
    same_publisher = Q(publisher=F("article__publisher")) | Q(
        publisher=None, article__publisher=None
    )
    sound = memberships.filter(
        same_publisher,
        time=F("article__time"),
        event__stream=stream,
        article__stream=stream,
        pk=OuterRef("pk"),
    )
    return {
        "articles are neither in an event nor pending": articles.filter(
            membership=None, pending=None
        ),
        "articles are both in an event and pending": articles.filter(
            membership__isnull=False, pending__isnull=False
        ),
        "articles have no record of how they arrived": articles.filter(sightings=None),
        "articles have receipts but no beginning": articles.filter(
            Exists(receipts), ~Exists(receipts.filter(outcome="new")), original=None
        ),
        "articles hold rows of an import that was undone": articles.filter(
            Exists(receipts.filter(file_import__status__in=["undone", "replaced"]))
        ),
        "articles are missing from the search index": articles.filter(
            ~Exists(awaited), search_entry=None
        ),
        **_of_analysis(stream),
        "memberships disagree with their article or event": memberships.filter(~Exists(sound)),
    }


def _of_analysis(stream: Stream) -> dict[str, QuerySet[Any]]:
    """After an upgrade, these hold only once the background has renewed the stream."""
    if needs_settling(stream) or stream.vector_version == RENEWING:
        return {}
    articles = stream.articles
    return {
        "articles have no language": articles.filter(language=""),
        "articles are in an event but have no features": articles.filter(
            membership__isnull=False, features=None
        ),
    }


def _of_events(stream: Stream) -> dict[str, QuerySet[Any]]:
    filled = Exists(Membership.objects.filter(event=OuterRef("pk")))
    live, merged = stream.events.filter(merged_into=None), stream.events.exclude(merged_into=None)
    return {
        "events are empty": live.filter(~filled),
        "seeds name no article": Seed.objects.filter(
            ~Exists(stream.articles.filter(pk=OuterRef("article"))), event__stream=stream
        ),
        "events have no number": live.filter(number=None),
        "merged events still hold articles or a number": merged.filter(
            filled | Q(number__isnull=False)
        ),
        "merged events lead in a circle": Event.objects.filter(pk__in=_circling(merged)),
        "merged events lead to none of their articles": merged.filter(pk__in=_astray(merged)),
    }


def _circling(merged: QuerySet[Event]) -> list[int]:
    redirects: dict[int, Any] = dict(merged.values_list("pk", "merged_into"))
    while ending := [pk for pk, target in redirects.items() if target not in redirects]:
        for pk in ending:
            del redirects[pk]
    return list(redirects)


def _astray(merged: QuerySet[Event]) -> list[int]:
    targets: dict[int, Any] = dict(merged.values_list("pk", "merged_into"))
    for pk in _circling(merged):
        del targets[pk]
    former = FormerMembership.objects.filter(event__in=merged, article__membership__isnull=False)
    holders = grouped(former.values_list("event", "article__membership__event").iterator())
    return [pk for pk in targets.keys() & holders if _last_target(pk, targets) not in holders[pk]]


def _last_target(event: int, targets: dict[int, int]) -> int:
    while event in targets:
        event = targets[event]
    return event


def _of_reports(stream: Stream) -> dict[str, QuerySet[Any]]:
    report = Membership.objects.filter(
        event=OuterRef("event"), publisher=OuterRef("publisher"), is_report=True
    )
    follow_ups = stream.memberships.filter(is_report=False)
    earlier_report = Exists(report.filter(time__lte=OuterRef("time")))
    return {
        "follow-ups have no earlier report by their publisher": follow_ups.filter(~earlier_report)
    }


def _of_stories(stream: Stream) -> dict[str, QuerySet[Any]]:
    in_story = Exists(stream.stories.filter(pk=OuterRef("story"), number__isnull=False))
    ended = stream.stories.filter(number=None)
    return {
        "events are in no story": stream.events.filter(~in_story, merged_into=None),
        "merged events are still in a story": stream.events.filter(
            merged_into__isnull=False, story__isnull=False
        ),
        "stories are empty": stream.stories.filter(~has_events(), number__isnull=False),
        "ended stories lead nowhere": ended.filter(leads_nowhere()),
    }


def _of_descriptions(stream: Stream) -> dict[str, QuerySet[Any]]:
    """These hold only once the describe stage has caught up."""
    if is_behind(stream):
        return {}
    described = Exists(EventDescription.objects.filter(event=OuterRef("pk"), is_latest=True))
    return {
        "events have no description": stream.events.filter(~described, merged_into=None),
        "merged events are still described": stream.events.filter(described).exclude(
            merged_into=None
        ),
    }


def _of_watches(stream: Stream) -> dict[str, QuerySet[Any]]:
    owed = OwedAlert.objects.filter(subscription__watch__stream=stream)
    return {
        "watches have read past the end of the log": stream.watches.filter(
            position__gt=stream.last_decision
        ),
        "alerts are owed to another watch's destination": owed.exclude(
            hit__watch=F("subscription__watch")
        ),
    }


def _of_log(stream: Stream) -> Iterator[str]:
    last = stream.decisions.aggregate(last=Max("number"))["last"] or 0
    if last != stream.last_decision:
        yield f"the log ends at {last:,}, not at {stream.last_decision:,}"
    arrivals = stream.decisions.filter(kind__in=[Decision.Kind.OPEN, Decision.Kind.JOIN])
    logged = arrivals.aggregate(lines=Count("pk"), articles=Count("article", distinct=True))
    placed = stream.memberships.count()
    if not logged["lines"] == logged["articles"] == placed:
        yield f"{placed:,} articles are in events, but the log has {logged['lines']:,} arrivals"
