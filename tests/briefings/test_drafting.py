from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime, time, timedelta
from threading import Barrier

import pytest
from django.db import connection

from events.briefings import drafting, mailing
from events.briefings.drafting import draft_due_briefings, draft_now
from events.models import Briefing, BriefingTemplate, Delivery, Pending, Stream
from events.pipeline.reclustering import recluster_if_asked, request_reclustering
from events.store import corrections
from events.store.articles import store_articles
from tests.briefings.desk import DAY_LONG, NOON, form_in, headlines, latest
from tests.news import cluster_all
from tests.stories import STORIES, cover, report

FLOOD, VOTE, MATCH, STARS = (title for title, _ in STORIES.values())
MINUTE = timedelta(minutes=1)


def change(**fields):
    BriefingTemplate.objects.update(**fields)


def marks():
    return {item.headline: item.mark for item in latest().items if not item.is_heading}


def test_subjects_come_first_and_top_stories_do_not_repeat_them(stream, template, editor, reader):
    for story, publishers in (("flood", "abcd"), ("vote", "abc"), ("match", "ab"), ("stars", "a")):
        cover(stream, story, publishers)
    queries = {"Pensions": "pension", "Banks": "bank"}
    own = [stream.subjects.create(owner=editor, name=n, query=q) for n, q in queries.items()]
    withdrawn = stream.subjects.create(owner=reader, name="Private", query="cup")
    template.subjects.set([*own, withdrawn])
    change(top_stories=2)
    draft_due_briefings(NOON)
    assert headlines() == ["Banks", "Pensions", VOTE, "Top stories", FLOOD, MATCH]
    assert latest().items[0].note == "No news in this period."


def test_each_ticked_language_gets_its_own_top_stories(stream, template):
    cover(stream, "flood", "abc")
    polish = {"title": "Sejm przyjął ustawę o wiatrakach", "text": "", "language": "pl"}
    cover(stream, "vote", "d", **polish)
    change(top_stories=1, languages=["en", "pl"])
    draft_due_briefings(NOON)
    assert headlines() == [
        "Top stories in English",
        FLOOD,
        "Top stories in Polish",
        polish["title"],
    ]


def test_marks_say_what_changed_however_events_were_regrouped(stream, template):
    flood = cover(stream, "flood", "abc")
    cover(stream, "vote", "ab")
    change(hours=48)
    draft_due_briefings(NOON)
    assert marks() == {FLOOD: "", VOTE: ""}
    cover(stream, "flood", "d", 600)
    # This one is dated before the first briefing, but arrived after it.
    cover(stream, "flood", "e", 10)
    cover(stream, "match", "a", 700)
    corrections.split(flood, list(flood.memberships.values_list("pk", flat=True))[:3], None)
    request_reclustering(stream, {"threshold": 0.1}, "en")
    recluster_if_asked(Stream.objects.get())
    cluster_all()
    draft_due_briefings(NOON + DAY_LONG)
    assert marks() == {FLOOD: "Updated: 2 new articles", VOTE: "No change", MATCH: "New"}


def test_a_trial_draft_hides_nothing_from_recipients(stream, template, editor):
    cover(stream, "flood", "ab")
    draft_due_briefings(NOON)
    Briefing.objects.update(mailed=NOON)
    cover(stream, "vote", "ab", 600)
    draft_now(BriefingTemplate.objects.get(), NOON + 20 * 60 * MINUTE, editor)
    draft_due_briefings(NOON + DAY_LONG)
    assert marks() == {VOTE: "New"}


@pytest.mark.parametrize(
    ("first", "expected"),
    [
        (datetime(2026, 3, 28, tzinfo=UTC), ["28 01:30", "29 01:30", "30 00:30"]),
        (datetime(2026, 10, 24, tzinfo=UTC), ["24 00:30", "25 00:30", "26 01:30"]),
    ],
    ids=["skipped", "repeated"],
)
def test_it_drafts_once_a_day_while_the_clocks_change(template, first, expected):
    Stream.objects.update(timezone="Europe/Warsaw")
    change(time=time(2, 30), scheduled=first)
    for day in range(3):
        for turn in range(6):
            draft_due_briefings(first + day * DAY_LONG + turn * 30 * MINUTE)
    assert [f"{each.known_until:%d %H:%M}" for each in Briefing.objects.order_by("pk")] == expected


