"""Runs in the lab, on one stack of PostgreSQL, Redis, Celery and gunicorn that the tests share."""

import json
import shutil
from types import SimpleNamespace

import psutil
import pytest

from benchmarks.gauges import ask
from benchmarks.install import Install, wait_for
from events import demo

pytestmark = pytest.mark.services

# The long sweep would take minutes. The tests repeat these two runs, as a user can.
FURNISH = f"""
from django.core.management import call_command
from evaluation.gold_sets.from_streams import save_day_as_gold
call_command("import_articles", {str(demo.ARTICLES)!r}, "--stream=news")
stream = Stream.objects.get()
gold = save_day_as_gold(stream, stream.articles.latest("time").time.date(), None)
for thresholds in ([0.8, 0.9], [0.05 + step / 1e6 for step in range(3000)]):
    plan = [dict(method="c3m", threshold=threshold) for threshold in thresholds]
    Run.objects.create(gold_set=gold, data_hash=gold.data_hash, kind="sweep", plan=plan)
Run.objects.update(status="cancelled", finished=gold.created)
"""
SHORT_SWEEP, LONG_SWEEP = 1, 2


@pytest.fixture(scope="module")
def site(tmp_path_factory, prepared_postgres):
    if not shutil.which("redis-server"):
        pytest.skip("redis-server is not on PATH.")
    with prepared_postgres() as url, Install(tmp_path_factory.mktemp("runs"), url) as install:
        install.python(FURNISH)
        install.start_redis()
        worker = install.start_worker("evaluation")
        install.start_web()
        with install.session() as session:
            yield SimpleNamespace(install=install, worker=worker, session=session)


def post(site, path, **form):
    form["csrfmiddlewaretoken"] = site.session.cookies["csrftoken"]
    reply = site.session.post(f"{site.install.url}/evaluation/runs/{path}/", form)
    reply.raise_for_status()
    return reply


def value(site, query):
    return ask(site.install, query)[0]


def status(site, run):
    return value(site, f"SELECT status FROM evaluation_run WHERE id = {run}")


def trials(site, run):
    return value(site, f"SELECT count(*) FROM evaluation_trial WHERE run_id = {run}")


def repeat(site, run):
    post(site, f"{run}/repeat")
    return value(site, "SELECT max(id) FROM evaluation_run")


def under_way(site):
    run = repeat(site, LONG_SWEEP)
    wait_for(lambda: trials(site, run), "a first setting")
    return run


def finished(site):
    run = repeat(site, SHORT_SWEEP)
    wait_for(lambda: status(site, run) not in ("queued", "running"), "the short sweep")
    assert (status(site, run), trials(site, run)) == ("done", 2)
    return run


def test_cancelling_keeps_what_was_scored_and_frees_the_worker(site):
    run = under_way(site)
    post(site, f"{run}/cancel")
    scored = trials(site, run)
    finished(site)
    assert (status(site, run), trials(site, run)) == ("cancelled", scored)


def test_a_run_whose_worker_dies_says_so_and_holds_up_no_other(site):
    run = under_way(site)
    (child,) = psutil.Process(site.worker.pid).children()
    child.kill()
    finished(site)
    assert status(site, run) == "running"
    # This spares the test the half minute of silence after which a run is given up.
    silence = "claimed = claimed - interval '30 seconds'"
    ask(site.install, f"UPDATE evaluation_run SET {silence} WHERE id = {run}")
    finished(site)
    assert status(site, run) == "failed"
    page = site.session.get(f"{site.install.url}/evaluation/runs/{run}/").text
    assert "Its worker stopped before it finished" in page


def test_applying_a_setting_regroups_the_stream_and_keeps_its_addresses(site):
    live = "SELECT id FROM events_event WHERE merged_into_id IS NULL"
    before = ask(site.install, live)
    post(site, f"{finished(site)}/apply", stream=value(site, "SELECT id FROM events_stream"))
    wait_for(lambda: value(site, "SELECT next_options IS NULL FROM events_stream"), "regrouping")
    options = json.loads(value(site, "SELECT options::text FROM events_stream"))
    assert options["threshold"] in (0.8, 0.9)
    after = ask(site.install, live)
    assert len(after) > len(before)
    assert set(before) <= set(ask(site.install, "SELECT id FROM events_event"))
    assert site.session.get(f"{site.install.url}/events/{before[0]}/").ok
