"""Compares two workers with one: on two streams by words, and on one stream with the encoder."""

import argparse
import subprocess
import tempfile
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

import psutil

from benchmarks.dense import read_rows
from benchmarks.gauges import ask, cpu_seconds, ready_worker
from benchmarks.install import Install, scratch_database
from benchmarks.postgres import Postgres
from benchmarks.tables import markdown
from newsfold.text.encoder import Encoder

# The first articles only make every worker load the encoder.
WARMING, ENCODED = 200, 2000
# No worker is woken until all are stored.
STORE = """
from django.conf import settings
from newsfold.intake.files import read_articles
from events.store.articles import store_articles
settings.CELERY_BROKER_URL = ""
articles = list(read_articles({path!r}))[{part}]
for number in range({streams}):
    stream, _ = Stream.objects.get_or_create(name=f"s{{number}}", options={options!r})
    store_articles(stream, articles)
"""
# Only one message waits for a job, so each must be taken before the next is sent. An orderly
# exit would take a core from the second worker.
WAKE = """
import os, time
from events.background import broker
from events.pipeline.tasks import cluster_pending
print(time.time())
for _ in range({workers}):
    cluster_pending.wake()
    time.sleep(0.1)
os._exit(0)
"""


class Rate(NamedTuple):
    articles_a_second: float
    machine_busy: float  # in per cent
    workers_cpu: float  # milliseconds an article

    def __str__(self) -> str:
        return f"{self[0]:,.0f} ({self.machine_busy:.0f}%, {self.workers_cpu:.2f} ms)"


def on_a_stream_each(articles: Path, workers: int, install: Install) -> Rate:
    """Between the first batch and the last."""
    install.python(STORE.format(path=str(articles), part=":", streams=workers, options={}))
    _, *load = _place(install, _start(install, workers))
    later = "created > (SELECT min(created) FROM events_decision)"
    arrivals = f"count(*) FILTER (WHERE kind IN ('open', 'join') AND {later})"
    seconds = "extract(epoch FROM max(created) - min(created))"
    [rate] = ask(install, f"SELECT {arrivals} / {seconds} FROM events_decision")
    return Rate(float(rate), *load)


def with_the_encoder(articles: Path, workers: int, install: Install) -> Rate:
    """On one stream, from waking the workers until the last article is placed."""
    processes = _start(install, workers)
    for part in (f":{WARMING}", f"{WARMING}:{WARMING + ENCODED}"):
        options = {"encoder": "default"}
        install.python(STORE.format(path=str(articles), part=part, streams=1, options=options))
        woken, *load = _place(install, processes)
    arrivals = "count(*) FILTER (WHERE kind IN ('open', 'join'))"
    created = "extract(epoch FROM created)"
    rate = f"{arrivals} / (max({created}) - {woken})"
    [found] = ask(install, f"SELECT {rate} FROM events_decision WHERE {created} > {woken}")
    return Rate(float(found), *load)


def encoder_alone(articles: Path, processes: int) -> Rate:
    """What the machine allows: two of its cores may be two threads of one."""
    psutil.cpu_percent()
    with ProcessPoolExecutor(processes) as pool:
        times = list(pool.map(_encode, [articles] * processes))
    cpu = sum(cpu for _, cpu in times) / processes
    return Rate(sum(1 / wall for wall, _ in times), psutil.cpu_percent(), 1000 * cpu)


def _encode(articles: Path) -> tuple[float, float]:
    """The seconds that an article takes, by the clock and of CPU, once the encoder is loaded."""
    rows, encoder = read_rows(articles)[WARMING : WARMING + ENCODED : 3], Encoder("default")
    encoder.load()
    wall, cpu = time.monotonic(), time.process_time()
    for row in rows:
        encoder.encode(row["title"], row["text"])
    return (time.monotonic() - wall) / len(rows), (time.process_time() - cpu) / len(rows)


MEASURES: dict[str, tuple[str, Callable[[Path, int, Install], Rate]]] = {
    "words": ("Words alone, a stream for each worker", on_a_stream_each),
    "encoder": ("With the encoder, one stream", with_the_encoder),
}


@contextmanager
def _fresh_install(postgres: Postgres) -> Iterator[Install]:
    with (
        tempfile.TemporaryDirectory() as folder,
        scratch_database(postgres.url) as database,
        Install(Path(folder), database) as install,
    ):
        install.prepare()
        yield install


def _start(install: Install, workers: int) -> list[subprocess.Popen[bytes]]:
    install.start_redis()
    return [ready_worker(install, f"worker{number}") for number in range(workers)]


def _place(install: Install, workers: list[subprocess.Popen[bytes]]) -> tuple[float, float, float]:
    """Wake the workers and wait. Returns when they were woken, and the last two of a `Rate`."""
    [count] = ask(install, "SELECT count(*) FROM events_pending")
    before = sum(map(cpu_seconds, workers))
    woken = float(install.python(WAKE.format(workers=len(workers))))
    psutil.cpu_percent()
    while ask(install, "SELECT 1 FROM events_pending LIMIT 1"):
        time.sleep(0.5)
    return woken, psutil.cpu_percent(), 1000 * (sum(map(cpu_seconds, workers)) - before) / count


def _row(title: str, one: Rate, two: Rate) -> list[str]:
    return [title, str(one), str(two), f"{two.articles_a_second / one.articles_a_second:.2f}"]


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.workers", description=__doc__)
    parser.add_argument("articles", type=Path)
    parser.add_argument("--part", choices=MEASURES, help="Default: both.")
    options = parser.parse_args()
    articles, parts = options.articles.resolve(), [options.part] if options.part else [*MEASURES]
    rows = [["Articles a second (machine busy, workers' CPU an article)", "One", "Two", "Ratio"]]
    if "encoder" in parts:
        alone = [encoder_alone(articles, processes) for processes in (1, 2)]
        print(f"The encoder takes {1000 / alone[0].workers_cpu:,.0f} articles a CPU second.\n")
        rows.append(_row("The encoder alone, in bare processes", *alone))
    with Postgres() as postgres:
        for title, measure in map(MEASURES.__getitem__, parts):
            rates = []
            for workers in (1, 2):
                with _fresh_install(postgres) as install:
                    rates.append(measure(articles, workers, install))
            rows.append(_row(title, *rates))
    print(markdown(rows))


if __name__ == "__main__":
    main()
