"""The list of publishers, a publisher's page, and the lists of articles behind its figures."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import replace
from operator import attrgetter
from typing import Any, NamedTuple

from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import reverse
from django.views.decorators.http import require_safe

from events.accounts.access import reading_page
from events.models import Stream
from events.pages.forms import PeriodForm
from events.pages.time_charts import Series, volume_chart
from events.pages.views.common import ids_in, page_of, reader_language, render_page, stream_view
from events.selectors.intervals import intervals
from events.selectors.periods import latest_week
from events.selectors.publisher_profile import Copy, LoneEvent, PublisherProfile
from events.selectors.publishers import (
    merges_made,
    publisher_by_id,
    publisher_figures,
    publisher_names,
    suggested_merges,
)
from events.selectors.search import Filters, search_address
from events.selectors.shared_reports import SharedReport
from events.selectors.story_heads import story_heads
from events.selectors.timing import Standing
from events.selectors.unfolding import ShownArticle, listed_articles

PUBLISHERS_A_PAGE = 100
COLUMNS = {
    "articles": "Articles",
    "events": "Events",
    "shared": "Shared events",
    "earliest": "Earliest",
    "earliest_share": "Earliest, of shared",
}

ARTICLES_A_PAGE = 50
ARTICLES_SHOWN = 6
LISTS = {
    "first": "Where it was first",
    "tied": "Where it tied for first",
    "later": "Where it was not first",
    "alone": "What it had alone",
    "copies": "Its near-copies",
    "copied": "Others’ near-copies of it",
}

PublisherFinding = SharedReport | LoneEvent | Copy


@reading_page
@require_safe
@stream_view
def publishers_page(request: HttpRequest, stream: Stream) -> HttpResponse:
    form = PeriodForm(stream, request.GET)
    period = form.period() or latest_week(stream)
    order = asked if (asked := request.GET.get("order", "")) in COLUMNS else "articles"
    table = sorted(publisher_figures(stream, period), key=attrgetter(order), reverse=True)
    context = {
        "stream": stream,
        "form": form,
        "period": period,
        "columns": COLUMNS,
        "order": order,
        "page": page_of(request, table, PUBLISHERS_A_PAGE),
    }
    if request.user.has_perm("events.change_publisher"):
        context |= {"may_merge": True, "suggestions": suggested_merges(stream)}
        context["merges"] = merges_made(stream)
    return render_page(
        request, "pages/publishers.html", context, status=200 if form.is_valid() else 400
    )


class ArticleLine(NamedTuple):
    article: ShownArticle
    finding: PublisherFinding
    earlier: ShownArticle | None  # This is the report that it followed, or the text it repeats.


class CopyCount(NamedTuple):
    publisher: int
    name: str
    articles: int


@reading_page
@require_safe
@stream_view
def publisher_page(request: HttpRequest, stream: Stream, pk: int) -> HttpResponse:
    if not (publisher := publisher_by_id(stream, pk)):
        raise Http404("There is no such publisher.")
    if publisher.pk != pk:
        # The redirect is temporary, because a merge can be undone.
        address = reverse("publisher", args=[stream.name, publisher.pk])
        return redirect(f"{address}?{request.GET.urlencode()}".removesuffix("?"))
    form = PeriodForm(stream, request.GET)
    profile = PublisherProfile(publisher, form.period() or latest_week(stream))
    context = {"stream": stream, "form": form, "period": profile.period, "publisher": publisher}
    if (name := request.GET.get("list", "")) in LISTS:
        template, shown = "publishers/list.html", _listing(request, profile, name)
    else:
        template, shown = "publishers/publisher.html", _overview(request, profile)
    return render_page(request, template, context | shown, status=200 if form.is_valid() else 400)


def _overview(request: HttpRequest, profile: PublisherProfile) -> dict[str, Any]:
    stream, period = profile.stream, profile.period
    start = period.start if period.has_start else None
    everything = Filters(start=start, end=period.end, publisher=profile.publisher.pk)
    findings = {name: _findings(profile, name) for name in LISTS}
    missed = {story.id: story.publishers for story in profile.big_stories if not story.is_carried}
    heads = story_heads(list(missed), reader_language(request))
    return {
        "profile": profile,
        "totals": profile.table.totals(),
        "sizes": {name: len(found) for name, found in findings.items()},
        "articles_address": search_address(stream, None, everything),
        "events_address": search_address(stream, None, everything, "event"),
        "topics": [
            (label, size, search_address(stream, None, replace(everything, topic=str(key))))
            for key, label, size in profile.topics
        ],
        "firsts": _lines(findings["first"][:ARTICLES_SHOWN]),
        "alone": _lines(findings["alone"][:ARTICLES_SHOWN]),
        "missed": [(head, missed[head.id]) for head in heads],
        "sources": _copy_counts(stream, (copy.original_publisher for copy in profile.copies)),
        "copiers": _copy_counts(stream, (copy.publisher for copy in profile.copies_by_others)),
        **(_volume(profile) if len(profile.table) else {}),
    }


def _volume(profile: PublisherProfile) -> dict[str, Any]:
    stream, period, table = profile.stream, profile.period, profile.table
    cut = intervals(period.start if period.has_start else table.time_at(0), period.end, stream.zone)
    spans = cut.within(period.start, period.end)
    filters = (Filters(start=a, end=b, publisher=profile.publisher.pk) for a, b in spans)
    links = [search_address(stream, None, each) for each in filters]
    series = Series("Articles", [totals.articles for totals in table.over_time(cut)], links)
    return {"chart": volume_chart([series], spans, cut.unit, f"Articles by {cut.unit}", 200)}


def _listing(request: HttpRequest, profile: PublisherProfile, name: str) -> dict[str, Any]:
    found = _findings(profile, name)
    other = ids_in(request.GET.getlist("other"))[:1]
    if other:
        copies = (each for each in found if isinstance(each, Copy))
        found = [each for each in copies if other[0] in (each.publisher, each.original_publisher)]
    page = page_of(request, found, ARTICLES_A_PAGE)
    names = publisher_names(profile.stream, other).values()
    return {"title": LISTS[name], "others": names, "page": page, "lines": _lines(page)}


def _findings(profile: PublisherProfile, name: str) -> Sequence[PublisherFinding]:
    match name:
        case "alone":
            return profile.alone
        case "copies":
            return profile.copies
        case "copied":
            return profile.copies_by_others
    return profile.shared.standing(Standing(name))


def _lines(findings: Iterable[PublisherFinding]) -> list[ArticleLine]:
    pairs = [(finding, *_articles_of(finding)) for finding in findings]
    listed = {a.id: a for a in listed_articles([pk for _, *ids in pairs for pk in ids if pk])}
    return [
        ArticleLine(listed[own], finding, listed.get(earlier or 0))
        for finding, own, earlier in pairs
        if own in listed
    ]


def _articles_of(finding: PublisherFinding) -> tuple[int, int | None]:
    """The finding's own article, and the earlier one that it is held against."""
    match finding:
        case SharedReport(report, _, firsts, timing):
            is_behind = firsts and timing.standing == Standing.LATER
            return report.article, firsts[0].article if is_behind else None
        case Copy(article, _, original, _):
            return article, original
        case LoneEvent(article, _):
            return article, None


def _copy_counts(stream: Stream, publishers: Iterable[int | None]) -> list[CopyCount]:
    counts = Counter(publisher or 0 for publisher in publishers)
    names = publisher_names(stream, counts)
    return [CopyCount(pk, names[pk], size) for pk, size in counts.most_common() if pk in names]
