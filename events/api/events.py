"""Reads events, with the headlines and the ranking that the pages show."""

from collections.abc import Sequence
from datetime import date
from typing import Any

from django.http import HttpRequest
from ninja import Query
from ninja.errors import HttpError

from events.api.access import open_stream, open_streams, open_subject
from events.api.articles import describe_articles
from events.api.paging import Number, Paging
from events.api.routing import StrictRouter
from events.api.schemas import ArticlePage, EventOut, EventPage
from events.models import Event, Stream
from events.selectors.cards import Card, latest_cards
from events.selectors.coverage import publisher_count
from events.selectors.front import Front
from events.selectors.lookups import articles_in, event_by_id, event_totals
from events.selectors.periods import FIRST_DAY, LAST_DAY, Period, day_period, latest_day
from events.selectors.selection import Selection

router = StrictRouter(tags=["Events"])


@router.get("/streams/{stream}/events", response=EventPage)
def list_events(
    request: HttpRequest,
    stream: str,
    paging: Query[Paging],
    day: date | None = None,
    section: str = "",
    muted: bool = False,
    subject: Number | None = None,
) -> dict[str, Any]:
    """A day's events, ranked by publishers, then articles. By default, the latest day with news.

    The day is in the stream's time zone. `muted` counts the articles that mute rules hide.
    With the id of a shared `subject`, only its articles count.
    """
    found = open_stream(request, stream)
    period = day_asked(found, day)
    about = None if subject is None else open_subject(found, subject)
    front = Front(found, period, Selection(section, with_muted=muted, subject=about))
    return paging.page(
        request, front.ranking, lambda ids: _on_the_day(request, found, front.cards(ids))
    )


@router.get("/events/{event}", response=EventOut)
def read_event(request: HttpRequest, event: Number) -> dict[str, Any]:
    """An event. One that was merged answers as the event that took it in, under that one's id."""
    found = _current(request, event)
    described = describe_events(request, found.stream, latest_cards([found.pk]))
    if not described:
        raise HttpError(404, "The event has no articles any more.")
    return described[0]


@router.get("/events/{event}/articles", response=ArticlePage)
def list_event_articles(
    request: HttpRequest, event: Number, paging: Query[Paging]
) -> dict[str, Any]:
    """An event's articles, earliest first."""
    return paging.page(request, articles_in(_current(request, event)), describe_articles)


def day_asked(stream: Stream, day: date | None) -> Period:
    if day and not FIRST_DAY <= day <= LAST_DAY:
        raise HttpError(422, f"The day must be from {FIRST_DAY} to {LAST_DAY}.")
    return day_period(stream, day or latest_day(stream) or FIRST_DAY)


def _current(request: HttpRequest, event: int) -> Event:
    if found := event_by_id(event, open_streams(request)):
        return found
    raise HttpError(404, "There is no such event.")


def _on_the_day(request: HttpRequest, stream: Stream, cards: list[Card]) -> list[dict[str, Any]]:
    rows = {card.id: card.articles for card in cards}
    events = describe_events(request, stream, cards)
    for event in events:
        event["publishers_that_day"] = publisher_count(rows[event["id"]])
        event["articles_that_day"] = len(rows[event["id"]])
    return events


def describe_events(
    request: HttpRequest, stream: Stream, cards: Sequence[Card]
) -> list[dict[str, Any]]:
    whole_life = event_totals([card.id for card in cards])
    return [
        {
            "id": card.id,
            "stream": stream.name,
            "headline": card.headline,
            "lead": card.lead,
            "language": card.language,
            "topic": card.topic,
            "names": [name.spelling for name in card.names],
            "earliest": card.earliest_ids,
            "page": request.build_absolute_uri(card.get_absolute_url()),
            "publishers": [report.name for report in card.reports if report.name],
            "began": card.began,
            **whole_life[card.id]._asdict(),
        }
        for card in cards
        if card.id in whole_life  # else the worker has just merged it
    ]
