"""Keeps Python's garbage collector out of the way of long computations."""

import gc
import threading
from collections.abc import Iterator
from contextlib import contextmanager

RARELY = (200_000, 50, 50)
ALMOST_NEVER = (2_000_000, 50, 50)  # for a process that does one job and ends

_lock = threading.Lock()
_users = 0
_usual = gc.get_threshold()


@contextmanager
def rare_collections(thresholds: tuple[int, int, int] = RARELY) -> Iterator[None]:
    """Spare the garbage collector its walks over a large window, which holds no cycles.

    The thresholds belong to the whole process, so the first thread to enter sets them, and the last
    to leave puts them back.
    """
    global _users, _usual
    with _lock:
        if not _users:
            _usual = gc.get_threshold()
            gc.set_threshold(*thresholds)
        _users += 1
    try:
        yield
    finally:
        with _lock:
            _users -= 1
            if not _users:
                gc.set_threshold(*_usual)
