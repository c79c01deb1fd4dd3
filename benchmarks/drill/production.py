"""Faults at every stage in production: PostgreSQL, Redis, Celery's workers and beat, gunicorn."""

import json
import random
import time
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager
from itertools import cycle
from typing import TypeVar

import requests
from django.db.models import F, Q

from benchmarks.drill import checks, meddling
from benchmarks.drill.meddling import Rows
from benchmarks.drill.relay import Relay
from benchmarks.drill.report import expect, passed
from benchmarks.drill.stack import WORKERS, Stack, Trap
from benchmarks.install import wait_for
from benchmarks.receivers import MailServer, Receiver, Webhook
from events.alerts.tasks import send_alerts
from events.background.jobs import Job
from events.models import Delivery, Import, OwedAlert, Pending, Stream, Token, Watch
from events.pipeline.importing import Importer, read_file
from events.pipeline.tasks import cluster_pending, recluster_streams
from events.store import articles, descriptions, unindexed
from events.store.bulk import chunks
from events.store.imports import request_undo
from events.uploads.tasks import import_uploads

ROWS_A_POST, FIRST_ROWS = 12, 100
PATIENCE_SECONDS, NUDGE_SECONDS = 240, 0.7
# The tables that each stage writes. A fault comes just after a write to one of them.
TABLES = {
    "storing": ("article", "sighting", "pending"),
    "analysing": ("storedfeatures",),
    "placing": ("event", "story", "seed", "membership", "decision", "term", "storedfeatures"),
    "indexing": ("searchentry", "unindexedrange"),
    "describing": ("eventdescription", "stalemark", "descriptioncursor"),
    "alerting": ("watch", "hit", "listedarticle", "owedalert", "delivery"),
    "undoing": ("article", "receipt", "membership", "import", "decision"),
    "regrouping": ("term",),
}
# One of each comes first. The rest are drawn by these weights.
FAULTS = {
    **{"storing": 2, "analysing": 5, "placing": 9, "describing": 6, "alerting": 8, "sending": 3},
    **{"indexing": 3, "undoing": 3, "regrouping": 2, "mail down": 2, "webhook down": 2},
    **{"Redis wiped": 1, "Redis down": 1},
}
BLOWS = {"process killed": 15, "PostgreSQL crashed": 4, "service killed": 1}

Result = TypeVar("Result")


