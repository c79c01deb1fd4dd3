"""The queue of pending articles: batches, claims, and setting aside what keeps failing."""

from collections.abc import Iterable
from datetime import timedelta
from itertools import takewhile
from operator import itemgetter
from typing import Any

from django.db import InterfaceError, OperationalError, connection
from django.db.models import F, OuterRef, Q, QuerySet
from django.utils import timezone

from events.models import Article, Import, Pending, Stream
from events.store.bulk import among, delete_rows
from events.store.locks import deciding
from events.store.recording import ARRIVAL_FIELDS, Arrival, arrival_from
from newsfold.clustering.base import OnlineMethod
from newsfold.clustering.types import DAY, seconds

# Long texts take longer, and the lock keeps corrections waiting.
BATCH_CHARACTERS = 1_000_000
MAX_ATTEMPTS = 3
BACKLOG_ARTICLES = 20
# A queue that has not moved for this long is paused, however long it is.
STANDSTILL = timedelta(seconds=10)
# The fault may not have been the article's, so a set-aside one gets a try after each of these.
# They end, because an article that really kills its worker would do so again for ever.
RETRY_DELAYS = (timedelta(minutes=5), timedelta(hours=1), timedelta(days=1))
# A live worker takes the lock again moments after its claim.
CLAIM_GRACE = timedelta(seconds=2)
# If it analyses the batch in between, it may take this much longer for a batch of the largest size.
ANALYSING_GRACE = timedelta(seconds=5)
# These errors come from the database, so no article is blamed for them.
DATABASE_TROUBLE = (OperationalError, InterfaceError)
KILLED = "The worker stopped while it clustered this article."

_QUEUE = """SELECT article_id FROM events_pending WHERE stream_id = s.id AND NOT set_aside
    ORDER BY article_id"""


def waiting(stream: Stream | OuterRef) -> QuerySet[Pending]:
    return Pending.objects.filter(Q(stream=stream), set_aside=False)


def waiting_streams() -> list[int]:
    return _ids(
        f"SELECT id FROM events_stream s WHERE ({_QUEUE} LIMIT 1) IS NOT NULL ORDER BY name"
    )


def streams_with_a_backlog() -> list[int]:
    """Those whose articles are being placed, with many more waiting or still to be imported."""
    lately = connection.ops.adapt_datetimefield_value(timezone.now() - STANDSTILL)
    return _ids(
        f"""SELECT s.id FROM events_stream s
            JOIN events_decision d ON d.stream_id = s.id AND d.number = s.last_decision
            WHERE d.created > %s AND (({_QUEUE} LIMIT 1 OFFSET %s) IS NOT NULL
              OR EXISTS (SELECT 1 FROM events_import
                WHERE stream_id = s.id AND status = %s AND last_stored > %s))""",
        lately,
        BACKLOG_ARTICLES,
        Import.Status.STORING.value,
        lately,  # An import that was interrupted keeps its status.
    )


def latest_article() -> int:
    """The highest id in any stream."""
    return _ids("SELECT coalesce(max(id), 0) FROM events_article")[0]


def is_claimed(stream: Stream) -> bool:
    if stream.claimed is None:
        return False
    return -(CLAIM_GRACE + ANALYSING_GRACE) < timezone.now() - stream.claimed < CLAIM_GRACE


def next_batch(
    stream: Stream, method: OnlineMethod, size: int, *, analysed_only: bool
) -> list[Arrival]:
    """The head of the queue. It is one article if that was in a batch that did not finish."""
    queue = waiting(stream).order_by("pk")
    while head := list(queue.values_list("pk", "analysed")[:size]):
        ready = [pk for pk, _ in (takewhile(itemgetter(1), head) if analysed_only else head)]
        if not ready or ready[0] > stream.suspect_until:
            return _bounded(arrivals(ready), method)
        if suspect := queue.filter(pk=ready[0]).first():
            if has_tries_left(suspect):
                return arrivals([suspect.pk])
            set_aside(suspect)
    return []


