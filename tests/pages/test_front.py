"""Stories on the day and week pages, and the filters on them."""

import re
from datetime import date, timedelta

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from events.models import EventDescription
from events.pages.sparklines import TimeAxis
from events.selectors.periods import week_period
from tests.affairs import one_story
from tests.news import START, event_of, publish
from tests.stories import DAY, cover, report, report_flood, story_ids, top_ids, unrelated

WEEK = "/streams/news/2026-W10/"
TOMORROW = 24 * 60


def test_stories_rank_by_publishers_and_then_by_developments(client, stream):
    flood, vote = cover(stream, "flood", "a"), cover(stream, "vote", "ab")
    match = cover(stream, "match", "aabb")
    story = one_story(flood, vote)
    page = client.get(DAY)
    assert story_ids(page) == [story.pk, match.story_id]
    assert [card.id for card in page.context["front"].stories[0].developments] == [
        vote.pk,
        flood.pk,
    ]
    assert story.get_absolute_url() in page.text
    assert "3 articles in 2 developments" in page.text


def test_a_publisher_that_copies_another_adds_nothing(client, stream):
    flood = cover(stream, "flood", "abcd")
    vote = cover(stream, "vote", "a")
    text = (
        "Unions lost their fight against the pension reform when parliament voted late on Monday."
    )
    publish(stream, report("vote", "b", 5, text=text))
    page = client.get(DAY)
    assert top_ids(page) == [vote.pk, flood.pk]
    assert "copied by 3 more publishers" in page.text


def test_a_topic_is_chosen_or_hidden_with_its_stories_whole(client, stream):
    flood, vote = cover(stream, "flood", "ab"), cover(stream, "vote", "a")
    match = cover(stream, "match", "a")
    story = one_story(flood, vote)
    for event, topic in [(flood, "disaster"), (vote, "politics"), (match, "sport")]:
        EventDescription.objects.filter(event=event).update(topic=topic)
    chosen = client.get(DAY, {"topic": "disaster"})
    assert (story_ids(chosen), chosen.context["front"].article_count) == ([story.pk], 3)
    assert [(link.key, link.size) for link in chosen.context["topics"]] == [
        ("disaster", 1),
        ("sport", 1),
    ]
    assert top_ids(client.get(DAY, {"hide": "disaster"})) == [match.pk]
    assert "No such news" in client.get(DAY, {"topic": "politics"}).text


def test_a_story_shows_only_its_developments_of_that_day(client, stream):
    flood, vote = cover(stream, "flood", "abc", -TOMORROW), cover(stream, "vote", "a")
    one_story(flood, vote)
    (story,) = client.get(DAY).context["front"].stories
    assert ([card.id for card in story.developments], story.continues) == ([vote.pk], True)


def test_a_week_runs_from_monday_to_sunday(client, stream):
    cover(stream, "stars", "abcd", -TOMORROW)
    flood, vote = cover(stream, "flood", "a"), cover(stream, "vote", "bc", 6 * TOMORROW)
    cover(stream, "match", "abcd", 7 * TOMORROW)
    story = one_story(flood, vote)
    page = client.get(WEEK, {"view": "compact"})
    assert story_ids(page) == [story.pk]
    assert page.context["front"].article_count == 3
    assert "Week 10: 2 to 8 March 2026" in page.text
    for other in ("2026-W09", "2026-W11", "2026-03-08"):
        assert f'href="/streams/news/{other}/?view=compact"' in page.text


@pytest.mark.parametrize(
    ("week", "status"),
    [("2026-W53", 200), ("2025-W53", 404), ("2026-W00", 404), ("9999-W52", 404), ("1000-W02", 200)],
)
def test_only_weeks_of_the_calendar_exist(client, stream, week, status):
    assert client.get(f"/streams/news/{week}/").status_code == status


def test_a_week_across_the_new_year_names_both_years(stream):
    title = week_period(stream, date(2025, 12, 29)).title
    assert title == "Week 1: 29 December 2025 to 4 January 2026"


def test_a_language_shows_only_its_own_articles(client, stream):
    flood = cover(stream, "flood", "abc", language="en")
    publish(stream, report("flood", "d", 9, language="de", text="Die Orle flutet Brackenford."))
    cover(stream, "vote", "a", language="en")
    (story,) = client.get(DAY, {"language": "de"}).context["front"].stories
    assert story.languages == [("de", ["d.example"])]
    assert story.leading.language == "de"
    assert "German 1:" in (page := client.get(DAY)).text
    assert top_ids(page)[0] == flood.pk


def test_every_way_to_another_period_keeps_the_readers_choices(client, stream):
    cover(stream, "flood", "a", -TOMORROW)
    cover(stream, "match", "ab", section="sport")
    page = client.get(DAY, {"section": "sport", "hide": "health"}).text
    navigation = re.search(r'<nav class="row period-nav".*?</nav>', page, re.S)[0]
    links = re.findall(r'href="(.*?)"', navigation)
    assert len(links) > 6
    assert all(link.endswith("section=sport&amp;hide=health") for link in links)
    assert navigation.count('name="section" value="sport"') == navigation.count("<form") == 2
    moved = client.get("/streams/news/", {"day": "2026-03-01", "section": "sport"})
    assert moved.url == "/streams/news/2026-03-01/?section=sport"


@pytest.mark.parametrize("page", ["", "publishers/"])
def test_a_range_with_no_start_names_none(client, stream, page):
    cover(stream, "flood", "a")
    text = client.get(f"/streams/news/{page}?to=2026-03-02").text
    assert "Up to 2 Mar 2026" in text
    assert not re.search(r"Jan 1000|1000-01-01", text)


@pytest.mark.parametrize("address", [DAY, WEEK, f"{DAY}?view=compact&single=100", "rising"])
def test_the_number_of_queries_does_not_grow_with_the_news(client, stream, address):
    def queries():
        with CaptureQueriesContext(connection) as captured:
            assert "Orle" in client.get(address.replace("rising", "/streams/news/rising/")).text
        return len(captured)

    report_flood(stream)
    one_story(*map(event_of, publish(stream, *unrelated(30))[:2]))
    few = queries()
    one_story(cover(stream, "vote", "abcd"), cover(stream, "match", "abcde"))
    one_story(*map(event_of, publish(stream, *unrelated(60, 30))[:10]))
    assert queries() == few


def test_a_sparkline_counts_each_hour_and_leaves_out_bare_dates():
    midnight = START.replace(hour=0)
    times = [midnight, START, START + timedelta(minutes=59), START + timedelta(hours=15)]
    counts = TimeAxis(midnight, midnight + timedelta(days=1)).counts(times)
    assert {hour: count for hour, count in enumerate(counts) if count} == {8: 2, 23: 1}
