import io
from datetime import timedelta

import pytest
from django.core.management import call_command
from django.utils import timezone

from events.models import Article, Pending, StoredFeatures, Stream
from events.pipeline import analysing
from events.pipeline.analysing import AnalysingStage
from events.pipeline.placing import Clusterer
from events.pipeline.reclustering import recluster_if_asked, request_reclustering
from events.store import pending, unanalysed
from events.store.articles import store_articles
from events.store.deletion import prune
from events.store.methods import online_method
from newsfold.text.analysis import Analyser
from newsfold.text.features import Features
from tests.news import FIRE, MATCH, VOTE, article, assert_sound, cluster_all, event_of, publish
from tests.text.test_encoder import needs_extra

NEWS = [article(FIRE), article(VOTE, minutes=1), article(FIRE, "b.example", 2)]


class Killed(BaseException):
    pass


@pytest.fixture
def shared(monkeypatch):
    """Words are analysed in a stage of their own, as vectors are."""
    monkeypatch.setattr(analysing, "SLOW_REPRESENTATIONS", (None, "4-gram"))


@pytest.fixture(params=["by the placing worker", "shared"])
def either_way(request):
    if request.param == "shared":
        request.getfixturevalue("shared")


def watch_analysis(monkeypatch, errors=None):
    """The titles analysed from now on. One that `errors` names raises its error instead."""
    analyse_all, titles = Analyser.analyse_all, []

    def watched(self, articles):
        for title, _, _ in articles:
            titles.append(title)
            if title in (errors or {}):
                raise errors[title]
        return analyse_all(self, articles)

    monkeypatch.setattr(Analyser, "analyse_all", watched)
    return titles


def recluster(stream, **options):
    request_reclustering(stream, options)
    recluster_if_asked(Stream.objects.get(pk=stream.pk))
    assert_sound(stream)
    assert (stream.options, stream.reclustering_error) == (options, "")


def test_only_another_analyser_analyses_again_and_the_old_features_go(stream, monkeypatch):
    publish(stream, *NEWS)
    analysed = watch_analysis(monkeypatch)
    recluster(stream, threshold=0.12)
    assert analysed == []
    recluster(stream, representation="4-gram")
    assert analysed == [FIRE, VOTE, FIRE]
    assert StoredFeatures.objects.count() == 3


def test_placing_stops_at_the_first_article_that_another_worker_still_has(stream, shared):
    first, second, third = (each.article_id for each in store_articles(stream, NEWS))
    stage, worker = AnalysingStage(), Clusterer()
    assert stage.step(stream, 1) == 1
    [held] = unanalysed.claim(stream, 1)
    assert (held.id, stage.step(stream, 9), stage.step(stream, 9)) == (second, 1, 0)
    assert (worker.place(stream.pk), worker.place(stream.pk)) == (1, 0)

    analyser = online_method(stream.settings).analyser()
    unanalysed.finish(analyser, [(held, analyser.analyse(held.title, "", held.language))], {})
    assert worker.place(stream.pk) == 2
    assert event_of(first) == event_of(third)


@pytest.mark.parametrize("change", ["words", "analyser"])
def test_features_that_went_stale_in_the_queue_are_found_again(stream, shared, monkeypatch, change):
    first, second, _ = (each.article_id for each in store_articles(stream, NEWS))
    AnalysingStage().step(stream, 9)
    analysed = watch_analysis(monkeypatch)
    if change == "words":
        Article.objects.filter(pk=second).update(title=f"Update: {FIRE}")
    else:
        recluster(stream, representation="4-gram")
    cluster_all()
    assert len(analysed) == (1 if change == "words" else 3)
    assert (event_of(first) == event_of(second)) == (change == "words")


def test_an_article_that_cannot_be_analysed_is_set_aside_alone(stream, either_way, monkeypatch):
    analysed = watch_analysis(monkeypatch, {VOTE: ValueError("poison")})
    first, bad, last = publish(stream, *NEWS)

    aside = Pending.objects.get()
    assert (aside.pk, aside.set_aside, "poison" in aside.error) == (bad, True, True)
    assert analysed.count(VOTE) == 1 + pending.MAX_ATTEMPTS
    assert event_of(first) == event_of(last)

    monkeypatch.undo()
    Pending.objects.update(retry_at=timezone.now())
    assert pending.retry_due() == 1
    cluster_all()
    assert not Pending.objects.exists()
    assert_sound(stream)


def test_an_article_that_kills_the_analysing_worker_is_set_aside(stream, either_way, monkeypatch):
    watch_analysis(monkeypatch, {VOTE: Killed()})
    monkeypatch.setattr(pending, "CLAIM_GRACE", timedelta(0))
    monkeypatch.setattr(unanalysed, "CLAIM_LENGTH", timedelta(0))
    store_articles(stream, NEWS)
    for _ in range(1 + pending.MAX_ATTEMPTS):
        with pytest.raises(Killed):
            cluster_all()
    cluster_all()
    assert list(Pending.objects.values_list("article__title", "error")) == [(VOTE, pending.KILLED)]


def test_pruning_takes_the_features_too(stream):
    publish(stream, *NEWS)
    prune(stream, timezone.now(), set)
    assert not StoredFeatures.objects.exists()


def test_articles_wait_for_a_missing_encoder_and_the_status_page_says_why(
    stream, admin_client, tmp_path
):
    stream.options = {"encoder": str(tmp_path)}
    stream.save()
    other = Stream.objects.create(name="other", language="en")
    publish(stream, *NEWS)
    publish(other, article(MATCH))

    assert list(Pending.objects.values_list("set_aside", "attempts")) == [(False, 0)] * 3
    assert other.memberships.count() == 1
    assert "no encoder with safetensors weights" in admin_client.get("/status/").text

    recluster(stream, encoder="none")
    cluster_all()
    assert not Pending.objects.exists()
    assert "paused" not in admin_client.get("/status/").text


@needs_extra
def test_importing_with_the_encoder_gives_old_and_new_articles_vectors(stream, tmp_path):
    [old] = publish(stream, article(FIRE))
    event = event_of(old)
    (file := tmp_path / "news.csv").write_text(f"title,source,published\n{VOTE},Post,2026-03-02\n")
    call_command("import_articles", file, encoder="default", stdout=io.StringIO())

    stored = StoredFeatures.objects.values_list("packed", flat=True)
    assert [len(Features.unpack(bytes(packed)).vector) for packed in stored] == [384, 384]
    assert_sound(stream)
    assert (stream.options, event_of(old)) == ({"encoder": "default"}, event)
