"""Keeps one report for each publisher in an event: its earliest article."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from datetime import datetime

from django.db.models import Q

from events.models import Membership
from events.store.bulk import among, by_key, chunks


@dataclass(slots=True)
class Seat:
    """The part of a membership that decides whether it is a report."""

    article: int
    number: int
    event: int
    publisher: int | None
    time: datetime
    is_report: bool = False
    stored: tuple[int, bool] = field(init=False)

    def __post_init__(self) -> None:
        self.stored = (self.event, self.is_report)


def stored_seats(condition: Q) -> list[Seat]:
    rows = Membership.objects.filter(condition)
    fields = ("article", "number", "event", "publisher", "time", "is_report")
    return [Seat(*row) for row in rows.values_list(*fields)]


def elect_reports(seats: Iterable[Seat]) -> None:
    reported = set()
    for seat in sorted(seats, key=lambda seat: (seat.time, seat.number)):
        seat.is_report = seat.publisher is None or (seat.event, seat.publisher) not in reported
        reported.add((seat.event, seat.publisher))


def save_seats(seats: Iterable[Seat]) -> None:
    changed = [seat for seat in seats if (seat.event, seat.is_report) != seat.stored]
    # The report constraint cannot be deferred, so all step down before any steps up.
    for chunk in chunks(changed, 500):
        events = {seat.article: seat.event for seat in chunk}
        moved = Membership.objects.filter(pk__in=among(events))
        moved.update(event=by_key("article_id", events), is_report=False)
    if reports := [seat.article for seat in changed if seat.is_report]:
        Membership.objects.filter(pk__in=among(reports)).update(is_report=True)


def reseat(event_ids: Iterable[int], destinations: dict[int, int]) -> None:
    """Send articles (by id) to their destinations, among these events, and re-elect reports."""
    seats = stored_seats(Q(event__in=among(event_ids)))
    for seat in seats:
        seat.event = destinations.get(seat.article, seat.event)
    elect_reports(seats)
    save_seats(seats)
