from datetime import timedelta

import pytest
from django.db.models import F
from django.utils import timezone

from events.models import EventDescription, Import, Membership, Stream
from events.pipeline import analysing, describing, turns
from events.pipeline.placing import Clusterer
from events.pipeline.turns import Worker
from events.store import log, pending
from events.store.articles import store_articles
from events.store.locks import deciding
from newsfold.text import glossary
from tests.news import FIRE, MATCH, VOTE, article, assert_sound

NEWS = [article(FIRE), article(VOTE, minutes=1)]


def begin_import(stream):
    now = timezone.now()
    return Import.objects.create(stream=stream, name="news.csv", created=now, last_stored=now)


def described(stream):
    return EventDescription.objects.filter(stream=stream).count()


def test_describing_rests_after_catching_up_and_placing_does_not(stream, monkeypatch):
    monkeypatch.setattr(turns, "REST_FACTOR", 10**9)
    monkeypatch.setattr(turns, "LONGEST_REST_SECONDS", 3600)
    worker = Worker()
    for each in NEWS:
        store_articles(stream, [each])
        while worker.take_turn():
            pass
    assert (stream.memberships.count(), described(stream)) == (2, 1)


def test_a_stream_is_described_once_its_import_is_in_and_others_meanwhile(stream, monkeypatch):
    monkeypatch.setattr(turns, "REST_FACTOR", 0)
    live, worker = Stream.objects.create(name="live", language="en"), Worker()
    file_import = begin_import(stream)
    for each in (stream, live):
        store_articles(each, NEWS)
    worker.take_turn()
    assert (stream.memberships.count(), described(stream), described(live)) == (2, 0, 2)

    file_import.status = Import.Status.DONE
    file_import.save()
    worker.take_turn()
    assert described(stream) == 2


def test_an_import_that_was_interrupted_holds_nothing_up(stream):
    begin_import(stream)
    stream.imports.update(last_stored=timezone.now() - timedelta(minutes=1))
    store_articles(stream, NEWS)
    Worker().take_turn()
    assert described(stream) == 2


def test_a_batch_that_a_reset_overtakes_is_placed_whole_the_next_time(stream, monkeypatch):
    def reset_meanwhile(*arguments):
        monkeypatch.undo()
        with deciding(stream.pk) as locked:
            log.append_reset(locked, "tested")
        return analysing.analyse(*arguments)

    store_articles(stream, NEWS)
    monkeypatch.setattr(analysing, "analyse", reset_meanwhile)
    clusterer = Clusterer()
    assert (clusterer.step(stream.pk), stream.memberships.count()) == (2, 0)
    assert (clusterer.step(stream.pk), stream.memberships.count()) == (2, 2)


def test_a_long_backlog_leaves_describing_a_turn(stream, monkeypatch):
    monkeypatch.setattr(turns, "SECONDS_BETWEEN_TURNS_IN_A_BACKLOG", 0)
    begin_import(stream)
    store_articles(stream, NEWS)
    Worker().take_turn()
    assert described(stream) == 2


def test_a_backlog_is_a_long_queue_that_moves(stream, monkeypatch):
    monkeypatch.setattr(pending, "BACKLOG_ARTICLES", 1)
    store_articles(stream, [*NEWS, article(MATCH, minutes=2)])
    assert pending.streams_with_a_backlog() == []
    Clusterer().step(stream.pk, 1)
    assert pending.streams_with_a_backlog() == [stream.pk]
    stream.decisions.update(created=F("created") - timedelta(minutes=1))
    assert pending.streams_with_a_backlog() == []
    Clusterer().step(stream.pk, 1)
    assert pending.streams_with_a_backlog() == []


@pytest.mark.parametrize(
    ("module", "work"), [(describing, "describe_event"), (glossary, "mentions_in")]
)
def test_a_new_article_does_not_wait_for_describing(stream, monkeypatch, module, work):
    real, placed = getattr(module, work), []

    def watched(*arguments):
        store_articles(stream, [article(MATCH, minutes=2)])
        placed.append(Membership.objects.count())
        return real(*arguments)

    monkeypatch.setattr(module, work, watched)
    monkeypatch.setattr(turns, "SECONDS_BETWEEN_LOOKS", 0)
    store_articles(stream, NEWS)
    worker = Worker()
    while worker.take_turn():
        pass
    assert placed[:2] == [2, 3]
    assert described(stream) == 3
    assert_sound(stream)
