"""Background jobs, declared once for Celery and for the loop inside `start`.

A job finds its work in the database, so it may safely run twice, late, or only from its schedule.
"""

import logging
import time
from collections.abc import Callable
from dataclasses import dataclass
from queue import SimpleQueue

from django.conf import settings
from django.db import close_old_connections, transaction
from django.utils.module_loading import autodiscover_modules

QUEUES = ("cluster", "feeds", "evaluation")
BROKER_PAUSE_SECONDS = 5

logger = logging.getLogger(__name__)
_jobs: dict[str, "Job"] = {}
# Filled only in a process that runs the loop.
local_queues: dict[str, SimpleQueue[tuple["Job", tuple[int, ...]]]] = {}
_broker_down_until = 0.0


@dataclass(frozen=True)
class Job:
    name: str
    queue: str
    every: float | None
    function: Callable[..., None]

    def __call__(self, *arguments: int) -> None:
        self.function(*arguments)

    def as_task(self) -> Callable[..., None]:
        def task(*arguments: int) -> None:
            close_old_connections()
            self.function(*arguments)

        return task

    def wake(self, *arguments: int) -> None:
        """Ask for a run once the current transaction commits. Never fails."""
        transaction.on_commit(lambda: self._send(arguments))

    def _send(self, arguments: tuple[int, ...]) -> None:
        if settings.CELERY_BROKER_URL:
            _send_to_broker(self, arguments)
        elif self.queue in local_queues:
            local_queues[self.queue].put((self, arguments))


def job(queue: str, *, every: float | None = None) -> Callable[[Callable[..., None]], Job]:
    """Declare a job in an app's `tasks` module. `every` schedules it, in seconds."""

    def declare(function: Callable[..., None]) -> Job:
        name = f"{function.__module__}.{function.__name__}"
        _jobs[name] = Job(name, queue, every, function)
        return _jobs[name]

    return declare


def all_jobs() -> list[Job]:
    autodiscover_modules("tasks")
    return list(_jobs.values())


def _send_to_broker(job: Job, arguments: tuple[int, ...]) -> None:
    from kombu.exceptions import OperationalError
    from redis import RedisError

    from config.celery import app

    global _broker_down_until
    if time.monotonic() < _broker_down_until:
        return
    try:
        with app.pool.acquire(block=True) as broker:
            broker.ensure_connection(max_retries=0)
            app.send_task(
                job.name, arguments, queue=job.queue, connection=broker, ignore_result=True
            )
    except (OperationalError, RedisError, OSError) as error:
        # Pausing spares each request the time-out.
        _broker_down_until = time.monotonic() + BROKER_PAUSE_SECONDS
        logger.warning("The broker is down; the work waits for the next sweep: %s", error)