def claim(stream: Stream, batch: list[Arrival], *, is_analysed: bool) -> None:
    """Assume the worst until `finish`: a killed worker gets no chance to say what happened."""
    if len(batch) == 1:
        Pending.objects.filter(pk=batch[0].id).update(attempts=F("attempts") + 1, retry_at=None)
    characters = 0 if is_analysed else sum(len(arrival.text) for arrival in batch)
    stream.claimed = timezone.now() + ANALYSING_GRACE * min(characters / BATCH_CHARACTERS, 1)
    stream.suspect_until = max(stream.suspect_until, batch[-1].id)
    stream.save(update_fields=["claimed", "suspect_until"])


def finish(stream: Stream, batch: list[Arrival]) -> None:
    delete_rows(Pending.objects.filter(pk__in=among(arrival.id for arrival in batch)))
    stream.claimed = None
    stream.save(update_fields=["claimed"])


def acquit(stream: Stream, batch: list[Arrival]) -> None:
    """For a batch that a change to the stream made stale. It need not go one article at a time."""
    if len(batch) > 1 and stream.suspect_until == batch[-1].id:
        stream.suspect_until = batch[0].id - 1
        stream.save(update_fields=["suspect_until"])


def release(claimed: Stream, batch: list[Arrival], error: Exception) -> None:
    """End a failed batch's claim at once, and note why a lone article failed."""
    with deciding(claimed.pk) as stream:
        Stream.objects.filter(pk=stream.pk, claimed=claimed.claimed).update(claimed=None)
        if len(batch) == 1:
            article = Pending.objects.filter(pk=batch[0].id, attempts__gt=0)
            if isinstance(error, DATABASE_TROUBLE):
                article.update(attempts=F("attempts") - 1)
            else:
                article.update(error=ascii(error)[:1000])


def retry(articles: QuerySet[Pending]) -> int:
    """Put set-aside articles back in the queue with a clean record, as a person asks."""
    return articles.filter(set_aside=True).update(
        set_aside=False, attempts=0, error="", retry_at=None, since=timezone.now()
    )


def retry_due() -> int:
    """Put back, for one more try, the set-aside articles whose time has come."""
    now = timezone.now()
    due = Pending.objects.filter(set_aside=True, retry_at__lte=now)
    return due.update(set_aside=False, since=now)


def has_tries_left(suspect: Pending) -> bool:
    return suspect.attempts < MAX_ATTEMPTS or suspect.retry_at is not None


def set_aside(suspect: Pending) -> None:
    delays = RETRY_DELAYS[suspect.attempts - MAX_ATTEMPTS :]
    Pending.objects.filter(pk=suspect.pk).update(
        set_aside=True,
        error=suspect.error or KILLED,
        retry_at=timezone.now() + delays[0] if delays else None,
    )


def arrivals(ids: Iterable[int]) -> list[Arrival]:
    # Not a join: before it has statistics, PostgreSQL would join the whole queue for each batch.
    articles = Article.objects.filter(pk__in=among(ids)).order_by("pk")
    return list(map(arrival_from, articles.values_list(*ARRIVAL_FIELDS)))


def _bounded(batch: list[Arrival], method: OnlineMethod) -> list[Arrival]:
    """Cut a batch before it is too long, or so scattered in time that it loads the archive."""
    own_days: set[int] = set()
    days: set[int] = set()
    characters = 0
    for position, arrival in enumerate(batch):
        if (day := seconds(arrival.time) // DAY) not in own_days:
            own_days.add(day)
            days.update(method.days_around(day))
        characters += len(arrival.text)
        if position and (characters > BATCH_CHARACTERS or len(days) > 4 * method.reach_days + 2):
            return batch[:position]
    return batch


def _ids(query: str, *parameters: Any) -> list[int]:
    """For what a worker asks in every turn, where the ORM would take longer than the database."""
    with connection.cursor() as cursor:
        cursor.execute(query, parameters)
        return [pk for (pk,) in cursor.fetchall()]
