"""What `celery --app=config.celery` loads. Each job becomes a task, and beat runs them on time."""

import gc
import os

import django

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "config.settings")
# `migrate` has run the system checks, and they would load every view into each worker.
os.environ.setdefault("CELERY_SKIP_CHECKS", "true")
django.setup()

from events.background.broker import JobTask, app  # noqa: E402
from events.background.jobs import QUEUES, all_jobs  # noqa: E402

app.conf.update(
    task_queues={queue: {"routing_key": queue} for queue in QUEUES},
    task_default_queue="cluster",
    beat_schedule={
        job.name: {"task": job.name, "schedule": job.every} for job in all_jobs() if job.every
    },
)
for job in all_jobs():
    app.task(name=job.name, queue=job.queue, base=JobTask, typing=False)(job.as_task())
# All that is loaded by now stays, so the collector need never walk it again.
gc.freeze()
