"""Background work without a broker: one thread for each queue."""

import logging
import threading
import time
from queue import Empty, SimpleQueue

from events.background.jobs import QUEUES, Job, all_jobs, local_queues

logger = logging.getLogger(__name__)


def start_threads() -> None:
    for queue in QUEUES:
        local_queues[queue] = SimpleQueue()
        periodic = [job for job in all_jobs() if job.queue == queue and job.every]
        threading.Thread(target=_serve, args=(queue, periodic), name=queue, daemon=True).start()


def _serve(queue: str, periodic: list[Job]) -> None:
    due = dict.fromkeys(periodic, 0.0)
    while True:
        for job in periodic:
            if due[job] <= time.monotonic():
                _run(job, ())
                due[job] = time.monotonic() + (job.every or 0)
        try:
            _run(*local_queues[queue].get(timeout=0.5))
        except Empty:
            continue


def _run(job: Job, arguments: tuple[int, ...]) -> None:
    try:
        job.as_task()(*arguments)
    except Exception:
        logger.exception("The job %s failed", job.name)
