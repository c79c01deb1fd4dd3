"""A stream's articles that match a query and filters, for pages, the API, subjects and watches."""

from dataclasses import dataclass
from datetime import UTC, datetime, time, tzinfo

from django.db.models import Count, Max, Min, QuerySet
from django.urls import reverse
from django.utils.http import urlencode

from events.models import Membership, Stream, Subject
from events.selectors.columns import IdRange
from events.selectors.periods import ONE_DAY
from events.selectors.query_conditions import QueryConditions
from newsfold.text.query import AllOf, FromPublisher, InLanguage, OnTopic, Query, parse_query

MOST_RANGED = 200_000


@dataclass(frozen=True)
class Filters:
    start: datetime | None = None
    end: datetime | None = None  # Articles are from before this moment.
    publisher: int | None = None
    language: str = ""
    topic: str = ""
    event: int | None = None
    story: int | None = None
    subject: Subject | None = None

    def within(self, start: datetime, end: datetime) -> tuple[datetime, datetime]:
        """The part of a period that the filters let through."""
        # Two times in one zone compare by the clock's face, which repeats an hour each autumn.
        start, end = start.astimezone(UTC), end.astimezone(UTC)
        return max(start, self.start or start), min(end, self.end or end)


NO_FILTERS = Filters()


def matches(
    stream: Stream, query: Query | None, filters: Filters = NO_FILTERS, ids: IdRange | None = None
) -> QuerySet[Membership]:
    """In no order, muted articles too. With no query, every article that passes the filters.

    Where the articles' `ids` are known to lie in a range, a common word is found much sooner.
    """
    terms = [
        query and query.root,
        filters.subject and parse_query(filters.subject.query).root,
        filters.language and InLanguage(filters.language),
        filters.topic and OnTopic(filters.topic),
    ]
    lookups = {
        "time__gte": filters.start,
        "time__lt": filters.end,
        "publisher": filters.publisher,
        "event": filters.event,
        "event__story": filters.story,
        "pk__gte": ids and ids[0],
        "pk__lte": ids and ids[1],
    }
    found = stream.memberships.filter(**{name: v for name, v in lookups.items() if v is not None})
    # As one condition, the query and the subject share one search of the index.
    asked = tuple(term for term in terms if term)
    whole = asked[0] if len(asked) == 1 else AllOf(asked)
    return found.filter(QueryConditions(stream, ids).of(whole)) if asked else found


def ids_between(stream: Stream, start: datetime | None, end: datetime | None) -> IdRange | None:
    """The range of a period's articles, for `matches`. None if it is too long to gain by that."""
    if start is None:
        return None
    within = stream.memberships.filter(time__gte=start, **({"time__lt": end} if end else {}))
    found = within.order_by("time")[:MOST_RANGED].aggregate(
        low=Min("pk", default=0), high=Max("pk", default=0), size=Count("pk")
    )
    return (found["low"], found["high"]) if found["size"] < MOST_RANGED else None


def unknown_publishers(stream: Stream, query: Query) -> list[str]:
    """What the query asks for after `publisher:` that is in no publisher's name."""
    conditions = QueryConditions(stream)
    asked = (term for term in query.terms() if isinstance(term, FromPublisher))
    return [" ".join(term.name.words) for term in asked if not conditions.publishers_called(term)]


def search_address(
    stream: Stream, query: Query | None, filters: Filters = NO_FILTERS, by: str = "article"
) -> str:
    """The search page that shows exactly the articles that `matches` gives."""
    parameters = {
        "q": query and query.text,
        "from": filters.start and written_boundary(filters.start, stream.zone),
        "to": filters.end and written_boundary(filters.end, stream.zone, is_end=True),
        "publisher": filters.publisher,
        "language": filters.language,
        "topic": filters.topic,
        "event": filters.event,
        "story": filters.story,
        # Only its id is given, so that passing the address on gives no private query away.
        "subject": filters.subject and filters.subject.pk,
        "by": by,
    }
    given = {name: value for name, value in parameters.items() if value}
    return f"{reverse('search', args=[stream.name])}?{urlencode(given)}"


def written_boundary(moment: datetime, zone: tzinfo, is_end: bool = False) -> str:
    """As short as an address can give it. As an end, a date takes in its whole day."""
    local = moment.astimezone(zone)
    if local.time() == time.min and not local.fold:
        return str(local.date() - ONE_DAY * is_end)
    # Only the second of the two hours that share a name when clocks go back needs its offset.
    written = local if local.fold else local.replace(tzinfo=None)
    return written.isoformat(timespec="auto" if local.second or local.microsecond else "minutes")
