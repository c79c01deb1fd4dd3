"""Who reported an event first, and how far behind the others came.

Being first is read from the stored descriptions, so that it agrees with what event pages show.
"""

import json
from collections.abc import Collection, Iterable, Sequence
from datetime import datetime, time, timedelta, tzinfo
from enum import StrEnum
from statistics import median_low
from typing import NamedTuple

from events.models import Article, EventDescription
from events.selectors.columns import Among, Microseconds, as_text, moment_at


class DatedReport(NamedTuple):
    article: int
    publisher: int | None
    time: datetime


class Standing(StrEnum):
    FIRST = "first"
    TIED = "tied"
    LATER = "later"


class Timing(NamedTuple):
    standing: Standing
    delay: timedelta | None = None  # A later report has one, if the times tell it.
    is_in_days: bool = False  # One of the two reports came with only a date.


def first_reports(event_ids: Collection[int]) -> dict[int, list[DatedReport]]:
    """Each described event's earliest report, or all that tie."""
    rows = EventDescription.objects.filter(Among("event", event_ids), is_latest=True)
    listed = dict(rows.values_list("event", as_text("earliest")))
    earliest = dict(zip(listed, json.loads(f"[{','.join(listed.values())}]"), strict=True))
    cited = Among("pk", (pk for ids in earliest.values() for pk in ids))
    articles = Article.objects.filter(cited, muted=False)
    reports = {
        pk: DatedReport(pk, publisher, moment_at(moment))
        for pk, publisher, moment in articles.values_list("pk", "publisher", Microseconds("time"))
    }
    return {event: [reports[pk] for pk in ids if pk in reports] for event, ids in earliest.items()}


def first_among(reports: Sequence[DatedReport], zone: tzinfo) -> list[DatedReport]:
    """Those of the earliest minute. One with only a date follows that day's timed ones."""

    def turn(report: DatedReport) -> tuple[object, ...]:
        local = report.time.astimezone(zone)
        return local.date(), not _has_clock(local), int(local.timestamp()) // 60

    first = min(map(turn, reports), default=None)
    return [report for report in reports if turn(report) == first]


def timing_of(report: DatedReport, firsts: Sequence[DatedReport], zone: tzinfo) -> Timing:
    publishers = {first.publisher for first in firsts}
    if report.publisher in publishers:
        return Timing(Standing.FIRST if len(publishers) == 1 else Standing.TIED)
    return _behind(report.time, firsts[0].time, zone) if firsts else Timing(Standing.LATER)


def usual_delay(timings: Iterable[Timing]) -> timedelta | None:
    """The median. Delays that are known only in days count if there are no others."""
    known = [(timing.delay, timing.is_in_days) for timing in timings if timing.delay is not None]
    delays = [delay for delay, is_in_days in known if not is_in_days] or [d for d, _ in known]
    return median_low(delays) if delays else None


def _behind(moment: datetime, first: datetime, zone: tzinfo) -> Timing:
    own, start = moment.astimezone(zone), first.astimezone(zone)
    is_in_days = not (_has_clock(own) and _has_clock(start))
    delay = own.date() - start.date() if is_in_days else moment - first
    # An article that hardly belongs to its event may be older than the event's first report.
    return Timing(Standing.LATER, delay if delay > timedelta() else None, is_in_days)


def _has_clock(local: datetime) -> bool:
    return local.time() != time.min
