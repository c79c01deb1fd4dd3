"""Celery's wiring: each job becomes a task on its queue, and beat runs the periodic ones."""

import os

import django
from celery import Celery
from django.apps import apps
from django.conf import settings

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "config.settings")
# `migrate` has run the system checks, and they would load every view into each worker.
os.environ.setdefault("CELERY_SKIP_CHECKS", "true")
if not apps.ready:
    django.setup()

from events.background.jobs import QUEUES, all_jobs

app = Celery("newsfold", broker=settings.CELERY_BROKER_URL)
app.conf.update(
    # The database records what is left to do and a message only wakes a worker, so no result is
    # kept and no message is retried or redelivered: the periodic jobs cover a lost one.
    task_ignore_result=True,
    task_publish_retry=False,
    task_queues={queue: {"routing_key": queue} for queue in QUEUES},
    task_default_queue="cluster",
    worker_prefetch_multiplier=1,
    worker_hijack_root_logger=False,
    broker_connection_retry_on_startup=True,
    broker_connection_max_retries=None,
    broker_transport_options={"socket_timeout": 5, "socket_connect_timeout": 1},
    # Without this, Celery's Django support reconnects to the database around every task.
    CELERY_DB_REUSE_MAX=10_000,
    beat_schedule_filename=str(settings.NEWSFOLD_HOME / "beat-schedule"),
    beat_schedule={
        job.name: {"task": job.name, "schedule": job.every, "options": {"expires": job.every}}
        for job in all_jobs()
        if job.every
    },
)
for job in all_jobs():
    app.task(name=job.name, queue=job.queue, typing=False)(job.as_task())
