"""How long a posted article takes to reach its event, on PostgreSQL, Celery and gunicorn.

python -m benchmarks.api_latency ARTICLES postgres://127.0.0.1/postgres
"""

import argparse
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

import numpy as np
import requests

from benchmarks.dense import ArticleFields
from benchmarks.gauges import ask
from benchmarks.install import Install, scratch_database, wait_for
from events.api.limits import BATCH_ARTICLES, LARGEST_PAGE
from newsfold.intake.tables import read_table

POSTS_PER_SECOND = 20
POSTS = 600
UNDESCRIBED = """SELECT 1 FROM events_stalemark UNION ALL SELECT 1 FROM events_stream
    WHERE last_decision NOT IN (SELECT position FROM events_descriptioncursor) LIMIT 1"""


class Api:
    def __init__(self, install: Install) -> None:
        token = install.python("print(Token(name='benchmark', can_post=True).issue())")
        self.url = f"{install.url}/api/v1"
        self.headers = {"Authorization": f"Bearer {token}"}

    def call(self, method: str, path: str, **options: Any) -> Any:
        reply = requests.request(method, self.url + path, headers=self.headers, **options)
        reply.raise_for_status()
        return reply.json()

    def post(self, rows: list[ArticleFields]) -> list[int]:
        """The ids of the new articles."""
        results = self.call("POST", "/streams/news/articles", json=rows)["results"]
        return [result["article"] for result in results if result["outcome"] == "new"]


def fill_window(api: Api, rows: list[ArticleFields]) -> int:
    """Cluster the earlier articles, and return the cursor after them."""
    starts = range(0, len(rows), BATCH_ARTICLES)
    ids = [pk for start in starts for pk in api.post(rows[start : start + BATCH_ARTICLES])]
    wait_for(lambda: api.call("GET", f"/articles/{max(ids)}")["event"], "the earlier articles")
    return api.call("GET", "/streams")[0]["cursor"]


def latencies(api: Api, rows: list[ArticleFields], cursor: int) -> list[float]:
    """From the moment that each post was due until a client that follows the changes sees it."""
    start = time.monotonic()
    due: dict[int, float] = {}
    seen: dict[int, float] = {}

    def post(turn: int) -> None:
        moment = start + turn / POSTS_PER_SECOND
        time.sleep(max(0, moment - time.monotonic()))
        due.update(dict.fromkeys(api.post([rows[turn]]), moment))

    def all_seen() -> bool:
        nonlocal cursor
        page = api.call("GET", f"/streams/news/changes?cursor={cursor}&limit={LARGEST_PAGE}")
        cursor = page["cursor"]
        for pk in (pk for change in page["items"] for pk in change["articles"]):
            seen.setdefault(pk, time.monotonic())
        return all(future.done() for future in posts) and due.keys() <= seen.keys()

    with ThreadPoolExecutor(POSTS_PER_SECOND) as pool:
        posts = [pool.submit(post, turn) for turn in range(len(rows))]
        wait_for(all_seen, "the posted articles", 300)
    for future in posts:
        future.result()
    return [seen[pk] - moment for pk, moment in due.items()]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("articles", type=Path)
    parser.add_argument("server", help="A PostgreSQL server on which to make a scratch database.")
    options = parser.parse_args()
    rows = [row.cells for row in read_table(options.articles).rows()]
    with (
        tempfile.TemporaryDirectory() as folder,
        scratch_database(options.server) as database,
        Install(Path(folder), database) as install,
    ):
        install.prepare()
        install.start_redis()
        install.start_worker()
        install.start_beat()
        install.start_web()
        api = Api(install)
        cursor = fill_window(api, rows[:-POSTS])
        wait_for(lambda: not ask(install, UNDESCRIBED), "the earlier events' descriptions")
        seconds = latencies(api, rows[-POSTS:], cursor)
    median, high, worst = np.percentile(seconds, [50, 95, 100])
    print(f"{len(seconds)} articles at {POSTS_PER_SECOND} posts a second, from post to event:")
    print(f"median {median:.2f} s, 95th percentile {high:.2f} s, worst {worst:.2f} s")


if __name__ == "__main__":
    main()
