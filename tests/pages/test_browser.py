"""The pages in Chromium, served and clustered by a real `start`."""

import json

import pytest
from playwright.sync_api import Expect

from tests.services import log_in
from tests.stories import MARKUP, STORIES

pytestmark = pytest.mark.browser
expect = Expect()
expect.set_options(timeout=30_000)

ODD_TITLES = ["فيضان النهر يغمر شوارع المدينة (2026)!", "Donau" * 60]


def add_articles(install, rows):
    path = install.folder / "articles.json"
    path.write_text(json.dumps(rows))
    install.manage("import_articles", path, "--language=en")


def rows_for(story, publishers):
    title, text = STORIES[story]
    return [
        {"title": title, "text": text, "source": name, "published": f"2026-03-02T09:{n:02}Z"}
        for n, name in enumerate(publishers)
    ]


def fits_the_screen(page):
    return page.locator("html").evaluate("html => html.scrollWidth <= html.clientWidth")


def test_news_arrives_without_a_reload_and_reads_on_a_phone(local, page):
    local.prepare()
    local.start()
    problems, addresses = [], []
    page.on("console", lambda message: message.type == "error" and problems.append(message.text))
    page.on("pageerror", lambda error: problems.append(error))
    page.on("dialog", lambda dialog: problems.append(dialog.message))
    page.on("request", lambda request: addresses.append(request.url))
    page.set_viewport_size({"width": 360, "height": 700})
    log_in(page, local)
    expect(page.get_by_role("heading", level=1)).to_have_text("No news yet")

    titles = [f"a{n}x b{n}x c{n}x" for n in range(30)] + ODD_TITLES
    others = [{"title": t, "source": "w" * 90, "published": "2026-03-02T10:00Z"} for t in titles]
    add_articles(local, rows_for("flood", ["Ledger", MARKUP]) + others)
    stories = page.locator("[data-story]")
    expect(stories.first).to_have_text(STORIES["flood"][0])
    page.get_by_text("single-source stories").click()
    expect(page.locator("#rest-single .facts")).to_have_count(8)
    assert fits_the_screen(page)

    page.evaluate("scrollTo(0, 0)")
    page.keyboard.press("j")
    expect(stories.first).to_be_focused()
    add_articles(local, rows_for("vote", "abc"))
    expect(stories.first).to_have_text(STORIES["vote"][0])
    expect(stories.nth(1)).to_be_focused()
    expect(page.locator("#rest-single .facts").first).to_be_visible()
    assert not any("plotly" in address for address in addresses)

    page.keyboard.press("Enter")
    expect(page.locator(".chart .legend")).to_contain_text("Publishers")
    assert fits_the_screen(page)
    assert problems == []
    assert all(address.startswith(local.url) for address in addresses)

    page.go_back()
    page.locator("#dates").click()
    assert fits_the_screen(page)
    page.get_by_label("From").fill("2026-03-02T09:00")
    page.get_by_label("To", exact=True).fill("2026-03-02T09:30")
    page.get_by_role("button", name="Show range").click()
    expect(page.get_by_role("heading", level=1)).to_have_text("2 Mar 2026, 09:00 to 09:30")
    expect(stories).to_have_count(2)
    page.locator("#dates").click()
    page.get_by_label("One day").fill("2026-03-01")
    page.get_by_role("button", name="Show day").click()
    expect(page.get_by_role("heading", level=1)).to_have_text("Sunday 1 March 2026")
