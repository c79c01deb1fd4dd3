import pytest
from django.utils import timezone

from events.models import Article, SearchEntry, StoredFeatures, Stream
from events.pipeline.reclustering import request_reclustering
from events.pipeline.tasks import recluster_streams
from events.store import search_index
from events.store.articles import store_articles
from newsfold.collection import collect, languages
from newsfold.text.query import parse_query
from tests.news import FIRE, article, assert_sound, cluster_all, event_of, publish

RISES = "Inflacja w Polsce znowu przyspieszyła"
FEARS = "Ekonomiści obawiają się wyższej inflacji"
NEWS = [
    article(RISES, "pl.example"),
    article(FIRE, "en.example", 1, text="New York's mayor visited Łódź."),
    article(FEARS, "pl.example", 2),
    article("2:1", "pl.example", 3),
    article("3:0", "en.example", 4),
    article("4:4", "new.example", 5),
    article("Rovers win", "pl.example", 6, language="de"),
]
SETTLED = ["pl", "en", "pl", "pl", "en", "en", "de"]


def stored_languages(stream):
    return list(stream.articles.order_by("pk").values_list("language", flat=True))


def found(expression):
    articles = Article.objects.filter(pk__in=search_index.subquery(expression))
    return list(articles.order_by("pk").values_list("title", flat=True))


def with_words(stream, query, **options):
    return found(search_index.all_words(query, search_index.stemmings(stream), **options))


@pytest.mark.parametrize("size", [1, 3, 9])
def test_a_stream_settles_languages_as_a_file_does_however_they_arrive(stream, size):
    for start in range(0, len(NEWS), size):
        store_articles(stream, NEWS[start : start + size])
    assert stored_languages(stream) == languages(collect(NEWS, timezone.now()), "en") == SETTLED


def test_a_declared_language_needs_no_detection(stream, monkeypatch):
    monkeypatch.delattr("newsfold.text.detector.Detector.scores")
    store_articles(stream, [article(FIRE, language="sr")])
    assert stored_languages(stream) == ["sr"]


def test_each_article_is_found_in_the_inflections_of_its_own_language(stream):
    store_articles(stream, NEWS)
    assert with_words(stream, "inflacja") == with_words(stream, "INFLACJI") == [RISES, FEARS]
    assert with_words(stream, "fires visiting") == [FIRE]
    assert with_words(stream, "fires", in_title=True) == [FIRE]
    assert with_words(stream, "visiting", in_title=True) == []


def test_a_prefix_finds_no_mark_of_a_stem(stream):
    store_articles(stream, NEWS[1:2])
    for prefix, count in (("harrowg*", 1), ("en*", 0)):
        ids = search_index.satisfying(parse_query(prefix).root, search_index.stemmings(stream))
        assert Article.objects.filter(pk__in=ids).count() == count


def test_a_new_hint_settles_only_the_doubtful_articles_again(stream):
    publish(stream, *NEWS)
    request_reclustering(stream, {}, "hr")
    recluster_streams()
    assert stored_languages(stream) == ["pl", "en", "pl", "pl", "en", "hr", "de"]
    assert_sound(stream)


def test_articles_from_before_languages_are_searchable_and_get_theirs_unasked(stream):
    ids = publish(stream, *NEWS)
    events = list(map(event_of, ids))
    Stream.objects.update(index_revision=0, vector_version="of an earlier release")
    Article.objects.update(language="")
    StoredFeatures.objects.all().delete()
    SearchEntry.objects.all().delete()
    SearchEntry.objects.bulk_create(SearchEntry(pk, "flame" * (pk == ids[1]) or "x") for pk in ids)
    assert_sound(stream)
    assert with_words(stream, "flames") == [FIRE]

    [late] = publish(stream, article("5:5", "pl.example", 9))
    recluster_streams()
    cluster_all()
    assert stored_languages(stream) == [*SETTLED, "pl"]
    assert list(map(event_of, ids)) == events
    assert event_of(late)
    assert with_words(stream, "inflacja") == [RISES, FEARS]
    assert_sound(stream)


def test_a_mixed_stream_offers_a_filter_and_suggests_the_encoder(stream, admin_client):
    def page(path):
        return admin_client.get(path).text

    publish(stream, NEWS[1])
    assert 'name="language"' not in page("/streams/news/search/")
    assert "several languages" not in page("/status/")
    publish(stream, *NEWS, article("Fire w Polsce", language="pl"))
    assert "<b>2</b> articles" in page("/streams/news/search/?q=fire")
    assert "<b>1</b> article" in page("/streams/news/search/?q=fire&language=pl")
    assert "several languages (Polish, English, German)" in page("/status/")
    Stream.objects.update(options={"encoder": "default"})
    assert "several languages" not in page("/status/")
