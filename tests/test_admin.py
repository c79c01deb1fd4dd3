import re

import pytest
from django.contrib import admin
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.urls import reverse

from events.models import Alias, Article, Stream
from events.pipeline.tasks import recluster_streams
from events.store.articles import store_articles
from tests.news import FIRE, VOTE, article, invented_news, publish

admin.autodiscover()
MODELS = [model for model in admin.site._registry if model._meta.app_label == "events"]
SETTINGS = {"name": "news", "timezone": "UTC", "language": "en", "method": "c3m"}


def address(model, page, *arguments):
    return reverse(f"admin:events_{model._meta.model_name}_{page}", args=arguments)


def test_every_list_and_row_opens_without_a_query_for_each_row(admin_client, stream):
    publish(stream, *invented_news(seed=1, count=60))
    store_articles(stream, [article(FIRE)])
    for model in MODELS:
        with CaptureQueriesContext(connection) as queries:
            assert admin_client.get(address(model, "changelist")).status_code == 200
        assert len(queries) < 15, model
        assert admin_client.get(address(model, "changelist"), {"q": "fire"}).status_code == 200
        if row := model.objects.last():
            page = admin_client.get(address(model, "change", row.pk))
            assert page.status_code == 200
            assert page.text.count("<option") < 40, model


def test_new_settings_recluster_only_after_a_confirmation(admin_client, stream):
    publish(stream, article(FIRE), article(VOTE))
    url = address(Stream, "change", stream.pk)
    question = admin_client.post(url, {**SETTINGS, "threshold": "0.5"}).text
    assert "regroups 2 articles" in question
    assert Stream.objects.get().next_options is None

    hidden = dict(re.findall(r'type="hidden" name="(\w+)" value="([^"]*)"', question))
    assert admin_client.post(url, hidden).status_code == 302
    recluster_streams()
    assert Stream.objects.get().settings.threshold == 0.5


@pytest.mark.parametrize(
    "change", [{"threshold": "7"}, {"method": "c3m-thesis", "publisher_rule": "follow-ups"}]
)
def test_settings_that_cannot_work_are_refused(admin_client, stream, change):
    page = admin_client.post(address(Stream, "change", stream.pk), {**SETTINGS, **change})
    assert page.context["errors"]


def test_a_stream_is_deleted_with_its_articles(admin_client, stream):
    publish(stream, article(FIRE))
    url = address(Stream, "delete", stream.pk)
    assert "Articles: 1" in admin_client.get(url).text
    admin_client.post(url, {"post": "yes"})
    assert not Article.objects.exists()


def test_an_alias_sends_a_source_to_its_publisher(admin_client, stream):
    publish(stream, article(FIRE))
    publisher = stream.publishers.get()
    admin_client.post(address(Alias, "add"), {"name": "The A Times", "publisher": publisher.pk})
    [pk] = publish(stream, article(VOTE, "the a times"))
    assert Article.objects.get(pk=pk).publisher == publisher


def test_the_ticked_feeds_are_paused_and_resumed(admin_client, stream):
    ticked, _ = (stream.feeds.create(url=f"https://{name}.example/rss") for name in "ab")
    for action, paused in (("pause", [ticked]), ("poll_now", [])):
        sent = {"action": action, "_selected_action": ticked.pk}
        admin_client.post("/admin/events/feed/", sent)
        assert list(stream.feeds.filter(paused=True)) == paused


def test_the_admin_passes_its_system_checks():
    assert admin.site.check(None) == []
