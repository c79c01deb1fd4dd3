"""Searches with the search page's queries and filters, and counts the matches."""

from datetime import datetime
from typing import Any, Literal

from django.http import HttpRequest
from django.utils import timezone
from ninja import Field, Query, Schema
from ninja.errors import HttpError

from events.api.access import open_stream
from events.api.paging import Number, Paging
from events.api.routing import StrictRouter
from events.api.schemas import Page, Unindexed
from events.models import Stream
from events.pages.search_form import SearchForm
from events.selectors import facets
from events.selectors.intervals import TooManyIntervals
from events.selectors.match_counts import MatchTable
from events.selectors.search import Filters
from events.selectors.search_results import FoundGroup, Results
from events.store import unindexed

router = StrictRouter(tags=["Search"])

Interval = Literal["hour", "day", "week", "month", "year"]


class SearchParameters(Schema):
    q: str = Field("", description='Such as `SVB OR "Silicon Valley Bank"`.')
    start: str = Field("", alias="from", description="A date or time, in the stream's zone.")
    end: str = Field("", alias="to", description="A date, which is included, or a time.")
    publisher: str = Field("", description="Its name.")
    language: str = Field("", description="A code such as `en`.")
    topic: str = Field("", description="The event's, such as `business`.")
    event: Number | None = None
    story: Number | None = None
    subject: Number | None = Field(None, description="The id of a shared subject.")

    def is_given(self) -> bool:
        return bool(self.model_dump(exclude_defaults=True))

    def read(self, stream: Stream) -> SearchForm:
        form = SearchForm(stream, self.model_dump(by_alias=True))
        with timezone.override(stream.zone):
            if not form.is_valid():
                raise HttpError(422, form.problems())
        return form

    def results(self, stream: Stream, order: str = "") -> Results:
        form = self.read(stream)
        return Results(form.table(), form.whole_query(), order, form.filters().language)


class Counts(Schema):
    articles: int
    events: int
    stories: int
    publishers: int


class CountsInInterval(Counts):
    start: datetime
    end: datetime = Field(description="The interval ends just before this moment.")


class SearchCounts(Counts):
    interval: Interval | None = Field(description="Null if there is no period to divide.")
    over_time: list[CountsInInterval] = Field(description="Empty intervals are there too.")
    by_publisher: dict[str, int] = Field(description="These three count articles.")
    by_language: dict[str, int]
    by_topic: dict[str, int]
    unindexed: Unindexed


class FoundOut(Schema):
    id: int = Field(description="The event's or the story's.")
    headline: str
    topic: str
    page: str = Field(description="The address of its page.")
    matching: Counts
    first_match: datetime
    latest_match: datetime
    quotation: str = Field(description="From one of its matching articles.")


class FoundPage(Page[FoundOut]):
    pass


@router.get("/streams/{stream}/search", response=FoundPage)
def search_events(
    request: HttpRequest,
    stream: str,
    search: Query[SearchParameters],
    paging: Query[Paging],
    by: Literal["event", "story"] = "event",
    order: Literal["latest", "earliest"] | None = None,
) -> dict[str, Any]:
    """Events or stories with matching articles. By default, those with the most come first."""
    results = search.results(open_stream(request, stream), order or "")
    read = results.stories if by == "story" else results.events
    return paging.page(
        request, results.ranked(by), lambda ids: [_describe(request, each) for each in read(ids)]
    )


@router.get("/streams/{stream}/counts", response=SearchCounts)
def count_matches(
    request: HttpRequest,
    stream: str,
    search: Query[SearchParameters],
    interval: Interval | None = None,
) -> dict[str, Any]:
    """Exact counts of what matches: in all, over time, and by publisher, language and topic."""
    found = open_stream(request, stream)
    form = search.read(found)
    waiting, table = unindexed.count(found), form.table()
    return {
        "unindexed": waiting,
        **table.totals()._asdict(),
        **_over_time(found, table, form.filters(), interval),
        "by_publisher": {v.label: v.articles for v in facets.publisher_facet(found, table)},
        "by_language": {v.value: v.articles for v in facets.language_facet(found, table)},
        "by_topic": {v.value: v.articles for v in facets.topic_facet(table)},
    }


def _over_time(
    stream: Stream, table: MatchTable, filters: Filters, unit: str | None
) -> dict[str, Any]:
    try:
        intervals = table.intervals(stream.zone, filters.start, filters.end, unit)
    except TooManyIntervals as error:
        raise HttpError(422, str(error)) from error
    if intervals is None:
        return {"interval": None, "over_time": []}
    counts = zip(intervals, table.over_time(intervals), strict=True)
    rows = [{"start": start, "end": end, **totals._asdict()} for (start, end), totals in counts]
    return {"interval": intervals.unit, "over_time": rows}


def _describe(request: HttpRequest, found: FoundGroup) -> dict[str, Any]:
    return {
        "id": found.id,
        "headline": found.headline.text,
        "topic": found.topic,
        "page": request.build_absolute_uri(found.address),
        "matching": found.totals._asdict(),
        "first_match": found.first,
        "latest_match": found.latest,
        "quotation": found.quoted.quotation.text if found.quoted else "",
    }
