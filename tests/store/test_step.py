import random
from dataclasses import replace
from datetime import UTC, datetime, timedelta

import pytest
from django.db import IntegrityError, connection, transaction
from django.utils import timezone

from events.models import Article, Decision, Membership, Pending, Stream
from events.pipeline import placing as step
from events.pipeline.placing import Clusterer
from events.store import corrections, pending
from events.store.articles import store_articles
from events.store.methods import online_method
from newsfold.clustering.grouping import Grouping
from newsfold.clustering.types import Document, seconds
from newsfold.intake.language import LanguageSettler
from newsfold.text.analysis import Analyser
from tests.news import (
    FIRE,
    MATCH,
    VOTE,
    article,
    assert_sound,
    cluster_all,
    event_of,
    invented_news,
    partition,
    publish,
    stored_partition,
)


def in_memory(stream, articles):
    method = online_method(stream.settings)
    analyser = method.analyser()
    publishers, settler = {"": None}, LanguageSettler(stream.language)
    documents = [
        Document(
            n,
            seconds(a.published),
            publishers.setdefault(a.publisher, n),
            analyser.analyse(
                a.title, a.text, settler.settle(a.title, a.text, "", publishers[a.publisher])
            ),
        )
        for n, a in enumerate(articles, 1)
    ]
    final = Grouping(map(method.decide, documents)).final
    return partition({articles[number - 1].title: event for number, event in final.items()})


@pytest.mark.parametrize(
    "options",
    [
        {},
        {"publisher_rule": "strict"},
        {"publisher_rule": "off", "window_days": 2},
        {"method": "c3m-thesis", "window_days": 6},
        {"method": "single-pass"},
    ],
    ids=str,
)
def test_batches_restarts_and_workers_do_not_change_the_grouping(db, options, monkeypatch):
    stream = Stream.objects.create(name="news", language="en", options=options)
    articles = invented_news(seed=str(options))
    for each in articles:
        store_articles(stream, [each])
    rng = random.Random(1)
    workers = [Clusterer(), Clusterer()]
    monkeypatch.setattr("events.store.day_window.IDLE_ARTICLES", 10)
    monkeypatch.setattr("events.store.window.LOADED_AT_ONCE", 10)
    while stream.pending.exists():
        if rng.random() < 0.1:
            workers[0] = Clusterer()
        assert rng.choice(workers).step(stream.pk, size=rng.choice([1, 2, 9]))

    assert stored_partition(stream) == in_memory(stream, articles)
    assert len(stored_partition(stream)) < len(articles) * 0.9
    assert_sound(stream)


def test_a_worker_that_follows_corrections_decides_as_a_fresh_one_would(db):
    articles = invented_news(seed=4, days=4)

    def run(name, next_clusterer):
        stream = Stream.objects.create(name=name, language="en")
        rng = random.Random(2)
        for start in range(0, len(articles), 10):
            store_articles(stream, articles[start : start + 10])
            cluster_all(next_clusterer())
            one, other = rng.sample(list(stream.memberships.order_by("number")), 2)
            if one.event != other.event:
                line = corrections.move([one.pk], one.event, other.event, None)
                if rng.random() < 0.4:
                    corrections.undo(line, None)
        assert_sound(stream)
        return stored_partition(stream)

    lasting = Clusterer()
    assert run("following", lambda: lasting) == run("restarting", Clusterer)


def test_it_keeps_why_an_article_went_where_it_did(stream):
    publish(stream, article(VOTE), article(FIRE, minutes=1))
    [joined] = publish(stream, article(f"Update: {FIRE}", "b.example", 5))

    membership = Membership.objects.get(pk=joined)
    words = stream.terms.filter(key__in=membership.shared_terms).values_list("word", flat=True)
    assert membership.event.seed.article.title == FIRE
    assert (membership.first_story, membership.score > 0.3) == (False, True)
    assert words
    assert all(word.lower() in FIRE.lower() for word in words)
    assert list(stream.decisions.order_by("number").values_list("kind", flat=True)) == [
        "open",
        "open",
        "join",
    ]


def test_a_late_earlier_article_becomes_its_publishers_report(stream):
    [later] = publish(stream, article(FIRE, minutes=60))
    [earlier] = publish(stream, article(f"Breaking: {FIRE}"))

    assert dict(event_of(later).memberships.values_list("pk", "is_report")) == {
        earlier: True,
        later: False,
    }


def test_the_database_refuses_a_second_report(stream):
    publish(stream, article(FIRE), article(f"Update: {FIRE}", minutes=9))
    with pytest.raises(IntegrityError), transaction.atomic():
        stream.memberships.update(is_report=True)


def test_an_article_dated_2099_acts_as_if_dated_when_first_seen(stream):
    now = timezone.now()
    today, future = publish(
        stream,
        article(FIRE, published=now - timedelta(hours=1)),
        article(FIRE, "b.example", published=datetime(2099, 1, 1, tzinfo=UTC)),
    )
    stored = Article.objects.get(pk=future)
    assert event_of(future) == event_of(today)
    assert (stored.time, stored.published.year) == (stored.first_seen, 2099)


