"""What the commands for imports share: finding one, describing it and waiting for its events."""

import shlex
import time
from collections.abc import Iterator
from itertools import pairwise
from typing import Any

from django.conf import settings
from django.core.management import CommandError
from rich.progress import Progress

from events.models import DescriptionCursor, Import, Stream
from events.pipeline.describing import describe_all
from events.pipeline.importing import last_to_regroup, regroup_once_placed
from events.pipeline.indexing import index_all
from events.pipeline.linking import link_if_behind
from events.pipeline.placing import Clusterer
from events.pipeline.reclustering import recluster_if_asked
from events.pipeline.renewal import renew_if_stale
from events.pipeline.tasks import cluster_pending
from events.selectors.health import current_health
from events.store import pending, unanalysed
from events.store.methods import method_problem

INTERRUPTED = 130  # what a shell reports after Ctrl+C
NO_WORKER = "No worker answers. The articles are stored, and will be clustered once one runs."
# With no progress and no sign of a worker for this long, nobody is coming.
PATIENCE_SECONDS = 20
POLL_SECONDS = 0.2


def existing_import(number: int) -> Import:
    if found := Import.objects.filter(pk=number).first():
        return found
    raise CommandError(f"There is no import {number}. The command list_imports shows them.")


def as_flags(options: dict[str, Any]) -> str:
    """An import's options as they would be typed."""
    words = []
    for name, value in options.items():
        if name == "columns":
            words += [word for pair in value.items() for word in ("--column", "=".join(pair))]
        else:
            words += [f"--{name.replace('_', '-')}", str(value)]
    return shlex.join(words)


def revision_text(file_import: Import) -> str:
    return "{mended:,} articles mended, {added:,} added, {removed:,} removed".format(
        **file_import.revision
    )


def await_regrouping(stream: Stream, progress: Progress) -> bool:
    """Finish what a correction or an undo has left to do. False if no worker answers."""
    last_id = last_to_regroup(stream)
    if last_id is None:
        return True
    if not await_events(stream, last_id, progress):
        return False
    progress.add_task("Regrouping", total=None)
    regroup_once_placed(stream)
    recluster_if_asked(Stream.objects.get(pk=stream.pk))
    return True


def await_events(stream: Stream, last_id: int, progress: Progress) -> bool:
    """Cluster here, or wait for the workers. False if none answers."""
    _fail_if_paused(stream, method_problem(stream.settings))
    stream.refresh_from_db(fields=["encoder_error"])
    unanalysed.clear_encoder_error(stream)  # It may have been mended, so it gets a try at once.
    backlog = _backlog(stream, last_id, progress)
    if settings.CELERY_BROKER_URL:
        return _wait_for_workers(backlog)
    _cluster_here(stream, backlog)
    link_if_behind(stream)
    return True


def await_index_and_descriptions(stream: Stream, progress: Progress) -> None:
    progress.add_task("Indexing and describing", total=None)
    index_all(stream.pk)
    if settings.CELERY_BROKER_URL:
        _wait_while_workers_describe(Stream.objects.get(pk=stream.pk))
    describe_all(stream.pk)


def _wait_while_workers_describe(stream: Stream) -> None:
    """Only one process can describe a stream at a time, and a second would learn its words anew."""
    if not stream.last_decision:
        return
    cursor = DescriptionCursor.objects.filter(stream=stream).values_list("revision", "position")
    seen, last_sign = cursor.first(), time.monotonic()
    while time.monotonic() - last_sign < PATIENCE_SECONDS:
        if seen and seen[1] >= stream.last_decision and not stream.stale_marks.exists():
            return
        time.sleep(POLL_SECONDS)
        if (now := cursor.first()) != seen:
            seen, last_sign = now, time.monotonic()
        else:
            cluster_pending.wake()


def _fail_if_paused(stream: Stream, problem: str) -> None:
    if problem:
        raise CommandError(f"Your change is stored, but the stream {stream} is paused. {problem}")


def _backlog(stream: Stream, last_id: int, progress: Progress) -> Iterator[int]:
    """How many articles are left each time it is asked, until none is."""
    ours = pending.waiting(stream).filter(pk__lte=last_id).values_list("pk", flat=True)

    def count_left() -> int:
        """By ids, since counting a long queue again and again would slow it down."""
        return last_id + 1 - (ours.order_by("pk").first() or last_id + 1)

    total = count_left()
    task = progress.add_task("Clustering", total=total)
    for left in iter(count_left, 0):
        stream.refresh_from_db(fields=["encoder_error"])
        _fail_if_paused(stream, stream.encoder_error)
        progress.update(task, completed=total - left)
        yield left


def _cluster_here(stream: Stream, backlog: Iterator[int]) -> None:
    clusterer = Clusterer()
    for _ in backlog:
        if not clusterer.step(stream.pk):
            renew_if_stale(Stream.objects.get(pk=stream.pk))
            time.sleep(0.05)


def _wait_for_workers(backlog: Iterator[int]) -> bool:
    cluster_pending.wake()
    last_sign = time.monotonic()
    for before, left in pairwise(backlog):
        if left < before:
            last_sign = time.monotonic()
        elif time.monotonic() - last_sign > PATIENCE_SECONDS:
            seen = current_health().worker_seen_seconds_ago
            if seen is None or seen > PATIENCE_SECONDS:
                return False
            last_sign = time.monotonic()
            cluster_pending.wake()
        time.sleep(POLL_SECONDS)
    return True