class Drill:
    """Editors correct the stream `news`. Mistaken imports come to the stream `mended`."""

    def __init__(
        self, stack: Stack, relay: Relay, mail: MailServer, webhook: Webhook, rng: random.Random
    ) -> None:
        self.stack, self.relay, self.mail, self.webhook, self.rng = stack, relay, mail, webhook, rng
        self.news, self.mended = (Stream.objects.create(name=name) for name in ("news", "mended"))
        self.token = Token(name="drill", can_post=True).issue()
        self.unsent: dict[Stream, Iterator[Rows]] = {}
        self.posts: defaultdict[Stream, list[Rows]] = defaultdict(list)
        self.corrections: list[meddling.Correction] = []
        self.faults: Counter[tuple[str, str]] = Counter()
        self.receivers = cycle([webhook, mail])

    def run(self, rows: Rows, faults: int) -> None:
        articles.MOST_INDEXED_AT_ONCE = 0  # The drill's small imports go the way of large ones.
        for stream in (self.news, self.mended):
            self.unsent[stream] = chunks(rows[FIRST_ROWS:], ROWS_A_POST)
            self._post(stream, rows[:FIRST_ROWS])
        self._settle()
        watches = checks.start_watching(self.news, self.webhook.url, self.stack.install.url)
        planned = iter(FAULTS)
        while (fault := next(planned, "")) or self.faults.total() < faults:
            fault = fault or self._draw(FAULTS)
            print(f"{self.faults.total() + 1:<7} {fault}", flush=True)
            self._make(fault)
            self._settle()
        self.relay.stop()
        self.stack.stop()
        self._verify(watches)

    def _make(self, fault: str) -> None:
        match fault:
            case "storing":
                self._break_storing()
            case "indexing":
                self._break_indexing()
            case "undoing" | "regrouping":
                self._break_undoing(fault)
            case "sending":
                self._break_sending(next(self.receivers))
            case "mail down" | "webhook down":
                self._take_down(fault, self.mail if fault == "mail down" else self.webhook)
            case "Redis wiped" | "Redis down":
                self._break_redis(fault)
            case _:
                self._break_stage(fault)

    def _break_storing(self) -> None:
        rows = self._next_rows(self.news)
        with ThreadPoolExecutor() as client, self._trap("web", "storing") as trap:
            answer = client.submit(self._is_acknowledged, self.news, rows)
            self._strike("storing", self._await(trap.caught, "a post"))
            if answer.result():
                raise SystemExit("FAILED  a post that was never committed was acknowledged")
        self._post(self.news, rows)

    def _break_stage(self, stage: str) -> None:
        job = send_alerts if stage == "alerting" else cluster_pending
        with self._trap("cluster", stage) as trap:
            self._post(self.mended if stage == "analysing" else self.news)
            # A second kill hits the same articles as they go singly. Some more would look like an
            # article that kills its worker, which is rightly set aside.
            if stage in ("analysing", "placing") and self.rng.random() < 0.25:
                self.stack.kill_process(self._await(trap.caught, stage, job))
                self.faults[stage, "process killed"] += 1
                trap.set_again()
            self._strike(stage, self._await(trap.caught, stage, job))
        self._correct()

    def _break_indexing(self) -> None:
        with self._trap("cluster", "indexing") as trap:
            self._import(self.news, rows := self._next_rows(self.news))
            self.posts[self.news].append(rows)
            self._strike("indexing", self._await(trap.caught, "indexing", cluster_pending))
        self._correct()

    def _break_sending(self, receiver: Receiver) -> None:
        """The message has arrived, but its sender dies before it hears so."""
        count = len(receiver.received)
        receiver.answering.clear()
        self._post(self.news)
        self._await(lambda: len(receiver.received) > count, "a message", send_alerts)
        sender = self._await(lambda: self.stack.connected_to(receiver.port), "its sender")
        self.stack.kill_process(sender)
        receiver.answering.set()
        self.faults["sending", "process killed"] += 1

    def _break_undoing(self, stage: str) -> None:
        rows = self._next_rows(self.mended)
        mistakes = meddling.mistaken_rows(self.posts[self.mended][-1], rows)
        mistaken = self._import(self.mended, mistakes)
        self._post(self.mended, rows)
        self._settle()
        with self._trap("evaluation", stage) as trap:
            request_undo(mistaken, None)
            self._strike(stage, self._await(trap.caught, stage, import_uploads))
        meddling.correct_at_random(self.mended.pk, self.rng, ["merge and undo"])

    def _take_down(self, fault: str, receiver: Receiver) -> None:
        """More news comes, and a worker dies, while the first message is still being tried."""
        receiver.stop()
        self._post(self.news)
        self._await(Delivery.objects.exclude(error="").exists, "a failed try", send_alerts)
        self._await(lambda: not Pending.objects.exists(), "the queue", cluster_pending)
        self._break_stage("placing")
        receiver.start()
        self.faults["outage", fault] += 1

    def _break_redis(self, fault: str) -> None:
        """Nothing but beat wakes the workers afterwards."""
        if fault == "Redis down":
            self.stack.stop_redis()
            self._post(self.news)
            self.stack.start_redis()
        else:
            self._post(self.news)
            self.relay.wipe()
        self._await(lambda: not Pending.objects.exists(), "the queue")
        self._await(_all_is_sent, "the alerts")
        self.faults["outage", fault] += 1

    @contextmanager
    def _trap(self, role: str, stage: str) -> Iterator[Trap]:
        table = self.rng.choice(TABLES[stage])
        with closing(Trap(self.stack.install.database_url, role, table)) as trap:
            yield trap

    def _strike(self, stage: str, name: str) -> None:
        blow = self._draw(BLOWS)
        # Even the shortest drill crashes PostgreSQL.
        if stage == "placing" and not self.faults[stage, "PostgreSQL crashed"]:
            blow = "PostgreSQL crashed"
        if blow == "PostgreSQL crashed":
            self.stack.crash_postgres()
            self.stack.start_postgres()
        elif blow == "service killed" and name != "web":
            self.stack.kill_service(name)
        else:
            self.stack.kill_process(name)
            blow = "process killed"
        self.faults[stage, blow] += 1

    def _correct(self) -> None:
        """These race the workers as they recover."""
        time.sleep(self.rng.uniform(0, 0.5))
        if correction := meddling.correct_at_random(self.news.pk, self.rng):
            self.corrections.append(correction)

    def _import(self, stream: Stream, rows: Rows) -> Import:
        path = self.stack.install.folder / "imported.jsonl"
        path.write_text("".join(json.dumps(row) + "\n" for row in rows))
        stream.refresh_from_db()
        importer = Importer(stream)
        importer.take([read_file(stream, path, {})], lambda count: None)
        return importer.results[0].file_import

    def _next_rows(self, stream: Stream) -> Rows:
        if len(rows := next(self.unsent[stream], [])) < ROWS_A_POST:
            raise SystemExit("The articles ran out before the faults did. Give a larger file.")
        return rows

    def _post(self, stream: Stream, rows: Rows | None = None) -> None:
        rows = rows or self._next_rows(stream)
        if not self._is_acknowledged(stream, rows):
            raise SystemExit("FAILED  a post was refused while PostgreSQL and the site were up")
        self.posts[stream].append(rows)

    def _is_acknowledged(self, stream: Stream, rows: Rows) -> bool:
        headers = {"Authorization": f"Bearer {self.token}"}
        url = f"{self.stack.install.url}/api/v1/streams/{stream.name}/articles"
        try:
            return requests.post(url, json=rows, headers=headers, timeout=PATIENCE_SECONDS).ok
        except requests.ConnectionError:
            return False

    def _settle(self) -> None:
        waiting = Pending.objects.filter(set_aside=False)
        self._await(lambda: not waiting.exists(), "the queue", cluster_pending)
        if aside := Pending.objects.first():
            raise SystemExit(f"FAILED  an article was set aside: {aside.error}")
        undoing = Import.objects.filter(Q(status="undoing") | Q(regroup_after__isnull=False))
        self._await(lambda: not undoing.exists(), "the undo", import_uploads)
        regrouping = Stream.objects.exclude(next_options=None)
        self._await(lambda: not regrouping.exists(), "re-clustering", recluster_streams)
        self._await(lambda: not unindexed.waiting_streams(), "the index", cluster_pending)
        self._await(_all_is_described, "the descriptions", cluster_pending)
        self._await(_all_is_sent, "the alerts", send_alerts)

    def _await(
        self, condition: Callable[[], Result | None], what: str, job: Job | None = None
    ) -> Result:
        """Waking the job only spares the drill the wait for beat."""
        next_nudge = 0.0

        def nudging() -> Result | None:
            nonlocal next_nudge
            if not (result := condition()) and job and time.monotonic() > next_nudge:
                job.wake()
                next_nudge = time.monotonic() + NUDGE_SECONDS
            return result

        return wait_for(nudging, what, PATIENCE_SECONDS)  # type: ignore[return-value]

    def _draw(self, weights: dict[str, int]) -> str:
        return self.rng.choices(list(weights), list(weights.values()))[0]

    def _verify(self, watches: dict[Watch, set[int]]) -> None:
        for (stage, blow), count in sorted(self.faults.items()):
            print(f"{count:>7} {stage}: {blow}")
        passed(f"the site recovered from {self.faults.total()} kills and outages")
        expect(self.relay.doubled > 0, f"all {self.relay.doubled} Celery messages came twice")
        checks.check_data()
        checks.check_logs([self.stack.install.log(name) for name in (*WORKERS, "web")])
        checks.check_alerts(watches, self.mail, self.webhook, self.stack.install.url)
        checks.check_stream(self.news, self.posts[self.news], self.corrections)
        checks.check_stream(self.mended, self.posts[self.mended], [])


def _all_is_described() -> bool:
    return not any(map(descriptions.is_behind, Stream.objects.all()))


def _all_is_sent() -> bool:
    """These are asked in the order of an alert's way, so that none slips between two."""
    behind = Watch.objects.exclude(position=F("stream__last_decision"))
    waiting = (behind, OwedAlert.objects, Delivery.objects.filter(sent=None))
    return not any(rows.exists() for rows in waiting)
