"""Articles a second of CPU time, and peak memory, each tool in a process of its own.

Newsfold is timed as the whole `cluster` command, from start-up to the written file. A peer gets
only the first day, and is timed only for text analysis and clustering. Both favour the peer.
"""

import json
import os
import resource
import subprocess
import sys
import time
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from typing import NamedTuple

import psutil

from benchmarks.peers.rivals import PEERS
from benchmarks.tables import markdown
from events.clustering.registry import make_method
from events.clustering.settings import Settings
from events.collection import collect
from events.intake.files import read_articles
from events.intake.incoming import Incoming
from events.intake.language import language_among

ROOT = Path(__file__).parents[2]
PEER_THRESHOLD = 0.3
NEWSFOLD = "Newsfold `cluster`"
MEGABYTE = 2**20
ONE_CORE = dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS"), "1")


class Cost(NamedTuple):
    seconds: float
    peak_bytes: int
    output: str


def table(path: Path, rounds: int) -> str:
    articles = [each for each in read_articles(path) if isinstance(each, Incoming)]
    entries = collect(articles, datetime.now(UTC))
    end = entries[0].time + timedelta(days=1)
    texts = [(each.forms[0].title, each.forms[0].text) for each in entries if each.time < end]
    with TemporaryDirectory() as folder:
        first_day = Path(folder, "first-day.json")
        first_day.write_text(json.dumps([language_among(articles), texts]))
        # In turn, so that a slow spell of the machine falls on all alike.
        costs = [_round(path.resolve(), first_day) for _ in range(rounds)]
    return _report({NEWSFOLD: len(entries)} | dict.fromkeys(PEERS, len(texts)), costs)


def time_peer(name: str, first_day: Path) -> float:
    language, texts = json.loads(first_day.read_text())
    analyser = make_method(Settings(language=language)).analyser()
    PEERS[name]([{1: 1}, {2: 1}], PEER_THRESHOLD)  # its imports are not timed
    start = time.process_time()
    PEERS[name]([analyser.analyse(*text).counts for text in texts], PEER_THRESHOLD)
    return time.process_time() - start


def _round(path: Path, first_day: Path) -> dict[str, Cost]:
    output = first_day.with_name("events.csv")
    costs = {NEWSFOLD: _measure("manage.py", "cluster", path, "--output", output)}
    for name in PEERS:
        cost = _measure("-m", __name__, name, first_day)
        costs[name] = cost._replace(seconds=float(cost.output))
    return costs


def _measure(*arguments: str | Path) -> Cost:
    command, before, peak = [sys.executable, *arguments], _children_seconds(), 0
    process = psutil.Popen(
        command, cwd=ROOT, env=os.environ | ONE_CORE, stdout=subprocess.PIPE, text=True
    )
    # Sampled, since the kernel's own figure starts from the parent's size.
    while process.poll() is None:
        with suppress(psutil.NoSuchProcess):
            peak = max(peak, process.memory_info().rss)
        time.sleep(0.01)
    output, _ = process.communicate()
    if process.returncode:
        raise subprocess.CalledProcessError(process.returncode, command)
    return Cost(_children_seconds() - before, peak, output)


def _children_seconds() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def _report(sizes: dict[str, int], costs: list[dict[str, Cost]]) -> str:
    rates = {name: sizes[name] / median(each[name].seconds for each in costs) for name in sizes}
    rows = [["", "Articles", "Articles a second", "Newsfold's ratio", "Peak memory"]]
    for name, rate in rates.items():
        peak = max(each[name].peak_bytes for each in costs) / MEGABYTE
        ratio = rates[NEWSFOLD] / rate
        rows.append([name, f"{sizes[name]:,}", f"{rate:,.0f}", f"{ratio:.1f}", f"{peak:,.0f} MB"])
    return markdown(rows)


if __name__ == "__main__":
    print(time_peer(sys.argv[1], Path(sys.argv[2])))