def test_a_day_gets_no_second_draft(client, template):
    draft_due_briefings(NOON - MINUTE)
    assert not Briefing.objects.exists()
    draft_due_briefings(NOON)
    draft_due_briefings(NOON + DAY_LONG)
    Briefing.objects.all().delete()
    change(time=time(13))
    # The last two stand for a system clock that is set back.
    for minutes in (24 * 60 + 60, 24 * 60 + 70, 60, 70):
        draft_due_briefings(NOON + minutes * MINUTE)
    assert not Briefing.objects.exists()


def test_after_an_outage_one_draft_covers_the_gap_once_the_backlog_is_placed(stream, template):
    draft_due_briefings(NOON)
    back = NOON + 3 * DAY_LONG + 120 * MINUTE
    draft_due_briefings(back)
    store_articles(stream, [report("flood", "a", 600)])
    Pending.objects.update(since=back)
    draft_due_briefings(back + 6 * MINUTE)
    assert Briefing.objects.count() == 1
    cluster_all()
    draft_due_briefings(back + 7 * MINUTE)
    draft_due_briefings(back + 8 * MINUTE)
    assert (Briefing.objects.count(), marks()) == (2, {FLOOD: "New"})


def test_a_draft_waits_while_an_import_is_indexed(client, stream, template):
    stream.unindexed.create(first=1, last=1)
    draft_due_briefings(NOON)
    client.force_login(template.owner)
    asked = client.post(f"{template.get_absolute_url()}draft/", follow=True)
    assert "still being indexed" in asked.text
    assert not Briefing.objects.exists()
    stream.unindexed.all().delete()
    draft_due_briefings(NOON + MINUTE)
    assert Briefing.objects.count() == 1


def test_a_failure_at_the_last_step_leaves_the_draft_owed(
    client, stream, template, editor, mailbox, monkeypatch
):
    cover(stream, "flood", "ab")
    destination = editor.destinations.create(kind="email", address="a@example.org", confirmed=True)
    template.recipients.create(destination=destination)
    change(mailing="at_once")
    with monkeypatch.context() as patch:
        patch.setattr(mailing, "mail", lambda briefing, mail=mailing.mail: mail(briefing) / 0)
        draft_due_briefings(NOON)
    assert (Briefing.objects.count(), Delivery.objects.count()) == (0, 0)
    assert "failed to draft" in client.get("/status/").text
    draft_due_briefings(NOON + 5 * MINUTE)
    assert (Briefing.objects.count(), Delivery.objects.count()) == (1, 1)
    assert "failed to draft" not in client.get("/status/").text


@pytest.mark.django_db(transaction=True)
def test_two_workers_make_one_draft(template, monkeypatch):
    both, draft_of = Barrier(2, timeout=20), drafting.draft_of
    monkeypatch.setattr(drafting, "draft_of", lambda *given: (draft_of(*given), both.wait())[0])

    def work(_):
        draft_due_briefings(NOON)
        connection.close()

    with ThreadPoolExecutor(2) as pool:
        list(pool.map(work, range(2)))
    assert (Briefing.objects.count(), BriefingTemplate.objects.get().failed) == (1, None)


def test_a_new_template_owes_nothing_for_the_past_and_takes_only_visible_subjects(
    client, stream, editor, reader
):
    address = "/streams/news/briefings/templates/new/"
    form = form_in(client.get(address), "weekdays")
    theirs = stream.subjects.create(owner=reader, name="Private", query="cup")
    assert client.post(address, form | {"subjects": theirs.pk}).status_code == 400
    own = stream.subjects.create(owner=editor, name="Own", query="cup")
    page = client.post(address, form | {"subjects": own.pk, "weekdays": 2}, follow=True)
    assert "The next draft is on Wednesday" in page.text
    template = BriefingTemplate.objects.get()
    assert template.owed_slot(template.scheduled) is None
    client.post(template.get_absolute_url(), form_in(page, "weekdays") | {"title": "Other"})
    renamed = BriefingTemplate.objects.get()
    assert (renamed.scheduled, list(renamed.subjects.all())) == (template.scheduled, [own])
