"""The day page, which also shows a week or any other period."""

from datetime import date, datetime
from typing import Any

from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import redirect
from django.urls import reverse
from django.utils import timezone
from django.views.decorators.http import require_safe

from events.accounts.access import reading_page
from events.models import Stream
from events.pages.addresses import Address, selection_in
from events.pages.filters import language_links, subject_links, topic_links
from events.pages.forms import PeriodForm
from events.pages.live import unchanged, version_of
from events.pages.sparklines import TimeAxis
from events.pages.views.common import ids_in, page_of, reader_language, render_page, stream_view
from events.selectors.addresses import home_stream
from events.selectors.front import Front, backlog
from events.selectors.periods import (
    Period,
    bounded,
    day_period,
    latest_day,
    next_day,
    opening_day,
    recent_period,
    week_period,
)
from events.selectors.rising import Rising, rising_moment
from events.selectors.visits import LastVisit, catches_up, last_visit, period_since, visit_named

FOLDED_A_PAGE = 100
# An open list is sent again with every change, so a longer one goes on in pages of its own.
MOST_UNFOLDED = 1000
WEEK_BARS = 28


@reading_page
@require_safe
def home(request: HttpRequest) -> HttpResponseBase:
    if stream := home_stream():
        return period_page(request, stream=stream.name)
    context = {"version": "none", "poll": request.path}
    return unchanged(request, "none") or render_page(request, "pages/empty.html", context)


@reading_page
@require_safe
@stream_view
def period_page(
    request: HttpRequest, stream: Stream, day: date | None = None, week: date | None = None
) -> HttpResponse:
    now = timezone.now()
    version = version_of(stream, now)
    if answer := unchanged(request, version):
        return answer
    form = PeriodForm(stream, request.GET)
    if not (day or week) and form.is_valid() and form.cleaned_data["day"]:
        return _to_day(request, stream, form.cleaned_data["day"])
    visit = visit_asked(request, stream)
    period = _period_in_path(stream, day, week) or period_asked(request, form, visit)
    context = {"stream": stream, "version": version, "backlog": _backlog(request, stream)}
    if period is None:
        return render_page(request, "pages/empty.html", context | {"poll": request.path})
    selection, seen = selection_in(request, stream), visit and visit.number
    front = Front(stream, period, selection, seen, reader_language(request))
    here = Address.keeping(request.GET, *_place_of(stream, period))
    context |= {"period": period, "here": here, "is_live": period.start <= now <= period.end}
    if (rest := request.GET.get("rest")) in front.rest:
        return _folded_stories(request, front, rest, context)
    context |= {"form": form, "visit": visit} | _front_page(request, front, here, visit, now)
    return render_page(request, "pages/day.html", context, status=200 if form.is_valid() else 400)


def visit_asked(request: HttpRequest, stream: Stream) -> LastVisit | None:
    """The visit that the page compares with. One that is already open names it in its address."""
    if "seen" in request.GET:
        return visit_named(request.GET["seen"])
    return last_visit(request.user, stream, timezone.now(), selection_in(request, stream).key)


def period_asked(request: HttpRequest, form: PeriodForm, visit: LastVisit | None) -> Period | None:
    """The period that the query names, or else the latest day. None if there are no events."""
    stream, now = form.stream, timezone.now()
    if request.GET.get("since") == "visit":
        return bounded(stream, period_since(visit, now) if visit else recent_period(24, now))
    if period := form.period():
        return period
    day = opening_day(stream)
    return day_period(stream, day) if day else None


def _period_in_path(stream: Stream, day: date | None, week: date | None) -> Period | None:
    if week:
        return bounded(stream, week_period(stream, week))
    return day_period(stream, day) if day else None


def _place_of(stream: Stream, period: Period) -> tuple[str, str]:
    """The path and the query that name the period."""
    if period.day:
        return reverse("day", args=[stream.name, period.day]), ""
    if period.week:
        return reverse("week", args=[stream.name, period.week]), ""
    return stream.get_absolute_url(), period.query


def _to_day(request: HttpRequest, stream: Stream, day: date) -> HttpResponse:
    others = request.GET.copy()
    del others["day"]
    return redirect(f"{stream.get_absolute_url()}{day}/?{others.urlencode()}".removesuffix("?"))


def _front_page(
    request: HttpRequest, front: Front, here: Address, visit: LastVisit | None, now: datetime
) -> dict[str, Any]:
    stream, period, selection = front.stream, front.period, front.selection
    is_current = catches_up(stream, period, visit)
    is_compact = request.GET.get("view") == "compact"
    # The page goes on comparing with the same visit, however long it stays open.
    poll = here.changed(seen=visit.token if visit else "none")
    context = {
        "front": front,
        "selection": selection,
        "is_compact": is_compact,
        "axis": _axis(front),
        "folds": [_fold(request, front, name) for name in front.rest],
        "subjects": subject_links(here, stream, request.user),
        "topics": topic_links(here, selection, front.topic_counts),
        "languages": language_links(here, selection, front.language_counts),
        "previous_day": latest_day(stream, before=period.start),
        "next_day": next_day(stream, after=period.end),
        "poll": poll,
        "since_query": visit and period_since(visit, now).query,
        "visit_address": is_current and here.at(reverse("visit", args=[stream.name])),
    }
    if is_current and front.is_light and not (is_compact or period.week):
        moment = rising_moment(stream, now)
        context["rising"] = Rising(stream, moment, selection, reader_language(request))
    return context


def _axis(front: Front) -> TimeAxis:
    period = front.period
    if period.week:
        return TimeAxis(period.start, period.end, WEEK_BARS)
    return TimeAxis(period.start if period.day else front.first_time, period.end)


def _fold(request: HttpRequest, front: Front, name: str) -> dict[str, Any]:
    """An open page says how much of each list it has unfolded, and gets that much with the rest."""
    unfolded = min(max(ids_in(request.GET.getlist(name)), default=0), MOST_UNFOLDED)
    stories = front.rest[name]
    return {
        "name": name,
        "size": len(stories),
        "stories": front.shown(stories[:unfolded], 1) if unfolded else [],
        "next_page": unfolded // FOLDED_A_PAGE + 1 if len(stories) > unfolded else None,
        "next_size": unfolded + FOLDED_A_PAGE if unfolded < MOST_UNFOLDED else None,
    }


def _folded_stories(
    request: HttpRequest, front: Front, rest: str, context: dict[str, Any]
) -> HttpResponse:
    page = page_of(request, front.rest[rest], FOLDED_A_PAGE)
    context |= {"page": page, "stories": front.shown(list(page), 1), "rest": rest}
    return render_page(request, "pages/rest.html", context)


def _backlog(request: HttpRequest, stream: Stream) -> dict[str, int] | None:
    return backlog(stream) if request.user.has_perm("events.view_feed") else None
