import json
import re
from dataclasses import replace

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from events.models import Article, Publisher, Stream
from events.pages.charts import chart
from events.selectors import timeline
from events.store import corrections
from events.store.reports import reassign
from newsfold.clustering.c3m import C3M
from newsfold.clustering.types import Merge
from tests.news import article, cluster_all, event_of, publish
from tests.stories import DAY, MARKUP, STORIES, cover, report


def names(entries):
    return [entry.membership.article.publisher.name[0] for entry in entries]


def test_reports_come_in_time_order_with_follow_ups_and_wire_copy_folded(client, stream):
    event = cover(stream, "flood", "cac", 10)
    own_words = "Rescuers evacuated riverside streets by boat. Our correspondent saw ruined shops."
    cover(stream, "flood", "b", text=own_words)
    first, second = client.get(event.get_absolute_url()).context["entries"]
    assert names([first, second]) == ["b", "c"]
    assert (names(second.follow_ups), names(second.copies)) == (["c"], ["a"])


def test_it_says_why_each_article_is_there_in_words_not_stems(client, stream):
    event = cover(stream, "flood", "ab")
    stray = cover(stream, "vote", "c", 5)
    corrections.merge(stray, event, None)
    page = client.get(event.get_absolute_url())
    opener, joiner, moved = timeline.unfolded(page.context["entries"])
    assert [e.reason for e in (opener, joiner, moved)] == ["opened", "joined", "corrected"]
    written = set(re.findall(r"\w+", " ".join(STORIES["flood"] + STORIES["vote"])))
    assert joiner.shared_words
    assert page.context["card"].key_words
    assert {*joiner.shared_words, *page.context["card"].key_words} <= written
    assert f"score of {joiner.membership.score:.2f}" in page.text


def test_key_words_are_whole_words_where_terms_are_character_n_grams(client, db):
    stream = Stream.objects.create(name="news", options={"representation": "4-gram"})
    event = cover(stream, "flood", "ab")
    key_words = client.get(event.get_absolute_url()).context["card"].key_words
    assert key_words
    assert set(key_words) <= set(re.findall(r"\w+", " ".join(STORIES["flood"])))


def test_a_runner_up_that_was_merged_leads_to_its_heir(client, stream):
    flood, vote, match = (cover(stream, story, "a") for story in ("flood", "vote", "match"))
    flood.memberships.update(runner_up=vote, runner_up_score=0.05)
    corrections.merge(vote, match, None)
    (entry,) = client.get(flood.get_absolute_url()).context["entries"]
    assert entry.runner_up[0] == match.get_absolute_url()


def test_a_runner_up_that_was_far_off_is_not_named(client, stream):
    flood, vote = (cover(stream, story, "a") for story in ("flood", "vote"))
    flood.memberships.update(runner_up=vote, runner_up_score=0.01)
    assert "No other event came close" in client.get(flood.get_absolute_url()).text


@pytest.mark.parametrize(
    ("title", "language", "said"),
    [
        ("Zelensky meets troops near Bakhmut", "en", {"Zelensky", "troops", "Bakhmut"}),
        ("Zełenski odwiedził żołnierzy pod Bachmutem", "pl", {"Zełenski", "Bachmutem"}),
    ],
)
def test_a_merge_is_explained_in_words(client, stream, monkeypatch, title, language, said):
    decide = C3M.decide

    def open_and_merge(method, document):
        changes = [Merge(2, 1, 0.5)] if document.number == 2 else ()
        return replace(decide(method, document), event=document.number, changes=changes)

    monkeypatch.setattr(C3M, "decide", open_and_merge)
    monkeypatch.delattr(C3M, "decide_all")
    first = article("Zelensky visits troops in Bakhmut", language="en")
    publish(stream, first, article(title, "b.example", 5, language=language))
    page = client.get(event_of(Article.objects.first().pk).get_absolute_url())
    _, merged = timeline.unfolded(page.context["entries"])
    assert set(merged.words_in_common) == said
    assert "merged into this one, with a score of 0.50" in page.text
    assert ("in another language" in page.text) == (language == "pl")


def test_the_chart_counts_articles_and_publishers_in_the_streams_zone(client, stream):
    Stream.objects.update(timezone="Europe/Zagreb")
    event = cover(stream, "flood", "aba")
    articles, publishers = client.get(event.get_absolute_url()).context["chart"].figure["data"]
    assert (articles["y"], publishers["y"]) == ([1, 2, 3], [1, 2, 2])
    assert articles["x"][0] == "2026-03-02 09:00:00"


def test_a_huge_event_is_paged_and_every_article_can_be_reached(client, stream):
    small = cover(stream, "vote", "aab")
    reports = [
        report("flood", f"p{n * (n < 60)}", n, title=f"{STORIES['flood'][0]} w{n}")
        for n in range(300)
    ]
    ids = publish(stream, *reports)
    huge = event_of(ids[0])
    reassign({event_of(pk).pk for pk in ids}, dict.fromkeys(ids, huge.pk))
    address = huge.get_absolute_url()
    counts = []
    for each in (small.get_absolute_url(), address):
        with CaptureQueriesContext(connection) as queries:
            page = client.get(each)
        counts.append(len(queries))
    assert counts[1] <= counts[0] + 5
    assert len(timeline.unfolded(page.context["entries"])) <= 150

    busiest = Publisher.objects.get(name="p0.example").pk
    queries = [{"page": 1}, {"page": 2}, *({"publisher": busiest, "page": n} for n in range(1, 6))]
    pages = [client.get(address, query).context["entries"] for query in queries]
    assert {e.membership.pk for page in pages for e in timeline.unfolded(page)} == set(ids)


def test_the_headline_is_in_the_readers_language_and_says_so(client, stream):
    event = cover(stream, "flood", "ab", language="en")
    other = cover(stream, "vote", "c", title="Der Fluss flutet die Stadt", language="de")
    corrections.merge(other, event, None)
    cluster_all()
    for asked, heading in [("de-AT", 'lang="de">Der Fluss'), ("fr", 'lang="en">River Orle')]:
        page = client.get(event.get_absolute_url(), headers={"Accept-Language": asked})
        assert f'<h1 dir="auto" {heading}' in page.text


def test_an_unknown_event_is_not_found(client, stream):
    assert {client.get(f"/events/{pk}/").status_code for pk in (0, 10**30)} == {404}


def test_markup_and_script_links_stay_text(client, stream, editor):
    event = cover(stream, "flood", "aab")
    Article.objects.update(title=MARKUP, text=MARKUP * 2, url="javascript:alert(3)", section=MARKUP)
    Publisher.objects.update(name=MARKUP)
    client.force_login(editor)
    pages = [DAY, f"{DAY}label/", event.get_absolute_url(), f"/events/{event.pk}/pick/"]
    for rest in ("search/?q=flood", "publishers/", "briefing/"):
        pages.append(f"/streams/news/{rest}")
    for address in [*pages, f"/streams/news/briefing/?format=html&event={event.pk}"]:
        text = client.get(address).text
        assert "&lt;img" in text, address
        assert not re.search("<img src=x|<script>alert|javascript:", text), address
    assert "<" not in json.dumps(client.get(event.get_absolute_url()).context["chart"].figure)


def test_a_chart_escapes_everything_but_its_templates():
    trace = {"x": ["<b>&"], "name": "<i>", "y": (1,), "hovertemplate": "%{x}<br>"}
    assert chart({"data": [trace]}, "").figure["data"] == [
        {"x": ["&lt;b&gt;&amp;"], "name": "&lt;i&gt;", "y": [1], "hovertemplate": "%{x}<br>"}
    ]
