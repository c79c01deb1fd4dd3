"""Gives every table a row, so that a test of backups covers them all. Add each new table here."""

from django.apps import apps
from django.contrib.admin.models import ADDITION, LogEntry
from django.contrib.auth.models import Permission
from django.utils import timezone

from events import models as m
from events.store.articles import store_articles
from tests.news import FIRE, START, VOTE, article, publish
from tests.routes import furnish

TEXT = 'Čačak 東京 🙂 "quoted" \\N\ttab\nline'


def fill_every_table(client, stream, editor):
    first, _ = publish(stream, article(FIRE, text=TEXT), article(FIRE, "b.example", 5))
    site = furnish(stream, first, editor, TEXT)
    store_articles(stream, [article(VOTE)])
    now = timezone.now()

    site.watch.subscriptions.get().owed_alerts.create(hit=site.watch.hits.get(), due=now)
    m.ConfirmationRequest.objects.create(user=editor, address="a@example.org")
    stream.feeds.get().gaps.create(start=START, end=now, cause="failing", bridged=False)
    m.Token(name=TEXT, stream=stream).issue()
    m.Visit.objects.create(user=editor, stream=stream, time=now, number=1)
    file_import = stream.imports.create(name=TEXT, created=now)
    turn = {"after": 0, "received": now, "time": now, "position": 0}
    file_import.receipts.create(article_id=first, outcome="known", exact=-1, stated={}, **turn)
    m.Original.objects.create(article_id=first, edited=False, last_sighting=1)
    stream.former_names.create(name="old-news")
    site.event.former_memberships.get_or_create(article_id=first)
    stream.stories.create(title=TEXT).former_memberships.create(article_id=first)
    stream.publisher_merges.create(kept=stream.publishers.first(), names={"9": TEXT}, belongings={})
    known = {"stream": stream, "day": START.date(), "is_latest": True, "names": [["key", TEXT]]}
    stream.stories.first().descriptions.create(short_names=[["en", TEXT]], **known)
    stream.unindexed.create(first=first, last=first)
    stream.stale_marks.create(kind="article", target=first)

    editor.user_permissions.add(Permission.objects.first())
    LogEntry.objects.log_actions(editor.pk, [stream], ADDITION)
    client.post("/login/", {"username": "editor", "password": "editor's password"})
    client.post("/login/", {"username": "nobody", "password": "wrong"})
    # Newsfold's settings leave these two of django-axes empty.
    attempt = apps.get_model("axes.AccessAttempt").objects.get()
    apps.get_model("axes.AccessAttemptExpiration")(access_attempt=attempt, expires_at=now).save()
    apps.get_model("axes.AccessFailureLog").objects.create(username="nobody")


def every_row():
    models = apps.get_models(include_auto_created=True)
    return {
        model._meta.label: list(model._base_manager.order_by("pk").values()) for model in models
    }
