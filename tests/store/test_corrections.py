import contextlib
import random

import pytest

from events.models import Event
from events.store import corrections
from events.store.corrections import CorrectionError
from tests.news import (
    FIRE,
    VOTE,
    article,
    assert_sound,
    event_of,
    invented_news,
    publish,
    stored_partition,
)


def test_a_merged_event_takes_both_stories_from_then_on(stream):
    fire, vote = publish(stream, article(FIRE), article(VOTE, minutes=1))
    source = event_of(vote)
    corrections.merge(source, event_of(fire), None)
    [later] = publish(stream, article(VOTE, "b.example", 9))

    assert event_of(later) == event_of(fire) == Event.objects.get(pk=source.pk).current()
    assert_sound(stream)


def test_the_method_does_not_rejoin_a_split(stream):
    ids = publish(stream, *(article(FIRE, name, 1) for name in "abcd"))
    corrections.split(event_of(ids[0]), ids[2:], None)
    publish(stream, *(article(FIRE, name, 9) for name in "efghij"))

    assert event_of(ids[0]) == event_of(ids[1]) != event_of(ids[2]) == event_of(ids[3])


@pytest.mark.parametrize("seed", range(3))
def test_undoing_every_correction_restores_the_events(stream, seed):
    publish(stream, *invented_news(seed, count=40))
    before = dict(stream.memberships.values_list("pk", "event"))
    grouping = stored_partition(stream)
    rng = random.Random(seed)
    lines = []
    while len(lines) < 15:
        one, other = rng.sample(list(stream.memberships.order_by("pk")), 2)
        correct, *arguments = rng.choice(
            [
                (corrections.merge, one.event, other.event),
                (corrections.move, [one.pk], one.event, other.event),
                (corrections.split, one.event, [one.pk]),
                (corrections.retitle, one.event, "A title"),
            ]
        )
        with contextlib.suppress(CorrectionError):
            lines.append(correct(*arguments, None))
        assert_sound(stream)
    assert stored_partition(stream) != grouping

    for line in reversed(lines):
        corrections.undo(line, None)
    assert dict(stream.memberships.values_list("pk", "event")) == before
    assert set(stream.events.values_list("corrected", "title")) == {(False, "")}
    assert_sound(stream)


def test_only_the_latest_correction_can_be_undone_and_only_once(stream):
    event = event_of(*publish(stream, article(FIRE)))
    first, second = (corrections.retitle(event, title, None) for title in ("One", "Two"))
    with pytest.raises(CorrectionError):
        corrections.undo(first, None)
    corrections.undo(second, None)
    with pytest.raises(CorrectionError):
        corrections.undo(second, None)
    assert Event.objects.get().title == "One"
