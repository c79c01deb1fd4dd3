"""Periods are read and counted in arrays, which must say what plain objects do."""

import random
from collections import Counter
from dataclasses import replace
from datetime import UTC, datetime, time, timedelta
from zoneinfo import ZoneInfo

import numpy as np
import pytest

from events.models import Article, EventDescription, Membership, Stream
from events.pipeline.describing import describe_all
from events.selectors.columns import at_midnight, microseconds
from events.selectors.coverage import articles_in
from events.selectors.development_lines import DevelopmentLine
from events.selectors.front import TOP_STORIES, Front
from events.selectors.periods import Period, day_period, midnight, range_period, week_period
from events.selectors.publisher_profile import PublisherProfile
from events.selectors.selection import Selection
from events.selectors.story_cards import story_cards
from events.selectors.story_heads import story_heads
from events.selectors.timing import Standing, usual_delay
from events.store import corrections
from tests.affairs import one_story
from tests.news import START, invented_news, publish
from tests.selectors import plain

DAY = timedelta(days=1)
SELECTIONS = [
    Selection(),
    Selection(with_muted=True, hidden_topics=["sport"]),
    Selection(language="de", topic="politics"),
    Selection(section="sport"),
    Selection(without=["news"]),
]


def untidy(article, rng, zone):
    """Some have only a date, tie with another, or are in another language."""
    moment = article.published
    times = [moment] * 4 + [moment.replace(minute=0, second=0, microsecond=0, hour=12)] * 2
    return replace(
        article,
        published=rng.choice([*times, midnight(moment.date(), zone)]),
        language=rng.choice(["en", "en", "de"]),
        section=rng.choice(["", "news", "sport", "a, b"]),
    )


@pytest.fixture
def periods(stream):
    """Of news whose descriptions are partly missing, and partly out of date."""
    Stream.objects.update(timezone="America/New_York")
    stream.refresh_from_db()
    rng = random.Random(1)
    ids = publish(stream, *(untidy(a, rng, stream.zone) for a in invented_news(1, 250, days=9)))
    events = list(stream.events.filter(merged_into=None).order_by("pk"))
    rng.shuffle(events)
    for turn in range(0, 30, 5):
        one_story(*events[turn : turn + 5])
    corrections.retitle(events[1], "Retitled", None)
    describe_all(stream.pk)
    Article.objects.filter(pk__in=rng.sample(ids, 25)).update(muted=True)
    Article.objects.filter(pk__in=rng.sample(ids, 15)).update(published=None)
    EventDescription.objects.filter(event__in=events[::7]).delete()
    for each in EventDescription.objects.order_by("event", "day"):
        own = Membership.objects.filter(event=each.event_id).order_by("pk")
        copied = [rng.choice(ids), *(row.pk for row in own if rng.random() < 0.2)]
        each.topic = rng.choice(["", "sport", "politics"])
        each.copies = [[pk, ids[0]] for pk in copied] if rng.random() < 0.5 else []
        each.save()
    return [
        day_period(stream, START.date() + 3 * DAY),
        day_period(stream, START.date() - 9 * DAY),
        week_period(stream, START.date()),
        range_period(stream, START + 2.3 * DAY, START + 20 * DAY),
        Period(START, START + 30 * DAY, "Since a visit", "", after_number=120),
    ]


def test_a_front_page_equals_the_plain_ranking_and_its_lines_equal_cards(stream, periods):
    kinds = Counter()
    for period in periods:
        rows = [
            (r.event_id, r.pk, r.number, r.publisher_id, r.article.language, r.time)
            for r in plain.memberships_in(stream, period)
        ]
        assert articles_in(stream, period) == rows
        for selection in SELECTIONS:
            front = Front(stream, period, selection, language="de")
            everything = plain.ranked_stories(stream, period, selection)
            expected = [story for story in everything if selection.admits_topic(story[1])]
            shown = front.shown(front.story_ranking, 40)
            assert [
                (s.id, s.coverage.topic, {a.id for a in s.coverage.articles}) for s in shown
            ] == [story[:3] for story in expected]
            assert front.topic_counts == Counter(story[1] for story in everything)
            assert front.article_count == sum(len(story[2]) for story in expected)
            assert front.rest["several"] == [s[0] for s in expected[TOP_STORIES:] if s[3] > 1]
            assert front.rest["single"] == [s[0] for s in expected[TOP_STORIES:] if s[3] == 1]
            for story in shown:
                assert list(map(as_line, story.lines)) == list(map(as_line, story.developments[1:]))
                kinds.update(type(line).__name__ for line in story.lines)
    assert min(kinds["Card"], kinds["DevelopmentLine"]) > 10


def as_line(card):
    return [getattr(card, name) for name in DevelopmentLine._fields]


def test_a_publishers_figures_equal_the_plain_ones(stream, periods):
    standings = Counter()
    for period in periods[:4]:
        for publisher in stream.publishers.all():
            profile = PublisherProfile(publisher, period)
            expected = plain.shared_reports(stream, period, publisher)
            assert list(profile.shared) == expected
            for standing in Standing:
                found = profile.shared.standing(standing)[:]
                assert found == [each for each in expected if each[3].standing == standing]
                standings[standing] += len(found)
            assert profile.usual_delay == usual_delay(each[3] for each in expected)
            assert profile.alone == plain.lone_events(stream, period, publisher)
    assert all(standings.values())
    stories = list(stream.stories.values_list("pk", flat=True))
    assert [(s.id, s.main.headline, s.began) for s in story_heads(stories, "de")] == [
        (s.id, s.main.described.headline, s.began) for s in story_cards(stories, "de")
    ]


@pytest.mark.parametrize("name", ["UTC", "America/Havana", "Pacific/Kiritimati", "Asia/Kathmandu"])
def test_midnight_is_found_even_where_clocks_skip_or_repeat_it(name):
    zone = ZoneInfo(name)
    changes = datetime(2026, 3, 7, tzinfo=UTC), datetime(2026, 10, 31, tzinfo=UTC)
    times = [start + n * timedelta(minutes=15) for start in changes for n in range(300)]
    found = at_midnight(np.array(list(map(microseconds, times))), zone)
    assert found.tolist() == [each.astimezone(zone).time() == time.min for each in times]
