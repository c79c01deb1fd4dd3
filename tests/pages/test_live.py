"""Pages that renew themselves, in Chromium. Its clock is moved on, so no test waits for a poll."""

from datetime import timedelta

import pytest
from django.conf import settings
from django.utils import timezone
from playwright.sync_api import expect

from events.models import Visit
from events.store import corrections
from tests.news import START, event_of, publish
from tests.stories import DAY, STORIES, cover, unrelated

pytestmark = pytest.mark.browser


@pytest.fixture
def events(live_server, stream):
    """Forty events in the page's order, which puts the latest first."""
    return [event_of(pk) for pk in reversed(publish(stream, *unrelated(40)))]


@pytest.fixture
def visit(page, live_server, client, events):
    name = settings.SESSION_COOKIE_NAME
    cookie = {"name": name, "value": client.cookies[name].value, "url": live_server.url}
    page.context.add_cookies([cookie])
    page.clock.install()

    def visit(path=DAY):
        with page.expect_response("**/visit/*"):
            page.goto(live_server.url + path)

    return visit


def poll(page):
    with page.expect_request_finished(lambda request: "version=" in request.url):
        page.clock.fast_forward(5000)


def link_to(page, event):
    return page.locator(f'.front-main a[href="{event.get_absolute_url()}"]')


def top_of(link):
    return pytest.approx(link.bounding_box()["y"], abs=1.5)


def test_the_dates_menu_leads_to_a_day_or_a_range_and_keeps_the_view(page, visit):
    visit(f"{DAY}?view=compact")
    heading, menu = page.get_by_role("heading", level=1), page.locator("#dates")
    expect(page.get_by_label("One day")).to_be_hidden()
    menu.click()
    page.get_by_label("From", exact=True).fill("2026-03-02T08:10")
    page.get_by_label("To", exact=True).fill("2026-03-02T08:15")
    page.get_by_role("button", name="Show range").click()
    expect(heading).to_have_text("2 Mar 2026, 08:10 to 08:15")
    expect(page.locator(".story-row")).to_have_count(5)
    menu.click()
    page.get_by_label("One day").fill("2026-03-01")
    page.get_by_role("button", name="Show day").click()
    expect(heading).to_have_text("Sunday 1 March 2026")
    assert page.url.endswith("/2026-03-01/?view=compact")


def test_the_story_being_read_keeps_its_place_and_the_focus(page, visit, stream, events):
    visit()
    link_to(page, events[10]).evaluate("link => link.scrollIntoView()")
    page.keyboard.press("j")
    expect(link_to(page, events[10])).to_be_focused()
    top = top_of(link_to(page, events[10]))
    flood = cover(stream, "flood", "abc")
    with page.expect_response("**/visit/*"):
        poll(page)
    expect(link_to(page, flood)).to_be_attached()
    expect(link_to(page, events[10])).to_be_focused()
    assert link_to(page, events[10]).bounding_box()["y"] == top
    assert Visit.objects.get().number == 43

    # A change that would take the story away waits until the reader asks for it.
    corrections.merge(events[10], flood, None)
    poll(page)
    expect(page.get_by_role("status")).to_contain_text("The news has changed.")
    expect(link_to(page, events[10])).to_be_focused()
    assert link_to(page, events[10]).bounding_box()["y"] == top
    page.get_by_role("button", name="Show", exact=True).click()
    expect(link_to(page, events[10])).to_have_count(0)


def test_an_opened_list_is_renewed_with_the_rest(page, visit, stream, events):
    visit()
    page.get_by_text("single-source stories").click()
    expect(page.locator("#rest-single li")).to_have_count(15)
    events += [cover(stream, story, "ab") for story in STORIES]
    poll(page)
    expect(page.locator("#rest-single li").nth(18)).to_be_visible()
    links = page.locator('.front-main a[href^="/events/"]')
    addresses = links.evaluate_all("links => links.map(link => link.pathname)")
    assert sorted(addresses) == sorted(event.get_absolute_url() for event in events)


def test_it_is_live_only_while_it_is_and_keeps_its_day(page, visit, stream, monkeypatch):
    monkeypatch.setattr(timezone, "now", lambda: START + timedelta(hours=15))
    visit("/")
    mark = page.locator(".live-mark")
    expect(mark).to_have_text("Live")
    page.get_by_role("heading", level=1).select_text()
    expect(mark).to_have_text("Paused")
    page.evaluate("getSelection().removeAllRanges()")
    expect(mark).to_have_text("Live")
    page.context.set_offline(True)
    expect(mark).to_have_text("Offline")
    page.context.set_offline(False)
    expect(mark).to_have_text("Live")

    monkeypatch.setattr(timezone, "now", lambda: START + timedelta(hours=17))
    cover(stream, "flood", "abc", 16 * 60 + 5)
    poll(page)
    expect(page.locator("#next-day")).to_have_text("3 Mar →")
    expect(page.get_by_role("heading", level=1)).to_have_text("Monday 2 March 2026")
    expect(mark).to_be_hidden()

    page.context.clear_cookies()
    poll(page)
    expect(page.get_by_role("status")).to_contain_text("Logged out")


def test_what_came_since_a_visit_stays_however_long_it_is_read(page, visit, stream, monkeypatch):
    visit()
    flood, now = cover(stream, "flood", "abc"), timezone.now()
    monkeypatch.setattr(timezone, "now", lambda: now + timedelta(minutes=40))
    visit("/streams/news/?since=visit")
    monkeypatch.setattr(timezone, "now", lambda: now + timedelta(minutes=80))
    vote = cover(stream, "vote", "a")
    poll(page)
    expect(link_to(page, vote)).to_be_visible()
    expect(link_to(page, flood)).to_be_visible()
    expect(page.locator("[data-story]")).to_have_count(2)


def test_the_compact_view_fits_twelve_stories_on_a_laptop(page, visit):
    page.set_viewport_size({"width": 1366, "height": 640})
    visit(f"{DAY}?view=compact")
    expect(page.locator(".story-row").nth(11)).to_be_in_viewport(ratio=1)