def test_an_edit_before_its_turn_is_clustered_as_it_first_came(stream):
    original = article(FIRE, "b.example", 5, url="https://b.example/fire-1", given_id="x")
    store_articles(stream, [article(FIRE), article(VOTE, minutes=1), original])
    [edited] = publish(stream, replace(original, title=VOTE))

    assert Article.objects.get(pk=edited).title == VOTE
    assert event_of(edited).seed.article.title == FIRE


class Killed(BaseException):
    pass


def fail_on(monkeypatch, title, error):
    record = step.record

    def faulty(stream, decided, stories):
        opened = record(stream, decided, stories)
        if any(arrival.title == title for arrival, _ in decided):
            raise error
        return opened

    monkeypatch.setattr(step, "record", faulty)


def test_an_article_that_keeps_failing_is_set_aside_and_holds_up_no_other(stream, monkeypatch):
    fail_on(monkeypatch, VOTE, ValueError("poison"))
    first, bad, last = publish(
        stream, article(FIRE), article(VOTE, minutes=1), article(FIRE, "b.example", 2)
    )

    aside = Pending.objects.get()
    assert (aside.pk, aside.set_aside, aside.attempts) == (bad, True, pending.MAX_ATTEMPTS)
    assert "poison" in aside.error
    assert event_of(first) == event_of(last)
    assert_sound(stream)

    monkeypatch.undo()
    pending.retry(Pending.objects.all())
    cluster_all()
    assert not Pending.objects.exists()


def retry_when_due():
    assert pending.retry_due() == 0
    Pending.objects.exclude(retry_at=None).update(retry_at=timezone.now())
    retried = pending.retry_due()
    cluster_all()
    return retried


def test_a_set_aside_article_comes_back_by_itself(stream, monkeypatch):
    fail_on(monkeypatch, VOTE, MemoryError())
    publish(stream, article(FIRE), article(VOTE, minutes=1))
    monkeypatch.undo()

    assert retry_when_due() == 1
    assert not Pending.objects.exists()
    assert_sound(stream)


def test_an_article_that_always_fails_gets_one_try_after_each_delay(stream, monkeypatch):
    fail_on(monkeypatch, VOTE, ValueError("poison"))
    publish(stream, article(VOTE))

    assert [retry_when_due() for _ in range(4)] == [1, 1, 1, 0]
    aside = Pending.objects.get()
    assert (aside.set_aside, aside.attempts, aside.retry_at) == (True, 6, None)


def test_an_article_that_kills_its_worker_is_set_aside(stream, monkeypatch):
    fail_on(monkeypatch, VOTE, Killed())
    monkeypatch.setattr(pending, "CLAIM_GRACE", timedelta(0))
    store_articles(stream, [article(FIRE), article(VOTE, minutes=1), article(MATCH, minutes=2)])
    for _ in range(1 + pending.MAX_ATTEMPTS):
        with pytest.raises(Killed):
            cluster_all()
    cluster_all()

    assert list(Pending.objects.values_list("article__title", "error")) == [(VOTE, pending.KILLED)]
    assert Decision.objects.count() == 2


@pytest.mark.parametrize("language", ["en", "hr", "zh", "ar"])
def test_odd_texts_are_stored_and_clustered(db, language):
    stream = Stream.objects.create(name="odd", language=language)
    titles = [
        "?!… —",
        "🔥🔥🔥",
        "حريق كبير في الميناء",
        "港口发生重大火灾",
        "a" * 2000,
        "\\N\t\\.",
        "%s {0} ' \"",
    ]
    dated = [
        article("Ancient", published=datetime(1, 1, 3, tzinfo=UTC)),
        article("Undated", published=None),
    ]
    ids = publish(
        stream, *(article(title, publisher) for title in titles for publisher in "ab"), *dated
    )

    assert [Article.objects.get(pk=pk).title for pk in ids[:-2:2]] == titles
    assert event_of(ids[4]) == event_of(ids[5])
    assert event_of(ids[6]) == event_of(ids[7]) != event_of(ids[4])
    assert not Pending.objects.exists()
    assert_sound(stream)


def test_5000_identical_articles_are_one_event(stream):
    publish(stream, *(article(FIRE, f"p{n}.example", n / 100) for n in range(5000)))
    assert stream.memberships.values("event").distinct().count() == 1
    assert stream.memberships.filter(is_report=True).count() == 5000


def test_other_writers_get_a_turn_while_a_batch_is_analysed(stream, monkeypatch):
    analyse, depths = Analyser.analyse_all, []

    def watched(*arguments):
        depths.append(len(connection.atomic_blocks))
        return analyse(*arguments)

    monkeypatch.setattr(Analyser, "analyse_all", watched)
    publish(stream, article(FIRE), article(VOTE))
    assert depths == [len(connection.atomic_blocks)]
