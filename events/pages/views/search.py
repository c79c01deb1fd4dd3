"""The search page, and its downloads."""

from datetime import datetime, tzinfo
from functools import partial, reduce
from operator import and_
from typing import Any

from django.contrib import messages
from django.contrib.auth.views import redirect_to_login
from django.http import HttpRequest, HttpResponse
from django.http.response import HttpResponseBase
from django.shortcuts import redirect
from django.utils.http import urlencode
from django.views.decorators.http import require_safe

from events.accounts.access import reading_page
from events.models import Stream, Subject
from events.pages.downloads import SEARCH_DOWNLOADS, TooManyRows
from events.pages.search_form import SearchPageForm
from events.pages.time_charts import match_chart
from events.pages.views.common import page_of, render_page, stream_view
from events.selectors import facets
from events.selectors.match_counts import MatchTable
from events.selectors.search import NO_FILTERS, unknown_publishers, written_boundary
from events.selectors.search_results import GROUPINGS, Results
from events.selectors.subjects import visible_subjects
from newsfold.text.query import Query, parse_query

RESULTS_A_PAGE = 20
PUBLISHERS_SHOWN = 30
# Looking up the languages and topics of more matches would hold up the counts and the chart.
MOST_LOOKED_UP = 5000


@reading_page
@require_safe
@stream_view
def search_page(request: HttpRequest, stream: Stream) -> HttpResponseBase:
    form = SearchPageForm(stream, request.GET, subjects=visible_subjects(stream, request.user))
    if not form.is_valid() or (not form.query() and form.filters() == NO_FILTERS):
        return _page(request, form)
    if request.GET.get("part") == "facets":
        table = form.table(with_stories=False)
        return render_page(request, "pages/search_facets.html", _later_facets(form, table))
    table = form.table()
    if download := SEARCH_DOWNLOADS.get(request.GET.get("download", "")):
        # A public site shows quotations to anyone, but whole texts only to its accounts.
        if not request.user.is_authenticated:
            return redirect_to_login(request.get_full_path())
        try:
            return download(stream, table)
        except TooManyRows as error:
            messages.error(request, str(error))
            return redirect(_address(request, download=""))
    return _page(request, form, _results(request, form, table) | _measures(request, form, table))


def _page(
    request: HttpRequest, form: SearchPageForm, found: dict[str, Any] | None = None
) -> HttpResponse:
    context = {"stream": form.stream, "form": form, **(found or {})}
    return render_page(request, "pages/search.html", context, status=400 if form.errors else 200)


def _results(request: HttpRequest, form: SearchPageForm, table: MatchTable) -> dict[str, Any]:
    query, filters = form.query(), form.filters()
    by, order = form.cleaned_data["by"] or "event", form.cleaned_data["order"]
    results = Results(table, form.whole_query(), order, filters.language)
    page = page_of(request, results.ranked(by), RESULTS_A_PAGE)
    return {
        "asked": query,
        "filters": filters,
        "marking": _marking(query, filters.subject),
        "saved_query": _saved_query(form),
        "unknown_publishers": unknown_publishers(form.stream, query) if query else [],
        "groupings": GROUPINGS,
        "by": by,
        "order": order,
        "page": page,
        "results": results.found(by, list(page)),
    }


def _measures(request: HttpRequest, form: SearchPageForm, table: MatchTable) -> dict[str, Any]:
    stream, link = form.stream, partial(_period_link, request, form.stream.zone)
    return {
        "totals": table.totals(),
        "chart": match_chart(stream, table, form.filters(), link),
        "publishers": facets.publisher_facet(stream, table, PUBLISHERS_SHOWN),
        **(_looked_up_facets(stream, table) if len(table) <= MOST_LOOKED_UP else {}),
    }


def _later_facets(form: SearchPageForm, table: MatchTable) -> dict[str, Any]:
    """Those that the page asks for once it is shown, because they take longest."""
    return {
        "names": facets.name_facet(form.stream, table, form.query(), form.filters()),
        **(_looked_up_facets(form.stream, table) if len(table) > MOST_LOOKED_UP else {}),
    }


def _looked_up_facets(stream: Stream, table: MatchTable) -> dict[str, Any]:
    return {"languages": facets.language_facet(stream, table), "topics": facets.topic_facet(table)}


def _marking(query: Query | None, subject: Subject | None) -> str:
    """What an event's address needs for its page to list and mark the matches."""
    asked = {"q": query and query.text, "subject": subject and subject.pk}
    return f"?{urlencode({name: value for name, value in asked.items() if value})}".rstrip("?")


def _period_link(request: HttpRequest, zone: tzinfo, start: datetime, end: datetime) -> str:
    ends = {"from": written_boundary(start, zone), "to": written_boundary(end, zone, is_end=True)}
    return _address(request, **ends, page="")


def _address(request: HttpRequest, **changes: str) -> str:
    parameters = {name: value for name, value in (request.GET.dict() | changes).items() if value}
    return f"{request.path}?{urlencode(parameters)}"


def _saved_query(form: SearchPageForm) -> str:
    """The query with the filters that it can express, for a watch or a subject to keep."""
    given = {name: form.cleaned_data[name] for name in ("language", "topic")}
    fields = [parse_query(f"{name}:{value}") for name, value in given.items() if value]
    queries = list(filter(None, [form.whole_query(), *fields]))
    return reduce(and_, queries).text if queries else ""
