"""Times search, Compare and the reading pages on a large archive.

It imports one file, and then fills the database directly with copies of the result. The file's own
days hold ten copies at once, and the other copies lie before them, one after another.
"""

import argparse
import re
import tempfile
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import ExitStack
from importlib import import_module
from pathlib import Path

import numpy as np
import psutil
from django.contrib.auth import get_user_model
from django.db import connection, transaction
from django.test import Client

from benchmarks.dense import COPIES, read_rows
from benchmarks.install import Install
from benchmarks.postgres import Postgres
from benchmarks.tables import markdown

HEADER = ["Page", "Median", "95th percentile", "CPU, median", "CPU, 95th percentile"]


def timings(client: Client, addresses: Mapping[str, Sequence[str]]) -> Iterator[list[str]]:
    cpu_seconds = _cpu_clock()

    def timed(address: str) -> tuple[float, float]:
        wall, cpu = time.perf_counter(), cpu_seconds()
        if (status := client.get(address).status_code) != 200:
            raise RuntimeError(f"{address} gave status {status}.")
        return time.perf_counter() - wall, cpu_seconds() - cpu

    for kind, some in addresses.items():
        timed(some[0])  # The first request loads templates and stemmers.
        figures = np.percentile(list(map(timed, some)), [50, 95], axis=0).T.flat
        yield [kind, *(f"{1000 * seconds:,.0f} ms" for seconds in figures)]


def _cpu_clock() -> Callable[[], float]:
    """This process's CPU time and, on PostgreSQL, that of the server's process for it."""
    if connection.vendor == "sqlite":
        return time.process_time
    with connection.cursor() as cursor:
        # Parallel workers would shorten a request by time that this clock cannot see.
        cursor.execute("SET max_parallel_workers_per_gather = 0")
        cursor.execute("SELECT pg_backend_pid()")
        server = psutil.Process(cursor.fetchone()[0])
    return lambda: time.process_time() + sum(server.cpu_times()[:2])


def measure(install: Install, options: argparse.Namespace) -> None:
    install.manage("migrate")
    install.attach()
    import config.wsgi  # noqa: F401, it sets the garbage collector as a web server has it
    from benchmarks.archive import grow
    from benchmarks.page_addresses import Addresses
    from events.models import Article, Stream

    if not Article.objects.exists():
        install.manage("import_articles", options.articles.resolve())
    stream, rows = Stream.objects.get(), read_rows(options.articles)
    if stream.articles.count() <= len(rows):
        grow(stream, options.size, COPIES)
    print(f"{stream.articles.count():,} articles on {connection.display_name}\n", flush=True)
    with transaction.atomic():
        client = Client(headers={"host": "localhost"})
        client.force_login(get_user_model().objects.create(username="benchmark"))
        kinds = Addresses(stream, rows, options.requests).by_kind()
        chosen = {kind: some for kind, some in kinds.items() if re.search(options.only, kind)}
        import_module("config.wsgi")  # It tunes the garbage collector, as for the served site.
        print(markdown([HEADER, *timings(client, chosen)]))
        transaction.set_rollback(True)  # A kept database is left without the account and subjects.


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.pages", description=__doc__)
    parser.add_argument("articles", type=Path, help="Dated, and covering more than two weeks.")
    parser.add_argument("--size", type=int, default=500_000, help="Default: %(default)s articles.")
    parser.add_argument("--requests", type=int, default=40, help="For a row. Default: %(default)s.")
    parser.add_argument("--only", default="", help="A pattern for the rows to time.")
    parser.add_argument(
        "--database",
        metavar="URL",
        help="An empty database on this machine, which is filled once and kept for later runs. "
        "By default a PostgreSQL server is started, and removed afterwards.",
    )
    options = parser.parse_args()
    with ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        url = options.database or stack.enter_context(Postgres()).url
        measure(stack.enter_context(Install(folder, url)), options)


if __name__ == "__main__":
    main()
