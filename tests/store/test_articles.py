import random
from dataclasses import replace
from datetime import timedelta

import pytest
from django.utils import timezone

from events.models import Article, MuteRule, Publisher, Stream
from events.selectors.export import stored_results
from events.store import search_index
from events.store.articles import store_articles
from events.store.bulk import chunks
from events.store.publishers import merge_publishers
from newsfold.collection import collect
from newsfold.intake.identity import in_time_order
from newsfold.intake.incoming import Incoming
from tests.news import FIRE, MATCH, START, VOTE, article, assert_sound, event_of, publish

LEAD = "Crews from four towns worked through the night, and nobody was hurt."
OTHER = "The bill cuts catches by a tenth from next spring."
BASE = article(FIRE, text=LEAD, url="https://a.example/news/silo-fire-1234567", given_id="1")
GUID = replace(BASE, given_id="6f1c0d9e-51aa-4d55-9d0e-1f0a7b1e2c3d")
TOMORROW = START + timedelta(days=1)
BARE = replace(BASE, url="")
FRONT_PAGE = replace(BASE, url="https://a.example/", given_id="")
MIDNIGHT = START.replace(hour=0)
HEADLINE = article("Fire guts the Harowgate silo", "", given_id="1", published=None)
DATED = replace(HEADLINE, publisher="a.example", published=MIDNIGHT)
UNNAMED = replace(BARE, given_id="", title="In brief")
FORECAST = replace(FRONT_PAGE, title="The weather", text="")

CASES = {
    "the same again": (BASE, BASE, "known"),
    "tracking parameters": (BASE, replace(BASE, url=f"{BASE.url}?utm_source=x"), "known"),
    "another feed's id": (BASE, replace(BASE, given_id="sport-9"), "known"),
    "an edited address": (
        BASE,
        replace(BASE, url="https://a.example/blaze", given_id="2"),
        "known",
    ),
    "an edited title": (BASE, replace(BASE, title="Silo lost", given_id="2"), "changed"),
    "an edited text": (BARE, replace(BARE, text=f"{LEAD} One silo fell."), "changed"),
    "title and slug edited": (
        BASE,
        replace(
            BASE, title="Silo lost to fire", url="https://a.example/news/lost-1234567", given_id=""
        ),
        "changed",
    ),
    "a live report with no text": (
        replace(BASE, text="", given_id=""),
        article("Live: Harrowgate silo falls", "a.example", 90, url="https://a.example/x-1234567"),
        "changed",
    ),
    "two headlines in a numbered folder": (
        article(FIRE, url="https://a.example/1234567/fire"),
        article("Harrowgate silo plans a new hall", url="https://a.example/1234567/hall"),
        "new",
    ),
    "a lasting id": (
        GUID,
        replace(GUID, title="Silo lost", url="https://a.example/lost"),
        "changed",
    ),
    "a reused row number": (BARE, replace(BARE, title=VOTE, text=OTHER), "new"),
    "a reused row number and a like title": (
        replace(BARE, text=""),
        replace(BARE, text="", title="Fire guts the Millbrook school"),
        "new",
    ),
    "another publisher's copy": (BARE, replace(BARE, publisher="b.example"), "new"),
    "a daily page": (BASE, replace(BASE, text=OTHER, published=TOMORROW), "new"),
    "the front page as address": (FRONT_PAGE, replace(FRONT_PAGE, title=VOTE, text=OTHER), "new"),
    "a repeated notice as text": (
        BASE,
        replace(BASE, title=VOTE, url="https://a.example/vote", given_id="2"),
        "new",
    ),
    "a respelled title": (
        HEADLINE,
        replace(HEADLINE, title="Fire guts the Harrowgate silo"),
        "changed",
    ),
    "a longer title": (DATED, replace(DATED, title=f"{DATED.title}, two hurt"), "changed"),
    "a text added later": (DATED, replace(DATED, text=LEAD), "changed"),
    "a reused row number and another place": (
        DATED,
        replace(DATED, title="Fire guts the Millbrook silo"),
        "new",
    ),
    "a reused row number and another figure": (
        replace(HEADLINE, title="Lottery draw 100451"),
        replace(HEADLINE, title="Lottery draw 100452"),
        "new",
    ),
    "a corrected figure and no date": (
        replace(BARE, published=None, text=f"{LEAD} It cost 5 million."),
        replace(BARE, published=None, title=f"{FIRE} again", text=f"{LEAD} It cost 6 million."),
        "changed",
    ),
    "a corrected date": (BARE, replace(BARE, published=TOMORROW), "known"),
    "an update on the next day": (
        BASE,
        replace(BASE, text=f"{LEAD} One silo fell.", published=TOMORROW),
        "changed",
    ),
    "an edit with only a title and a day to go by": (
        replace(UNNAMED, published=MIDNIGHT),
        replace(UNNAMED, published=MIDNIGHT, text=f"{LEAD} One silo fell."),
        "changed",
    ),
    "two notes under one heading": (UNNAMED, replace(UNNAMED, text=OTHER), "new"),
    "two wire copies with no publisher": (
        replace(BARE, publisher=""),
        replace(BARE, publisher="", given_id="2", text=f"{LEAD} (Wire)"),
        "new",
    ),
    "a daily title at the front page": (FORECAST, replace(FORECAST, published=TOMORROW), "new"),
    "a daily page with one blurb": (
        replace(BASE, title="Monday's weather", text="Our forecast"),
        replace(BASE, title="Tuesday's weather", text="Our forecast", published=TOMORROW),
        "new",
    ),
    "a running column with one blurb": (
        replace(BASE, text=f"{LEAD} {OTHER}"),
        replace(BARE, title=VOTE, text=f"{LEAD} {OTHER}", published=TOMORROW),
        "new",
    ),
    "the same without its text": (BASE, replace(BASE, text=""), "known"),
}


