"""The story page."""

from collections.abc import Iterable
from datetime import date
from itertools import groupby
from typing import Any, NamedTuple

from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils.timezone import localdate
from django.views.decorators.http import require_safe

from events.accounts.access import reading_page
from events.models import Story
from events.pages.pulse import Peak, Pulse, pulse_of
from events.pages.views.common import page_of, reader_language, render_page, story_view
from events.selectors.history import story_history_lines
from events.selectors.story_cards import StoryCard, story_card
from events.selectors.story_publishers import silent_publishers, story_publishers
from events.selectors.unfolding import (
    Development,
    articles_of,
    latest_articles,
    latest_development,
    listed_articles,
    major_developments,
    publishers_by_language,
)
from newsfold.text.topics import TOPICS

DEVELOPMENTS_A_PAGE = 300
ARTICLES_A_PAGE = 100


class DayOfDevelopments(NamedTuple):
    day: date
    major: list[Development]
    minor: list[Development]


class PeakLink(NamedTuple):
    peak: Peak
    development: Development
    address: str


@reading_page
@require_safe
@story_view
def story_page(request: HttpRequest, story: Story) -> HttpResponse:
    if (current := story.current()) != story:
        # The redirect is temporary, because a merge can be undone.
        return redirect(current)
    if not (card := story_card(story.pk, language := reader_language(request))):
        raise Http404
    major = major_developments(card.developments)
    pulse = pulse_of(card.articles, {each.id for each in major}, story.stream.zone)
    context = {
        "stream": story.stream,
        "story": story,
        "card": card,
        "topic": TOPICS.get(card.described.topic),
        "latest_development": latest_development(card.developments, language),
        "latest": latest_articles(articles_of(major), language) if len(card.articles) > 1 else [],
        "pulse": pulse,
        "peaks": _peak_links(card, pulse) if pulse else [],
        "languages": publishers_by_language(card.articles),
        **_listing(request, story, card, major),
    }
    if request.user.has_perm("events.correct_event"):
        context |= {"may_correct": True, "history": story_history_lines(story)}
    return render_page(request, "pages/story.html", context)


def _listing(
    request: HttpRequest, story: Story, card: StoryCard, major: Iterable[Development]
) -> dict[str, Any]:
    match view := request.GET.get("view"):
        case "articles":
            return {"view": view, **_articles(request, card)}
        case "publishers":
            return {"view": view, **_publishers(story, card)}
    return {"view": "developments", **_developments(request, card, major)}


def _publishers(story: Story, card: StoryCard) -> dict[str, Any]:
    return {
        "parts": story_publishers(story.stream, card.developments),
        "silent": silent_publishers(story.stream, card.articles),
        "story_days": f"from={localdate(card.began)}&to={localdate(card.latest)}",
    }


def _developments(
    request: HttpRequest, card: StoryCard, major: Iterable[Development]
) -> dict[str, Any]:
    page, shown = page_of(request, card.developments, DEVELOPMENTS_A_PAGE), set(major)
    days = []
    for day, of_the_day in groupby(page, lambda development: localdate(development.began)):
        days.append(DayOfDevelopments(day, [], []))
        for development in of_the_day:
            (days[-1].major if development in shown else days[-1].minor).append(development)
    return {"page": page, "days": days}


def _articles(request: HttpRequest, card: StoryCard) -> dict[str, Any]:
    page = page_of(request, card.articles, ARTICLES_A_PAGE)
    articles = listed_articles([article.id for article in page])
    days = groupby(articles, lambda article: localdate(article.time))
    return {"page": page, "days": [(day, list(of_the_day)) for day, of_the_day in days]}


def _peak_links(card: StoryCard, pulse: Pulse) -> list[PeakLink]:
    turns = {development.id: turn for turn, development in enumerate(card.developments)}
    links = []
    for peak in pulse.peaks:
        page = turns[peak.event] // DEVELOPMENTS_A_PAGE + 1
        address = card.get_absolute_url() + (f"?page={page}" if page > 1 else "")
        development = card.developments[turns[peak.event]]
        links.append(PeakLink(peak, development, f"{address}#development-{peak.event}"))
    return links
