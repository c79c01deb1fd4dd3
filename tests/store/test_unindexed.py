"""A large import is placed first and indexed afterwards. Here every import counts as large."""

import pytest
from django.core.management import call_command

from events.models import OwedAlert, SearchEntry, Stream
from events.pipeline import turns
from events.pipeline.indexing import index_all
from events.selectors.search import matches
from events.store import articles, unindexed
from events.store.articles import store_articles
from newsfold.text.query import parse_query
from tests.alerts.alerting import find, minutes_at, subscribed, watching
from tests.api.conftest import client_for, get
from tests.news import FIRE, MATCH, VOTE, article, assert_sound, cluster_all, event_of, publish
from tests.store.test_imports import URL, file_of, imported, take, undo

NOTICE = "An import is still being indexed"


@pytest.fixture(autouse=True)
def every_import_is_large(monkeypatch):
    monkeypatch.setattr(articles, "MOST_INDEXED_AT_ONCE", 0)
    monkeypatch.setattr(articles, "ARTICLES_PER_COMMIT", 2)


def found(stream, query):
    return set(matches(stream, parse_query(query)).values_list("article__title", flat=True))


def fresh(title, publisher="a.example"):
    return article(title, publisher, minutes_at(3))


def test_a_worker_places_an_import_and_then_indexes_it(stream, monkeypatch):
    monkeypatch.setattr(turns, "REST_FACTOR", 0)
    made = take(stream, file_of(map(article, (FIRE, VOTE, MATCH))))
    stream.imports.update(status="storing")
    worker = turns.Worker()
    worker.take_turn()
    assert (stream.memberships.count(), unindexed.count(stream)) == (3, 3)
    assert_sound(stream)

    made.save()
    worker.take_turn()
    assert (unindexed.count(stream), found(stream, "fire")) == (0, {FIRE})
    assert_sound(stream)


def test_a_post_is_found_at_once_and_no_article_seems_to_lack_its_words(stream):
    imported(stream, article(FIRE), article(MATCH))
    publish(stream, article(VOTE))
    assert found(stream, f'"{VOTE}"') == found(stream, "language:en -fire") == {VOTE}
    index_all(stream.pk)
    assert found(stream, "language:en -fire") == {VOTE, MATCH}


def test_an_edit_made_before_indexing_is_what_is_found(stream):
    imported(stream, article(FIRE, url=URL, text="Crews came from Osijek."))
    store_articles(stream, [article(FIRE, url=URL, text="Crews came from Vukovar.")])
    index_all(stream.pk)
    assert (found(stream, "Osijek"), found(stream, "Vukovar")) == (set(), {FIRE})


def test_an_import_that_is_undone_before_indexing_leaves_no_entry(stream):
    undo(imported(stream, article(FIRE), article(VOTE)))
    index_all(stream.pk)
    assert (SearchEntry.objects.count(), unindexed.count(stream)) == (0, 0)


def test_a_range_indexes_only_its_own_streams_articles(stream):
    other = Stream.objects.create(name="other", language="en")
    for each, title in ((stream, FIRE), (other, VOTE), (stream, MATCH)):
        imported(each, article(title), name=title[:9])
    stream.unindexed.update(last=stream.articles.latest("pk").pk)
    index_all(stream.pk)
    assert not SearchEntry.objects.filter(article__stream=other).exists()
    assert found(stream, "language:en -fire") == {MATCH}


@pytest.mark.parametrize("is_made_first", [True, False])
def test_a_watch_misses_nothing_that_was_placed_before_it_was_indexed(
    stream, reader, is_made_first, settings
):
    settings.EMAIL_HOST = "mail.example"
    publish(stream, fresh(VOTE))
    watch = is_made_first and watching(stream, reader, "fire")
    imported(stream, fresh(FIRE))
    watch = watch or watching(stream, reader, "fire")
    subscribed(watch, "email", "reader@example.org")
    watch.user.destinations.update(confirmed=True)
    find()
    assert not watch.hits.exists()
    index_all(stream.pk)
    find()
    assert (watch.hits.count(), OwedAlert.objects.count()) == (1, is_made_first)


def test_a_watch_saved_during_an_import_alerts_on_what_comes_after_it_alone(
    stream, reader, settings
):
    settings.EMAIL_HOST = "mail.example"
    imported(stream, fresh(VOTE))
    publish(stream, fresh(FIRE))
    watch = watching(stream, reader, f'"{VOTE}" OR "{FIRE}" OR "{MATCH}"')
    subscribed(watch, "email", "reader@example.org")
    watch.user.destinations.update(confirmed=True)
    [later] = publish(stream, fresh(MATCH))
    assert watch.hits.count() == 1
    index_all(stream.pk)
    find()
    assert (watch.hits.count(), OwedAlert.objects.get().hit.event) == (3, event_of(later))
    assert not stream.watches.get().looks_again


def test_pages_and_the_command_say_that_counts_are_incomplete(stream, client, editor, capsys):
    imported(stream, article(FIRE))
    subject = stream.subjects.create(name="Fires", query="fire", owner=editor)
    client.force_login(editor)
    home = stream.get_absolute_url()
    pages = [f"{home}search/?q=fire", f"{home}compare/?subject={subject.pk}"]
    pages += [f"{home}{rest}?subject={subject.pk}" for rest in ("", "rising/")]

    def noticed():
        return [NOTICE in client.get(page, follow=True).text for page in pages]

    assert all(noticed())
    call_command("search", "fire", stream=stream.name)
    assert "Up to 1 articles are not indexed yet" in capsys.readouterr().err
    index_all(stream.pk)
    assert not any(noticed())


def test_the_api_says_how_many_articles_its_counts_may_miss(stream):
    imported(stream, article(FIRE))
    subject = stream.subjects.create(name="Fires", query="fire", is_shared=True)
    api = client_for()

    def missed():
        counts = get(api, "streams/news/counts", q="fire")
        compared = get(api, "streams/news/compare", subjects=subject.pk)
        return counts["articles"], counts["unindexed"], compared["unindexed"]

    assert missed() == (0, 1, 1)
    index_all(stream.pk)
    assert missed() == (1, 0, 0)


def test_the_import_command_ends_only_when_its_articles_can_be_found(stream, tmp_path):
    path = tmp_path / "news.csv"
    path.write_text(f"title,source\n{FIRE},a.example\n")
    call_command("import_articles", path, stream=stream.name)
    cluster_all()
    assert found(stream, "fire") == {FIRE}
