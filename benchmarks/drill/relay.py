"""Delivers every Celery message twice."""

import threading
import time

import redis

from benchmarks.install import Install
from events.background.jobs import QUEUES


class Relay:
    """Senders write to one Redis database and workers read another; this copies between them."""

    def __init__(self, install: Install) -> None:
        server = f"redis://127.0.0.1:{install.redis_port}"
        install.env |= {
            "CELERY_BROKER_WRITE_URL": f"{server}/0",
            "CELERY_BROKER_READ_URL": f"{server}/1",
        }
        self._sent, self._read = (redis.Redis.from_url(f"{server}/{number}") for number in (0, 1))
        self.doubled = 0
        self._stopped = threading.Event()
        threading.Thread(target=self._copy, daemon=True).start()

    def wipe(self) -> None:
        self._sent.flushall()

    def stop(self) -> None:
        self._stopped.set()

    def _copy(self) -> None:
        while not self._stopped.is_set():
            try:
                if popped := self._sent.brpop(list(QUEUES), timeout=1):
                    queue, message = popped
                    self._read.lpush(queue, message, message)
                    self.doubled += 1
            except redis.RedisError:
                time.sleep(0.1)
