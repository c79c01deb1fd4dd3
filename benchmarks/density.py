"""How the default method scales in memory: a dense stream, a restart and identical articles."""

import time
from argparse import ArgumentParser
from collections import defaultdict, deque
from collections.abc import Callable, Iterable, Iterator
from datetime import datetime
from itertools import islice
from pathlib import Path

import psutil

from benchmarks.dense import COPIES, ArticleFields, dense_rows, read_rows
from benchmarks.tables import markdown
from newsfold.clustering.c3m import C3M
from newsfold.clustering.grouping import Grouping
from newsfold.clustering.options import PUBLISHER_RULES
from newsfold.clustering.settings import Settings
from newsfold.clustering.types import DAY, Document, HeldEvent, Member, seconds
from newsfold.collection import ARTICLES_AT_ONCE
from newsfold.intake.limits import MEGABYTE
from newsfold.memory import rare_collections
from newsfold.text.language import language_of

IDENTICAL = (2000, 20_000)


def density_table(rows: list[ArticleFields], settings: Settings, copies: int) -> str:
    header = ["Density", "Articles", "In the window", "µs an article", "Process memory", "Restart"]
    lines = [_density_line(rows, settings, each) for each in (1, copies)]
    return markdown([header, *lines])


def identical_table(row: ArticleFields, settings: Settings) -> str:
    lines = [["µs an article", *(f"{size:,} identical" for size in IDENTICAL)]]
    for rule in PUBLISHER_RULES:
        chosen = Settings(language=settings.language, publisher_rule=rule)
        costs = (_identical_cost(row, C3M(chosen), size) for size in IDENTICAL)
        lines.append([f"`{rule}`", *(f"{cost:.0f}" for cost in costs)])
    return markdown(lines)


def _density_line(rows: list[ArticleFields], settings: Settings, copies: int) -> list[str]:
    method, grouping = C3M(settings), Grouping()
    members: dict[int, Member] = {}
    stream = list(dense_rows(rows, copies))
    start = time.process_time()
    for verdict in method.run_in_time_order(_documents(stream, method)):
        grouping.add(verdict)
        members[verdict.member.number] = verdict.member
    cost = (time.process_time() - start) / len(members) * 1e6
    del stream
    memory = psutil.Process().memory_info().rss / MEGABYTE
    days = method.days_around(members[len(members)].time // DAY)
    window = [member for member in members.values() if member.time // DAY in days]
    restart = _restart_seconds(C3M(settings), window, grouping, members)
    figures = f"{cost:.0f}", f"{memory:,.0f} MB", f"{restart:.1f} s"
    return [f"{copies}×", f"{len(members):,}", f"{len(window):,}", *figures]


def _restart_seconds(
    method: C3M, window: list[Member], grouping: Grouping, members: dict[int, Member]
) -> float:
    events = defaultdict(list)
    for member in window:
        events[grouping.final[member.number]].append(member)

    def take_back() -> None:
        for member in window:
            method.count(member)
        for number, held in events.items():
            method.hold(HeldEvent(number, members[number].time, held))
        method.decide_all([])  # The last of them wait for a decision.

    return _seconds(take_back)


def _identical_cost(row: ArticleFields, method: C3M, size: int) -> float:
    verdicts = method.run(_documents([row] * size, method))
    return _seconds(lambda: deque(verdicts, maxlen=0)) / size * 1e6


def _documents(rows: Iterable[ArticleFields], method: C3M) -> Iterator[Document]:
    analyser, publishers = method.analyser(), dict[str, int]()
    numbered = enumerate(rows, 1)
    while batch := list(islice(numbered, ARTICLES_AT_ONCE)):
        analysed = analyser.analyse_all([(row["title"], row["text"], "") for _, row in batch])
        for (number, row), features in zip(batch, analysed, strict=True):
            publisher = publishers.setdefault(row["source"], len(publishers))
            yield Document(number, _time(row), publisher, features)


def _time(row: ArticleFields) -> int:
    return seconds(datetime.fromisoformat(row["published"]))


def _seconds(work: Callable[[], object]) -> float:
    start = time.process_time()
    work()
    return time.process_time() - start


def main(arguments: list[str] | None = None) -> None:
    parser = ArgumentParser(prog="python -m benchmarks.density", description=__doc__)
    parser.add_argument("articles", type=Path, help="Some weeks of dated articles.")
    parser.add_argument("--copies", type=int, default=COPIES)
    options = parser.parse_args(arguments)
    rows = sorted((row for row in read_rows(options.articles) if row["published"]), key=_time)
    if not rows:
        parser.error(f"{options.articles} has no dated article.")
    language = language_of((row["language"] for row in rows), (row["title"] for row in rows))
    with rare_collections():
        print(density_table(rows, Settings(language=language), options.copies), flush=True)
        print(f"\n{identical_table(rows[0], Settings(language=language))}", flush=True)


if __name__ == "__main__":
    main()