@pytest.mark.parametrize(("first", "second", "outcome"), CASES.values(), ids=CASES)
def test_it_tells_repeats_and_edits_from_other_articles(stream, first, second, outcome):
    store_articles(stream, [first])
    [stored] = store_articles(stream, [second])

    assert stored.outcome == outcome
    assert Article.objects.get(pk=stored.article_id).title == second.title
    assert len(collect([first, second], timezone.now())) == Article.objects.count()
    assert {again.outcome for again in store_articles(stream, [first, second])} == {"known"}
    assert Article.objects.get(pk=stored.article_id).title == second.title


@pytest.mark.parametrize("seed", range(3))
def test_whole_split_and_repeated_imports_agree_with_memory(stream, seed):
    rng = random.Random(seed)
    forms = [form for *pair, _ in CASES.values() for form in pair]
    names = ("title", "text", "given_id", "url", "publisher", "published")
    mixed = [Incoming(**{n: getattr(rng.choice(forms), n) for n in names}) for _ in range(150)]
    mixed = in_time_order(mixed, timezone.now())
    for part in chunks(mixed, 1 + 7 * seed):
        store_articles(stream, part)

    entries = collect(mixed, timezone.now())
    stored = list(stream.articles.order_by("pk").values_list("title", "url"))
    assert stored == [(entry.title, entry.url) for entry in entries]
    assert {again.outcome for again in store_articles(stream, mixed)} == {"known"}


def test_an_article_with_more_terms_than_an_index_entry_holds_is_stored_and_found(stream):
    letters = random.Random(1).choices([chr(code) for code in range(0x4E00, 0x9FA5)], k=200_000)
    store_articles(stream, [article("港口火灾", text="".join(letters))])
    assert Article.objects.filter(pk__in=search_index.matching("火灾", stream)).exists()


def test_every_given_id_is_exported_with_its_originals_event(stream):
    [pk, _] = publish(stream, BASE, replace(BASE, given_id="again"))
    [result] = stored_results(stream)
    assert (result.ids, result.event) == (["1", "again"], event_of(pk).pk)


def test_streams_do_not_share_articles(stream):
    other = Stream.objects.create(name="other")
    assert [store_articles(each, [BASE])[0].outcome for each in (stream, other)] == ["new", "new"]
    assert other.language == "en"


def test_an_edit_is_searchable_and_keeps_its_event(stream):
    [pk] = publish(stream, BASE)
    event = event_of(pk)
    publish(stream, replace(BASE, title="Blaze in Đakovo"))

    def found(query):
        return Article.objects.filter(pk__in=search_index.matching(query, stream)).exists()

    assert (found("dakovo blazes"), found("Harrowgate"), event_of(pk)) == (True, False, event)


def test_a_mute_rule_marks_articles_as_they_come(stream):
    MuteRule.objects.create(stream=stream, phrase="FISHERIES")
    publish(stream, article(FIRE), article(VOTE))
    assert dict(stream.articles.values_list("title", "muted")) == {FIRE: False, VOTE: True}


def test_merged_publishers_have_one_report_and_share_later_articles(stream):
    early, late = publish(
        stream, article(FIRE, "A.co.example"), article(f"Now: {FIRE}", "a.example", 5)
    )
    merge_publishers(Publisher.objects.get(name="a.example"), Publisher.objects.all())
    [newest] = publish(stream, article(f"Later: {FIRE}", "a.CO.example", 9))

    assert dict(event_of(early).memberships.values_list("pk", "is_report")) == {
        early: True,
        late: False,
        newest: False,
    }
    assert Publisher.objects.count() == 1
    assert_sound(stream)


@pytest.mark.parametrize("has_company", [False, True])
def test_a_first_load_recognises_what_single_posts_would(db, monkeypatch, has_company):
    monkeypatch.setattr("events.store.articles.ARTICLES_PER_COMMIT", 2)
    fire = article(FIRE, url="https://a.example/fire-1", given_id="1")
    vote = article(VOTE, minutes=1, url="https://a.example/vote-2")
    match = article(MATCH, minutes=9, url="https://a.example/match-3")
    rows = [fire, vote, replace(fire, title=f"{FIRE} again", published=vote.published), vote, match]
    loaded, posted = (Stream.objects.create(name=name, language="en") for name in "ab")

    def post_meanwhile(_):
        store_articles(loaded, [match] * has_company)

    store_articles(posted, [match] * has_company)
    outcomes = [each.outcome for each in store_articles(loaded, rows, post_meanwhile)]
    assert outcomes == [store_articles(posted, [row])[0].outcome for row in rows]
    assert outcomes == ["new", "new", "changed", "known", "known" if has_company else "new"]
