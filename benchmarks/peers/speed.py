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
from functools import cache
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from typing import NamedTuple

import psutil

from benchmarks.peers.rivals import PEERS
from benchmarks.tables import markdown
from newsfold.clustering.registry import make_method
from newsfold.clustering.settings import Settings
from newsfold.collection import collect
from newsfold.intake.files import read_articles
from newsfold.intake.incoming import Incoming, IntakeError
from newsfold.intake.language import language_among
from newsfold.intake.limits import MEGABYTE

ROOT = Path(__file__).parents[2]
PEER_THRESHOLD = 0.3
NEWSFOLD = "Newsfold `cluster`"
ONE_CORE = dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS"), "1")


class CorpusSample(NamedTuple):
    articles: int
    language: str
    first_day: list[tuple[str, str]]  # titles and texts


class Cost(NamedTuple):
    seconds: float
    peak_bytes: int
    output: str


def table(path: Path, rounds: int) -> str:
    # In turn, so that a slow spell of the machine falls on all alike.
    costs = [
        {NEWSFOLD: _cluster(path.resolve())} | {name: _peer(name, path) for name in PEERS}
        for _ in range(rounds)
    ]
    sample = _sample(path)
    return _report({NEWSFOLD: sample.articles} | dict.fromkeys(PEERS, len(sample.first_day)), costs)


def first_day_rate(name: str, path: Path) -> float:
    """A peer's articles a second."""
    return len(_sample(path).first_day) / _peer(name, path).seconds


def time_peer(name: str, sample: CorpusSample) -> float:
    analyser = make_method(Settings(language=sample.language)).analyser()
    PEERS[name]([{1: 1}, {2: 1}], PEER_THRESHOLD)  # its imports are not timed
    analyser.analyse("Nor is loading the analyser", "")
    start = time.process_time()
    analysed = analyser.analyse_all([(title, text, "") for title, text in sample.first_day])
    PEERS[name]([features.counts for features in analysed], PEER_THRESHOLD)
    return time.process_time() - start


@cache
def _sample(path: Path) -> CorpusSample:
    articles = [each for each in read_articles(path) if isinstance(each, Incoming)]
    if not (entries := collect(articles, datetime.now(UTC))):
        raise IntakeError(f"{path} holds no article.")
    end = entries[0].time + timedelta(days=1)
    texts = [(each.forms[0].title, each.forms[0].text) for each in entries if each.time < end]
    return CorpusSample(len(entries), language_among(articles), texts)


def _cluster(path: Path) -> Cost:
    with TemporaryDirectory() as folder:
        return _measure("manage.py", "cluster", path, "--output", Path(folder, "events.csv"))


def _peer(name: str, path: Path) -> Cost:
    with TemporaryDirectory() as folder:
        sample = Path(folder, "sample.json")
        sample.write_text(json.dumps(_sample(path)))
        cost = _measure("-m", __name__, name, sample)
    return cost._replace(seconds=float(cost.output))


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
    print(time_peer(sys.argv[1], CorpusSample(*json.loads(Path(sys.argv[2]).read_text()))))
