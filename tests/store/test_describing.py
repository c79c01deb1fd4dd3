import random
from datetime import date

import pytest

from events.models import EventDescription, MuteRule, StoryDescription
from events.pipeline import describing
from events.pipeline.describing import describe_all, describe_correction
from events.pipeline.placing import Clusterer
from events.selectors.descriptions import (
    described_events,
    described_stories,
    description_revision,
)
from events.store import corrections, descriptions, log, story_corrections
from events.store.articles import store_articles
from events.store.invariants import violations
from events.store.locks import deciding
from events.store.muting import apply_mute_rules
from tests.affairs import one_story
from tests.news import FIRE, VOTE, article, assert_sound, event_of, invented_news, publish
from tests.stories import unrelated

FIRST_DAY = date(2026, 3, 2)
DAY = 24 * 60


def described(article_id, *when):
    event = event_of(article_id).pk
    return described_events([event], *when)[event]


def stored_rows():
    rows = [*EventDescription.objects.values(), *StoryDescription.objects.values()]
    return sorted(str(row | {"id": None}) for row in rows)


def reset(stream):
    with deciding(stream.pk) as locked:
        log.append_reset(locked, "tested")


def test_an_event_shows_its_seeds_title_until_it_is_described(stream):
    first, _ = store_articles(stream, [article(f"{FIRE}?"), article(FIRE, "b.example", 5)])
    Clusterer().drain(60)
    before = described(first.article_id)
    describe_all(stream.pk)
    after = described(first.article_id)
    assert (before.headline, before.topic) == (f"{FIRE}?", "")
    assert (after.headline, after.topic) == (FIRE, "disaster")
    assert [name.spelling for name in after.names] == ["Harrowgate"]


def test_a_past_day_keeps_its_headline_on_the_page(client, stream, editor):
    client.force_login(editor)
    first, _ = publish(stream, article(f"{FIRE}: 2 hurt"), article(f"{FIRE}: 9 hurt", "b.x", DAY))
    assert described(first, FIRST_DAY).headline.endswith("2 hurt")
    assert described(first).headline.endswith("9 hurt")
    page = client.get("/streams/news/2026-03-02/").text
    assert "2 hurt" in page
    assert "9 hurt" not in page
    assert sorted(EventDescription.objects.values_list("day__day", flat=True)) == [2, 3]


def test_an_edit_and_a_mute_rule_reach_the_description(stream):
    first, second = publish(stream, article(FIRE, given_id="1"), article(f"{FIRE}?", "b.x", 5))
    revision = description_revision(stream)
    publish(stream, article(f"{FIRE} again", given_id="1"))
    assert described(first).headline == f"{FIRE} again"
    assert description_revision(stream) > revision

    MuteRule.objects.create(stream=stream, field="title", phrase="again")
    apply_mute_rules(stream.pk)
    describe_all(stream.pk)
    assert (described(first).speaker.id, described(first).earliest[0].id) == (second, second)


def test_an_idle_stream_is_not_written_to(stream):
    publish(stream, article(FIRE))
    revision = description_revision(stream)
    describe_all(stream.pk)
    assert description_revision(stream) == revision


def test_old_rows_serve_after_a_reset_and_the_newest_events_are_renewed_first(stream, monkeypatch):
    fire, vote = publish(stream, article(FIRE), article(VOTE, minutes=5))
    EventDescription.objects.update(topic="old")
    reset(stream)
    monkeypatch.setattr(describing, "EVENTS_A_STEP", 1)
    stream.refresh_from_db()
    assert describing.step(stream)
    assert (described(fire).topic, described(vote).topic) == ("old", "politics")
    describe_all(stream.pk)
    assert described(fire).topic == "disaster"


def test_a_new_time_zone_moves_the_days(stream):
    publish(stream, article(FIRE))
    type(stream).objects.update(timezone="Pacific/Honolulu")
    describe_all(stream.pk)
    assert EventDescription.objects.get().day == date(2026, 3, 1)


def test_a_correction_is_described_before_its_page_returns(client, stream, editor):
    first, second = publish(stream, article(FIRE), article(f"{FIRE} in Selwin", "b.x", 5))
    client.force_login(editor)
    client.post(f"/events/{event_of(first).pk}/split/", {"article": second})
    assert [described(pk).earliest[0].id for pk in (first, second)] == [first, second]


def test_a_story_has_a_name_while_it_has_several_events(stream):
    titles = (
        "Crews fight the Selwin wildfire",
        "Parliament and ministers debate aid after Selwin wildfire",
    )
    ids = publish(stream, *(article(t, minutes=n * 40 * DAY) for n, t in enumerate(titles)))
    one, other = (event_of(pk).story for pk in ids)
    merged = story_corrections.merge(one, other, None)
    describe_correction(merged)
    assert described_stories([other.pk])[other.pk].name == "Selwin wildfire"
    assert described_stories([other.pk], FIRST_DAY)[other.pk][1:4] == ("", "", "disaster")
    describe_correction(story_corrections.undo(merged, None))
    assert described_stories([other.pk])[other.pk][1:4] == ("", "", "politics")


def test_a_story_loses_its_name_when_its_two_events_merge(stream):
    titles = ("Crews fight the Selwin wildfire", "Ministers debate aid after Selwin wildfire")
    ids = publish(stream, *(article(t, minutes=n * 40 * DAY) for n, t in enumerate(titles)))
    events = list(map(event_of, ids))
    story = one_story(*events)

    def name():
        describe_all(stream.pk)
        return described_stories([story.pk])[story.pk].name

    assert name() == "Selwin wildfire"
    merged = corrections.merge(*events, None)
    assert (name(), StoryDescription.objects.count()) == ("", 0)
    corrections.undo(merged, None)
    assert name() == "Selwin wildfire"


def test_an_event_that_cannot_be_described_holds_up_no_other_and_is_reported(stream, monkeypatch):
    def describe_event(articles, language):
        if articles[0].title == FIRE:
            raise ValueError
        return real(articles, language)

    real = describing.describe_event
    monkeypatch.setattr(describing, "describe_event", describe_event)
    fire, vote = publish(stream, article(FIRE), article(VOTE))
    assert (described(fire).headline, described(vote).topic) == (FIRE, "politics")
    stream.refresh_from_db()
    assert [line[:28] for line in violations(stream)] == ["1 events have no description"]


@pytest.mark.parametrize("seed", range(2))
def test_following_the_log_gives_what_describing_everything_gives(stream, seed):
    rng, news = random.Random(seed), invented_news(seed, count=80, days=6)
    for start in range(0, len(news), 16):
        publish(stream, *news[start : start + 16], *unrelated(2, start))
        live = list(stream.events.filter(merged_into=None))
        line = corrections.merge(*rng.sample(live, 2), None)
        if rng.random() < 0.5:
            corrections.undo(line, None)
    describe_all(stream.pk)
    assert_sound(stream)
    followed = stored_rows()
    with deciding(stream.pk):
        descriptions.mark_everything(stream)
    describe_all(stream.pk)
    assert stored_rows() == followed
