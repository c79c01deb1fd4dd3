"""Times `import_articles` beside `cluster` and TextClust, with every process on one core.

TextClust is timed by CPU, so the ratios are too. On a quiet machine the clock's rate is close.
"""

import argparse
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

import numpy as np
import psutil

from benchmarks.dense import read_rows
from benchmarks.gauges import cpu_seconds, megabytes, ready_worker
from benchmarks.install import Install, scratch_database
from benchmarks.peers.rivals import TEXT_CLUST
from benchmarks.peers.speed import first_day_rate
from benchmarks.postgres import Postgres
from benchmarks.tables import markdown

CLUSTER = "`cluster`"
HEADER = ["", "Articles a second", "A CPU second", "Times TextClust", "Peak memory"]
LAST_PLACED = "print(Decision.objects.latest('number').created.timestamp())"


class Reading(NamedTuple):
    time: float
    cpu_seconds: float
    megabytes: float


def one_round(articles: Path, postgres: Postgres) -> dict[str, Reading]:
    with tempfile.TemporaryDirectory() as name, scratch_database(postgres.url) as database:
        folder = Path(name)
        with Install(folder / "sqlite") as install:
            clustering = _follow(install, ("cluster", articles, "--output", folder / "out"))
            install.prepare()
            readings = _follow(install, ("import_articles", articles))
            costs = {CLUSTER: _cost(clustering), **_stages("SQLite", install, readings)}
        with Install(folder / "celery", database) as install:
            install.prepare()
            others = (install.start_redis(), ready_worker(install))
            readings = _follow(install, ("import_articles", articles), others, postgres.cpu_seconds)
            return costs | _stages("PostgreSQL and Celery", install, readings)


def _follow(
    install: Install,
    arguments: tuple[object, ...],
    others: tuple[subprocess.Popen[bytes], ...] = (),
    database_cpu: Callable[[], float] = float,
) -> list[Reading]:
    """Readings of a command and the processes that work for it, from its start to its end."""
    readings = [Reading(time.time(), sum(map(cpu_seconds, others)) + database_cpu(), 0)]
    command = install.spawn("command", sys.executable, "manage.py", *arguments)
    # An ended process can be read until it is waited for.
    while psutil.Process(command.pid).status() != psutil.STATUS_ZOMBIE:
        time.sleep(0.2)
        cpu = sum(map(cpu_seconds, (command, *others))) + database_cpu()
        readings.append(Reading(time.time(), cpu, sum(map(megabytes, (command, *others)))))
    if command.wait():
        raise SystemExit(install.log("command"))
    return readings


def _stages(name: str, install: Install, readings: list[Reading]) -> dict[str, Reading]:
    placed = float(install.python(LAST_PLACED))
    before = sum(reading.time < placed for reading in readings)
    return {
        f"{name}, until placed": _cost(readings[: before + 1]),
        f"{name}, until indexed and described": _cost(readings),
    }


def _cost(readings: list[Reading]) -> Reading:
    first, last = readings[0], readings[-1]
    peak = max(reading.megabytes for reading in readings)
    return Reading(last.time - first.time, last.cpu_seconds - first.cpu_seconds, peak)


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.importing", description=__doc__)
    parser.add_argument("articles", type=Path)
    parser.add_argument("--rounds", type=int, default=3)
    options = parser.parse_args()
    articles = options.articles.resolve()
    psutil.Process().cpu_affinity([0])
    with Postgres() as postgres:
        rounds = [
            (one_round(articles, postgres), first_day_rate(TEXT_CLUST, articles))
            for _ in range(options.rounds)
        ]
    count, peer = len(read_rows(articles)), np.median([rate for _, rate in rounds])
    rows = [HEADER]
    for name in rounds[0][0]:
        seconds, cpu, peak = np.median([costs[name] for costs, _ in rounds], axis=0)
        rates = f"{count / seconds:,.0f}", f"{count / cpu:,.0f}", f"{count / cpu / peer:.1f}"
        rows.append([name, *rates, f"{peak:,.0f} MB"])
    print(f"{markdown(rows)}\n\nTextClust took the first day at {peer:,.0f} articles a CPU second.")


if __name__ == "__main__":
    main()
