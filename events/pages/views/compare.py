"""The Compare page: a few subjects side by side, where every figure leads to its articles."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from django import forms
from django.http import HttpRequest, HttpResponse
from django.views.decorators.http import require_safe

from events.models import Stream, Subject
from events.pages.comparison_files import TABLES, comparison_file
from events.pages.forms import RangeForm
from events.pages.search_form import input_type
from events.pages.time_charts import Series, Span, span_label, volume_chart
from events.pages.views.common import ids_in, page_of, render_page, stream_view
from events.selectors.comparison import (
    MEASURES,
    MOST_COMPARED,
    Comparison,
    Measure,
    PublisherVolumes,
    compared_period,
)
from events.selectors.intervals import TooManyIntervals
from events.selectors.periods import Period
from events.selectors.search import Filters, search_address, written_boundary
from events.selectors.subjects import subject_labels, visible_subjects

PUBLISHERS_A_PAGE = 50
# A longer table would slow the page down. The chart and the download have every interval.
MOST_SPANS_LISTED = 200
UNIT_CHOICES = [("", "Automatic"), *((u, u.title()) for u in ("hour", "day", "week", "month"))]


class Figure(NamedTuple):
    articles: int
    address: str
    share: float | None = None


class CompareForm(RangeForm):
    measure = forms.ChoiceField(required=False, choices=[(name, name.title()) for name in MEASURES])
    unit = forms.ChoiceField(required=False, choices=UNIT_CHOICES)
    download = forms.ChoiceField(required=False, choices=[(name, name) for name in TABLES])

    def boundaries(self) -> list[tuple[str, str, str]]:
        """The name, value and control of each end. One left open shows where it fell."""
        values = {name: self.data.get(name, "") for name in ("from", "to")}
        if self.is_valid():
            period = self.period()
            values["from"] = written_boundary(period.start, self.stream.zone)
            values["to"] = written_boundary(period.end, self.stream.zone, is_end=True)
        return [(name, value, input_type(value)) for name, value in values.items()]

    def period(self) -> Period:
        return compared_period(self.stream, self.cleaned_data["from"], self.cleaned_data["to"])


@require_safe
@stream_view
def compare_page(request: HttpRequest, stream: Stream) -> HttpResponse:
    form = CompareForm(stream, request.GET)
    offered = list(visible_subjects(stream, request.user).select_related("owner"))
    labels = subject_labels(offered)
    asked = list(dict.fromkeys(request.GET.getlist("subject")))
    chosen = [subject for pk in ids_in(asked) for subject in offered if subject.pk == pk]
    comparison = _comparison(form, chosen)
    # A file has no place to say that a subject is missing from it.
    if comparison and form.cleaned_data["download"] and len(chosen) == len(asked):
        return comparison_file(comparison, form.cleaned_data["download"])
    context = {
        "stream": stream,
        "form": form,
        "offered": [(subject, labels[subject.pk], subject in chosen) for subject in offered],
        "unavailable": len(asked) - len(chosen),
        "most_compared": MOST_COMPARED,
    }
    if comparison:
        context |= _figures(request, comparison, form.cleaned_data["measure"] or "articles")
    return render_page(
        request, "subjects/compare.html", context, status=400 if form.errors else 200
    )


def _comparison(form: CompareForm, subjects: Sequence[Subject]) -> Comparison | None:
    if len(subjects) > MOST_COMPARED:
        form.add_error(None, f"Tick up to {MOST_COMPARED} subjects. {len(subjects)} are ticked.")
    if not (form.is_valid() and subjects):
        return None
    try:
        return Comparison(form.stream, subjects, form.period(), form.cleaned_data["unit"] or None)
    except TooManyIntervals as error:
        form.add_error(None, str(error))
        return None


def _figures(request: HttpRequest, comparison: Comparison, measure: Measure) -> dict[str, Any]:
    # A publisher is one publisher of every subject, so its row counts articles instead.
    cell: Measure = "events" if measure == "events" else "articles"
    page = page_of(request, _ordered(request, comparison, cell), PUBLISHERS_A_PAGE)
    return {
        "comparison": comparison,
        "period": comparison.period,
        "downloads": _download_address(request, comparison),
        "measure": measure,
        "measures": MEASURES,
        "cell_measure": cell,
        "shares": list(zip(comparison.subjects, _shares(comparison), strict=True)),
        "page": page,
        "publishers": [(row, _publisher_figures(comparison, row, cell)) for row in page],
        **_volume(comparison, measure),
    }


def _download_address(request: HttpRequest, comparison: Comparison) -> str:
    """It names only the subjects that are shown, and ends where the table's name is to go."""
    asked = request.GET.copy()
    asked.setlist("subject", [str(each.subject.pk) for each in comparison.subjects])
    asked.pop("download", None)
    return f"{request.path}?{asked.urlencode()}&download="


def _shares(comparison: Comparison) -> list[list[Figure]]:
    whole = comparison.period.start, comparison.period.end
    return [
        [
            Figure(
                getattr(each.totals, measure),
                _search(each.subject, whole, measure),
                comparison.share(each, measure),
            )
            for measure in MEASURES
        ]
        for each in comparison.subjects
    ]


def _volume(comparison: Comparison, measure: Measure) -> dict[str, Any]:
    spans, unit = comparison.spans, comparison.intervals.unit
    series = [
        Series(
            each.label,
            [getattr(totals, measure) for totals in each.volume],
            [_search(each.subject, span, measure) for span in spans],
        )
        for each in comparison.subjects
    ]
    rows = [
        (span_label(span, unit), [Figure(each.counts[at], each.links[at]) for each in series])
        for at, span in enumerate(spans if len(spans) <= MOST_SPANS_LISTED else [])
    ]
    title = f"{measure.title()} by {unit}"
    return {"volume_title": title, "chart": volume_chart(series, spans, unit, title), "spans": rows}


def _ordered(request: HttpRequest, comparison: Comparison, cell: Measure) -> list[PublisherVolumes]:
    """By the subject that `order` names, or else by all together."""
    ids = [str(each.subject.pk) for each in comparison.subjects]
    asked = request.GET.get("order")
    columns = [ids.index(asked)] if asked in ids else range(len(ids))
    return sorted(
        comparison.publishers, key=lambda row: -sum(getattr(row.subjects[n], cell) for n in columns)
    )


def _publisher_figures(
    comparison: Comparison, row: PublisherVolumes, cell: Measure
) -> list[Figure]:
    whole = comparison.period.start, comparison.period.end
    counts = [getattr(volume, cell) for volume in row.subjects]
    return [
        Figure(count, _search(each.subject, whole, cell, row.id))
        for count, each in zip(counts, comparison.subjects, strict=True)
    ]


def _search(subject: Subject, span: Span, measure: Measure, publisher: int | None = None) -> str:
    filters = Filters(start=span[0], end=span[1], publisher=publisher, subject=subject)
    return search_address(
        subject.stream, None, filters, "event" if measure == "events" else "article"
    )
