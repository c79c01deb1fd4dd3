"""Lists the shared subjects, and compares them."""

from datetime import datetime
from typing import Any, Literal

from django.db.models import QuerySet
from django.http import HttpRequest
from django.utils import timezone
from ninja import Field, Query, Schema
from ninja.errors import HttpError

from events.api.access import open_stream, open_subject
from events.api.routing import StrictRouter
from events.api.schemas import Unindexed
from events.models import Stream, Subject
from events.pages.forms import RangeForm
from events.selectors.comparison import (
    MEASURES,
    MOST_COMPARED,
    ComparedSubject,
    Comparison,
    compared_period,
)
from events.selectors.intervals import TooManyIntervals
from events.selectors.periods import Period
from events.selectors.subjects import shared_subjects
from events.store import unindexed

router = StrictRouter(tags=["Subjects"])


class SubjectOut(Schema):
    id: int
    name: str
    query: str


class CompareQuery(Schema):
    subjects: str = Field(
        pattern=r"^[0-9]{1,18}(,[0-9]{1,18})*$",
        max_length=1000,
        description=f"The ids of up to {MOST_COMPARED} shared subjects, between commas.",
    )
    start: str = Field("", alias="from", description="A date or a time, in the stream's zone.")
    end: str = Field("", alias="to", description="A date takes in its whole day.")
    unit: Literal["hour", "day", "week", "month", "year"] | None = None


class SubjectCounts(Schema):
    articles: int
    events: int
    publishers: int


class SubjectInterval(SubjectCounts):
    start: datetime
    end: datetime


class SubjectPublisher(Schema):
    publisher: str
    articles: int
    events: int


class ComparedSubjectOut(SubjectOut, SubjectCounts):
    shares: dict[str, float | None] = Field(
        description="Each of its three counts over the sum for all the subjects."
    )
    volume: list[SubjectInterval]
    by_publisher: list[SubjectPublisher]


class ComparisonOut(Schema):
    start: datetime
    end: datetime = Field(description="The first moment after the period.")
    unit: str
    subjects: list[ComparedSubjectOut]
    unindexed: Unindexed


@router.get("/streams/{stream}/subjects", response=list[SubjectOut])
def list_subjects(request: HttpRequest, stream: str) -> QuerySet[Subject]:
    """The shared subjects. A token belongs to nobody, so it sees no private one."""
    return shared_subjects(open_stream(request, stream))


@router.get("/streams/{stream}/compare", response=ComparisonOut)
def compare(request: HttpRequest, stream: str, asked: Query[CompareQuery]) -> dict[str, Any]:
    """The figures of the Compare page. By default they cover the last week with news."""
    found = open_stream(request, stream)
    ids = dict.fromkeys(map(int, asked.subjects.split(",")))
    if len(ids) > MOST_COMPARED:
        raise HttpError(422, f"Up to {MOST_COMPARED} subjects can be compared.")
    subjects = [open_subject(found, pk) for pk in ids]
    waiting = unindexed.count(found)
    try:
        comparison = Comparison(found, subjects, _period(found, asked), asked.unit)
    except TooManyIntervals as error:
        raise HttpError(422, str(error)) from error
    return {
        "start": comparison.spans[0][0],
        "end": comparison.spans[-1][1],
        "unit": comparison.intervals.unit,
        "subjects": [_describe(comparison, each) for each in comparison.subjects],
        "unindexed": waiting,
    }


def _period(stream: Stream, asked: CompareQuery) -> Period:
    form = RangeForm(stream, {"from": asked.start, "to": asked.end})
    with timezone.override(stream.zone):
        if not form.is_valid():
            raise HttpError(422, " ".join(str(errors[0]) for errors in form.errors.values()))
    return compared_period(stream, form.cleaned_data["from"], form.cleaned_data["to"])


def _describe(comparison: Comparison, compared: ComparedSubject) -> dict[str, Any]:
    names = {row.id: row.name for row in comparison.publishers}
    return {
        "id": compared.subject.pk,
        "name": compared.subject.name,
        "query": compared.subject.query,
        **compared.totals._asdict(),
        "shares": {measure: comparison.share(compared, measure) for measure in MEASURES},
        "volume": [
            {"start": start, "end": end, **totals._asdict()}
            for (start, end), totals in zip(comparison.spans, compared.volume, strict=True)
        ],
        "by_publisher": [
            {"publisher": names[pk], **volume._asdict()}
            for pk, volume in compared.by_publisher.items()
            if pk in names
        ],
    }
