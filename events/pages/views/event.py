"""The event page."""

from typing import Any

from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils.http import urlencode
from django.views.decorators.http import require_safe

from events.accounts.access import reading_page
from events.models import Event
from events.pages.search_form import SearchForm
from events.pages.time_charts import growth_chart
from events.pages.views.common import event_view, ids_in, page_of, reader_language, render_page
from events.selectors.cards import Card
from events.selectors.history import history_lines
from events.selectors.reasons import explain
from events.selectors.search_results import Results
from events.selectors.story_cards import story_card
from events.selectors.subjects import visible_subjects
from events.selectors.timeline import (
    TimelinePoint,
    read_articles,
    read_reports,
    timeline_card,
    timeline_of,
    unfolded,
)
from events.selectors.unfolding import latest_articles
from newsfold.text.query_matching import marked

ARTICLES_A_PAGE = 50


@reading_page
@require_safe
@event_view
def event_page(request: HttpRequest, event: Event) -> HttpResponse:
    if event.merged_into_id:
        # The redirect is temporary, because a merge can be undone.
        address = f"{event.current().get_absolute_url()}?{request.GET.urlencode()}"
        return redirect(address.removesuffix("?"))
    stream, points = event.stream, timeline_of(event)
    if not (card := timeline_card(event, points, language := reader_language(request))):
        raise Http404
    search = _search(request, event, card)
    context = {
        "stream": stream,
        "event": event,
        "card": card,
        "chart": growth_chart(points, card.reports, stream.zone),
        **_in_its_story(event, language),
        **search,
        **_articles(request, event, points, search.get("matches")),
    }
    if request.user.has_perm("events.correct_event"):
        context |= {"may_correct": True, "history": history_lines(event)}
    return render_page(request, "pages/event.html", context)


def _in_its_story(event: Event, language: str) -> dict[str, Any]:
    if not (story := story_card(event.story_id, language)):
        return {}
    own = [article for article in story.articles if article.event == event.pk]
    latest = latest_articles(own[1:], language)
    return {"story": story, "chapters": story.around(event.pk), "latest": latest}


def _search(request: HttpRequest, event: Event, card: Card) -> dict[str, Any]:
    """What the query or the subject that led here finds in the event."""
    asked = {name: value for name in ("q", "subject") if (value := request.GET.get(name))}
    if not asked:
        return {}
    subjects = visible_subjects(event.stream, request.user)
    form = SearchForm(event.stream, {**asked, "event": event.pk}, subjects=subjects)
    if not form.is_valid() or not (query := form.whole_query()):
        return {"search_problem": form.problems()}
    return {
        "matches": Results(form.table(), query),
        "search_parameters": urlencode(asked),
        "marked_headline": marked(query, card.headline, card.language, is_title=True),
        "marked_lead": marked(query, card.lead, card.language),
    }


def _articles(
    request: HttpRequest, event: Event, points: list[TimelinePoint], matches: Results | None
) -> dict[str, Any]:
    """A page of one of the lists. Only that of the reports folds articles away."""
    publishers = ids_in(request.GET.getlist("publisher"))[:1]
    matching = set(matches.table.articles.tolist() if matches else ())
    lists = {
        "publisher": [point for point in points if point.publisher in publishers],
        "articles": points if request.GET.get("view") == "articles" else [],
        "matches": [point for point in points if point.article in matching],
        "reports": [point for point in points if point.is_report],
    }
    view = next((name for name, listed in lists.items() if listed), "reports")
    page = page_of(request, lists[view], ARTICLES_A_PAGE)
    if view == "reports":
        entries = read_reports(event.stream, page, points)
    else:
        entries = list(read_articles(event.stream, page).values())
    explain(event, unfolded(entries))
    if matches and view == "matches":
        found = {each.id: each for each in matches.articles([point.article for point in page])}
        for entry in entries:
            entry.match = found.get(entry.membership.pk)
    return {"page": page, "entries": entries, "view": view}
