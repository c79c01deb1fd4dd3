"""The mathematics of Rising."""

import math
import random
from collections import Counter
from datetime import UTC, datetime, timedelta

import pytest

from newsfold.stories.articles import passage_of
from newsfold.stories.rising import (
    DAY_BEFORE,
    SAME_HOURS,
    SPELL,
    Mentions,
    TimedArticle,
    Trends,
    spans_read,
)

NOW = datetime(2026, 3, 10, 12, tzinfo=UTC)


def reports(event, publishers, hours_ago=1):
    return [TimedArticle(NOW - timedelta(hours=hours_ago), n, event) for n in range(publishers)]


def background(per_hour=2):
    """A week of events that one publisher each reports."""
    hours = [hour for hour in range(24 * 7 + 3) for _ in range(per_hour)]
    return [mention for n, hour in enumerate(hours) for mention in reports(1000 + n, 1, hour)]


def trends_of(mentions):
    return Trends(Mentions.of(mentions), NOW)


def keys(rises):
    return [rise.key for rise in rises]


def test_a_development_rises_with_its_third_publisher():
    mentions = reports(1, 2) * 5 + reports(2, 3) + reports(3, 6) + reports(4, 9, hours_ago=-1)
    assert keys(trends_of(mentions + background()).developments()) == [3, 2]


def test_the_chance_is_the_poisson_tail():
    (rise,) = trends_of(reports(1, 7) + reports(1, 2, 4) + background()).developments()
    below = sum(math.exp(-2) * 2**k / math.factorial(k) for k in range(7))
    assert (rise.usual, rise.chance) == (2, pytest.approx(1 - below))


@pytest.mark.parametrize(
    "hours_ago", [[4], [8, 11, 14, 17, 20], range(25, 24 * 7 + 2, 24)], ids=["now", "day", "daily"]
)
def test_what_is_usual_does_not_rise(hours_ago):
    before = [mention for hours in hours_ago for mention in reports(1, 5, hours)]
    assert trends_of(reports(1, 4) + before + background()).developments() == []


@pytest.mark.parametrize(
    ("title", "names"),
    [
        ("TSB buys the failed Selwin bank", ["TSB"]),
        ("Selwin bank is sold to Tarnholt", ["Tarnholt"]),
        ("Savers queue at Selwin bank", []),
        ("Selwin Bank Worries Savers Again", []),
        ("VIDEO Selwin bank fails", []),
    ],
)
def test_a_new_name_in_a_busy_events_titles_is_a_turn(title, names):
    earlier = [mention._replace(article=1) for mention in reports(1, 5, 4)]
    present = [mention._replace(article=2) for mention in reports(1, 3)]
    trends = trends_of(earlier + present + background())
    titles = {1: passage_of("Selwin bank fails", "", "en", ""), 2: passage_of(title, "", "en", "")}
    assert (trends.developments(), set(trends.running_articles)) == ([], {1, 2})
    assert [turn.name for turn in trends.turns(titles)] == names


def test_an_old_story_flares_up_without_one_large_development():
    mentions = [TimedArticle(NOW, publisher=n, event=n) for n in range(10)] + background()
    trends = trends_of(mentions)
    story_of = {event: 1 if event < 5 else 2 for event in range(10)}
    began = {1: NOW - timedelta(days=40), 2: NOW - timedelta(hours=2)}
    assert (trends.developments(), keys(trends.flares(story_of, began))) == ([], [1])


def test_a_name_rises_against_its_own_past_and_not_on_the_first_day():
    mentions = reports(1, 6) + background()
    names = {mention.event: ["Maravel"] for mention in mentions} | {1: ["Maravel", "Valdorra"]}
    assert keys(trends_of(mentions).names(names)) == ["Valdorra"]
    assert trends_of(reports(1, 6)).names(names) == []


@pytest.mark.parametrize("seed", range(5))
def test_a_rise_has_the_figures_of_a_plain_count(seed):
    rng = random.Random(seed)
    hours = [rng.choice([rng.uniform(-1, 3), rng.randint(0, 200)]) for _ in range(500)]
    mentions = [
        TimedArticle(NOW - timedelta(hours=ago), rng.randrange(20), rng.randrange(12))
        for ago in hours
    ]
    reports = {(each.event, (NOW - each.time) // SPELL, each.publisher) for each in mentions}
    own = Counter((event, spell) for event, spell, _ in reports)
    totals = Counter(spell for _, spell, _ in reports)
    days = [spell for spell in SAME_HOURS if totals[spell]]
    rises = trends_of(mentions).developments()
    assert rises
    for rise in rises:
        share = sum(own[rise.key, s] for s in DAY_BEFORE) / sum(totals[s] for s in DAY_BEFORE)
        daily = sum(own[rise.key, spell] for spell in days) / len(days)
        usual = max(own[rise.key, 1], share * totals[0], daily)
        assert (rise.reports, rise.usual) == (own[rise.key, 0], pytest.approx(usual))


@pytest.mark.parametrize("seed", range(5))
def test_nothing_outside_the_spans_read_matters_and_nor_does_order(seed):
    rng = random.Random(seed)
    mentions = reports(1, 12) + [
        TimedArticle(
            NOW - timedelta(hours=rng.randint(-5, 200)), rng.randrange(9), rng.randrange(12)
        )
        for _ in range(600)
    ]
    read = [m for m in mentions if any(start < m.time <= end for start, end in spans_read(NOW))]
    rng.shuffle(read)
    assert trends_of(read).developments() == trends_of(mentions).developments() != []
