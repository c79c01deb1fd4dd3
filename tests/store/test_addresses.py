import random
from collections import defaultdict
from dataclasses import replace

import pytest

from events.models import Event, Seed, Stream
from events.pipeline.reclustering import request_reclustering
from events.pipeline.tasks import recluster_streams
from events.selectors.addresses import current_ids
from events.store import corrections
from events.store.articles import store_articles
from events.store.bulk import chunks
from newsfold.clustering.c3m import C3M
from newsfold.clustering.types import Merge, Move
from tests.api.conftest import client_for, get
from tests.news import (
    assert_sound,
    cluster_all,
    event_of,
    invented_news,
    publish,
)
from tests.stories import DAY, STORIES, cover, report


def articles_by_event(stream):
    held = defaultdict(set)
    for event, pk in stream.memberships.values_list("event", "pk"):
        held[event].add(pk)
    return dict(held)


def recluster(stream, **options):
    request_reclustering(stream, options)
    recluster_streams()
    stream.refresh_from_db()
    assert (stream.next_options, stream.reclustering_error) == (None, "")


def correct_at_random(stream, rng):
    one, other = rng.sample(sorted(held := articles_by_event(stream)), 2)
    source, target = Event.objects.get(pk=one), Event.objects.get(pk=other)
    some = rng.sample(sorted(held[one]), rng.randint(1, len(held[one])))
    if len(some) < len(held[one]) and rng.random() < 0.5:
        return corrections.split(source, some, None)
    return corrections.move(some, source, target, None)


@pytest.mark.parametrize("seed", [0, 1])
def test_every_address_ever_seen_leads_to_its_own_articles(stream, seed):
    rng, seen, lines = random.Random(seed), [], []
    publish(stream, *invented_news(seed, count=80, days=6))
    for _ in range(14):
        before = articles_by_event(stream)
        seen += before.items()
        if rng.random() < 0.5:
            recluster(stream, threshold=rng.choice([0.02, 0.05, 0.09, 0.3, 0.8]))
        elif rng.random() < 0.3 and (undoable := list(filter(corrections.can_undo, lines))):
            line = corrections.undo(rng.choice(undoable), None)
            seen = without_what_an_editor_took(seen, before, articles_by_event(stream), line)
        else:
            lines.append(line := correct_at_random(stream, rng))
            seen = without_what_an_editor_took(seen, before, articles_by_event(stream), line)
        now, current = articles_by_event(stream), current_ids(pk for pk, _ in seen)
        assert [pk for pk, own in seen if not own & now[current[pk]]] == []
    assert_sound(stream)
    assert any(current[pk] != pk for pk, _ in seen)


def without_what_an_editor_took(seen, before, after, line):
    """An event that lives on keeps its address, even if an editor takes its old articles out."""
    touched = {line.event_id, line.source_id} & before.keys() & after.keys()
    emptied = {pk for pk, own in seen if pk in touched and not own & after[pk]}
    return [(pk, own) for pk, own in seen if pk not in emptied]


def test_re_clustering_there_and_back_gives_every_event_its_address_again(stream):
    publish(stream, *invented_news(3, count=80, days=6))
    recluster(stream, threshold=0.3)
    before = articles_by_event(stream)
    recluster(stream, threshold=0.02)
    assert len(articles_by_event(stream)) < len(before)
    recluster(stream, threshold=0.3)
    assert articles_by_event(stream) == before
    rows = stream.events.count()
    recluster(stream, threshold=0.3)
    assert (articles_by_event(stream), stream.events.count()) == (before, rows)


def test_a_merged_events_address_follows_its_articles_when_they_are_split_off(stream):
    flood, vote = cover(stream, "flood", "ab"), cover(stream, "vote", "a")
    votes = list(vote.memberships.values_list("pk", flat=True))
    corrections.merge(vote, flood, None)
    split = corrections.split(flood, votes, None)
    assert current_ids([vote.pk]) == {vote.pk: split.event_id}
    corrections.undo(split, None)
    assert current_ids([vote.pk]) == {vote.pk: flood.pk}


@pytest.fixture
def second_thoughts(monkeypatch):
    """The fifth article merges the third's event into the first's, then moves both seeds."""
    decide = C3M.decide

    def decide_and_change(method, document):
        verdict = decide(method, document)
        changes = [Merge(3, 1, 0.5), Move(3, 1, 4, 0.25), Move(1, 1, 4, 0.75)]
        return replace(verdict, changes=changes if document.number == 5 else ())

    monkeypatch.setattr(C3M, "decide", decide_and_change)
    monkeypatch.delattr(C3M, "decide_all")


@pytest.mark.parametrize("batch", [1, 5])
@pytest.mark.usefixtures("second_thoughts")
def test_moved_seeds_are_stored_and_re_clustered_alike(client, reader, stream, batch):
    stories = ["flood", "flood", "vote", "match", "stars"]
    news = [report(story, "ab"[n == 1], n) for n, story in enumerate(stories)]
    for part in chunks(news, batch):
        store_articles(stream, part)
        cluster_all()
    first, second, third, fourth, _ = stream.articles.order_by("pk").values_list("pk", flat=True)
    flood, match, vote = event_of(second), event_of(fourth), Seed.objects.get(article=third).event
    client.force_login(reader)
    for _ in range(2):
        assert event_of(first) == event_of(third) == match != flood == event_of(second)
        assert current_ids([vote.pk]) == {vote.pk: match.pk}
        assert Seed.objects.get(article=third).event == vote
        page = client.get(match.get_absolute_url()).text
        assert page.count("The method moved it here later") == 2
        assert "later, with a score of 0.75" in page
        assert_sound(stream)
        recluster(stream)


def test_a_renamed_streams_old_addresses_keep_working(admin_client, stream):
    cover(stream, "flood", "a")
    for name in ("world", "earth"):
        stream.name = name
        stream.save(update_fields=["name"])
    for old in (DAY, DAY.replace("news", "world")):
        answer = admin_client.get(f"{old}?section=news", follow=True)
        assert answer.redirect_chain == [("/streams/earth/2026-03-02/?section=news", 302)]
        assert STORIES["flood"][0] in answer.text
    assert len(get(client_for(stream=stream), "streams/news/events")["items"]) == 1
    admin_client.post(f"{DAY}label/", {"all": 1})
    assert stream.events.get().corrected

    newcomer = Stream.objects.create(name="news", language="en")
    assert admin_client.get(DAY).context["stream"] == newcomer
    assert client_for(stream=stream).get("/api/v1/streams/news/events").status_code == 404
    assert admin_client.get("/streams/never/").status_code == 404
