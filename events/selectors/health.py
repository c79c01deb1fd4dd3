"""Tells a stalled worker from a quiet day."""

from dataclasses import dataclass
from datetime import datetime, timedelta

from django.db.models import Count, Exists, Min, OuterRef, Q
from django.utils import timezone

from events.background.liveness import silent_queues
from events.models import Decision, Heartbeat, Pending, StaleMark, Stream
from events.store import pending, unindexed

STALLED_AFTER = timedelta(seconds=90)


@dataclass(frozen=True)
class Health:
    status: str  # "ok", or "stalled" with no sign of a worker or with a backlog that stands
    worker_seen_seconds_ago: int | None
    pending: int
    oldest_pending_seconds: int | None
    set_aside: int
    silent_queues: list[str]


def current_health() -> Health:
    now = timezone.now()
    seen = Heartbeat.objects.values_list("seen", flat=True).first()
    waiting = Q(set_aside=False)
    backlog = Pending.objects.aggregate(
        pending=Count("pk", filter=waiting),
        aside=Count("pk", filter=~waiting),
        oldest=Min("since", filter=waiting),
    )
    silent = silent_queues()
    return Health(
        status="ok" if is_clustering() and not silent else "stalled",
        worker_seen_seconds_ago=int((now - seen).total_seconds()) if seen else None,
        pending=backlog["pending"],
        oldest_pending_seconds=backlog["oldest"] and int((now - backlog["oldest"]).total_seconds()),
        set_aside=backlog["aside"],
        silent_queues=silent,
    )


def is_clustering() -> bool:
    now = timezone.now()
    return Heartbeat.objects.filter(seen__gt=now - STALLED_AFTER).exists() and not _is_stuck(now)


def streams_being_linked() -> list[Stream]:
    return list(Stream.objects.filter(linked_until__isnull=False))


def streams_being_indexed() -> list[tuple[Stream, int]]:
    return [(stream, unindexed.count(stream)) for stream in unindexed.waiting_streams()]


def streams_being_described() -> list[tuple[Stream, int]]:
    """Each stream that has events waiting for a description, and how many."""
    stale = StaleMark.objects.filter(kind=StaleMark.Kind.EVENT).values_list("stream")
    counts = dict(stale.annotate(count=Count("pk")))
    return [(stream, counts[stream.pk]) for stream in Stream.objects.filter(pk__in=counts)]


def _is_stuck(now: datetime) -> bool:
    """A long backlog that moves is a busy worker. One that does not is a stalled stream."""
    overdue = pending.waiting(OuterRef("pk")).filter(since__lt=now - STALLED_AFTER)
    moving = Decision.objects.filter(
        stream=OuterRef("pk"), number=OuterRef("last_decision"), created__gt=now - STALLED_AFTER
    )
    return Stream.objects.filter(Exists(overdue), ~Exists(moving)).exists()
