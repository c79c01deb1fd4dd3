from datetime import timedelta

from django.utils import timezone

from events.models import Decision, Heartbeat, Pending
from events.store.articles import store_articles
from tests.news import FIRE, VOTE, article, cluster_all, publish


def long_ago():
    return timezone.now() - timedelta(minutes=5)


def test_a_quiet_day_is_healthy_and_a_silent_worker_is_not(client, db):
    cluster_all()
    assert client.get("/healthz").json()["status"] == "ok"

    Heartbeat.objects.update(seen=long_ago())
    assert client.get("/healthz").status_code == 503
    assert client.get("/healthz?only=web").status_code == 200


def test_an_old_backlog_is_healthy_only_while_it_moves(client, stream):
    publish(stream, article(FIRE))
    store_articles(stream, [article(VOTE)])
    Pending.objects.update(since=long_ago())
    assert client.get("/healthz").status_code == 200

    Decision.objects.update(created=long_ago())
    health = client.get("/healthz").json()
    assert (health["status"], health["pending"]) == ("stalled", 1)
