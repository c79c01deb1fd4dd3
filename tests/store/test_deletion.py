from datetime import timedelta

import pytest

from events.models import Article, Event, Stream, Term
from events.store import corrections
from events.store.deletion import delete_stream, prune
from tests.news import FIRE, MATCH, START, VOTE, article, assert_sound, event_of, publish

DAY = 24 * 60


def test_pruning_takes_only_whole_old_events_that_nothing_needs(stream):
    fire, _, vote, storm, match = publish(
        stream,
        article(FIRE),
        article(FIRE, "b.example", DAY),
        article(VOTE),
        article("Storm shuts port"),
        article(MATCH),
    )
    corrections.merge(event_of(storm), event_of(vote), None)

    assert prune(stream, START + timedelta(hours=5), lambda: {match}) == 2
    assert set(stream.articles.values_list("title", flat=True)) == {FIRE, MATCH}
    assert set(stream.events.all()) == {event_of(fire), event_of(match)}
    assert_sound(stream)


def test_deleting_a_stream_leaves_the_others_whole(stream):
    other = Stream.objects.create(name="other")
    fire, vote = publish(other, article(FIRE), article(VOTE))
    corrections.merge(event_of(fire), event_of(vote), None)
    publish(stream, article(MATCH))

    delete_stream(other)

    for model in (Article, Event, Term):
        assert set(model.objects.values_list("stream", flat=True)) == {stream.pk}
    assert_sound(stream)


def test_a_split_from_a_pruned_event_cannot_be_undone(stream):
    old, new = publish(stream, article(FIRE), article(FIRE, "b.example", 600))
    split = corrections.split(event_of(old), [new], None)
    prune(stream, START + timedelta(hours=5), set)
    with pytest.raises(corrections.CorrectionError, match="pruned"):
        corrections.undo(split, None)


def test_pruning_revives_no_undone_move(stream):
    vote, fire, _ = publish(
        stream, article(VOTE), article(FIRE, minutes=600), article(FIRE, "b.example", 601)
    )
    corrections.undo(corrections.move([fire], event_of(fire), event_of(vote), None), None)
    prune(stream, START + timedelta(hours=5), set)
    assert corrections.standing(event_of(fire).pk) == []
    assert_sound(stream)
