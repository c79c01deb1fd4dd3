"""The two locks of a stream. Take the intake lock first. SQLite's write lock stands for both."""

import time
from collections.abc import Iterator
from contextlib import contextmanager

from django.db import connection, transaction

from events.models import Stream

_INTAKE_LOCKS = 0x4E46  # keeps these advisory locks apart from another program's
_SQLITE_POLL_SECONDS = 0.1


@contextmanager
def deciding(stream_id: int) -> Iterator[Stream]:
    """A transaction in which nobody else changes the stream's events or log."""
    with transaction.atomic():
        # With the key locked too, every insert of an article would wait for the worker.
        yield Stream.objects.select_for_update(no_key=True).get(pk=stream_id)


@contextmanager
def deciding_if_free(stream_id: int) -> Iterator[Stream | None]:
    with transaction.atomic():
        unlocked = Stream.objects.select_for_update(no_key=True, skip_locked=True)
        yield unlocked.filter(pk=stream_id).first()


@contextmanager
def taking_in(stream_id: int) -> Iterator[None]:
    """A transaction in which nobody else stores articles, so that their ids commit in order."""
    with transaction.atomic():
        if connection.vendor == "postgresql":
            with connection.cursor() as cursor:
                cursor.execute("SELECT pg_advisory_xact_lock(%s, %s)", [_INTAKE_LOCKS, stream_id])
        yield


def let_writers_in() -> None:
    """Pause in a long run of transactions. SQLite keeps no queue: a waiting writer only polls."""
    if connection.vendor == "sqlite" and not connection.in_atomic_block:
        time.sleep(_SQLITE_POLL_SECONDS)
