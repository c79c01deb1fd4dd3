"""A period's reports in events that several publishers carry, and how each stands to the first.

A large publisher has thousands a week, so they are counted in arrays. `timing_of` says the same of
one report, and serves those that are listed.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import timedelta, tzinfo
from itertools import chain
from typing import Any, NamedTuple

import numpy as np

from events.models import Membership, Stream
from events.selectors.article_table import ArticleTable
from events.selectors.columns import (
    Among,
    Column,
    at_midnight,
    distinct_counts,
    is_among,
    look_up,
    moment_at,
)
from events.selectors.periods import Period
from events.selectors.timing import DatedReport, Standing, Timing, timing_of, usual_delay


class SharedReport(NamedTuple):
    report: DatedReport
    publishers: int  # So many carry its event.
    firsts: list[DatedReport]
    timing: Timing


class _Firsts(NamedTuple):
    """Each event's earliest report, or all that tie, in rising order of the events."""

    events: Column
    ids: Column
    publishers: Column
    times: Column


@dataclass(frozen=True, eq=False)
class SharedReports(Sequence[SharedReport]):
    """The most widely carried come first."""

    table: ArticleTable
    carriers: Column
    firsts: _Firsts
    zone: tzinfo

    @classmethod
    def of(
        cls,
        stream: Stream,
        table: ArticleTable,
        outside: ArticleTable,
        earliest: Mapping[int, Sequence[int]],
        publisher: int | None = None,
    ) -> "SharedReports":
        """From a period's table, with its events' other reports and their `earliest` articles."""
        own, others = _timed_reports(table), _timed_reports(outside)
        events, sizes = np.unique(np.concatenate((own.events, others.events)), return_counts=True)
        own = own.where(own.publishers == publisher) if publisher else own
        carriers = look_up(events, sizes, own.events)
        order = np.lexsort((own.ids, carriers))[::-1][: np.count_nonzero(carriers > 1)]
        cited = {pk: earliest.get(pk, ()) for pk in np.sort(own.events[order]).tolist()}
        return cls(own[order], carriers[order], _firsts(stream, cited, table), stream.zone)

    def __len__(self) -> int:
        return len(self.table)

    def __getitem__(self, index: Any) -> Any:
        rows = range(len(self))[index]
        return self._report(rows) if isinstance(rows, int) else list(map(self._report, rows))

    def standing(self, standing: Standing) -> "SharedReports":
        """Only those that were first, tied or later."""
        own, firsts = self.table, self.firsts
        base = max(own.publishers.max(initial=0), firsts.publishers.max(initial=0)) + 1
        is_first = is_among(
            own.events * base + own.publishers, firsts.events * base + firsts.publishers
        )
        events, places = np.unique(firsts.events, return_inverse=True)
        # An absent publisher can tie too, so it must not be 0.
        leaders = distinct_counts(places, firsts.publishers + 1, len(events))
        is_tied = look_up(events, leaders, own.events) > 1
        kept = {
            Standing.FIRST: is_first & ~is_tied,
            Standing.TIED: is_first & is_tied,
            Standing.LATER: ~is_first,
        }[standing]
        return replace(self, table=own[kept], carriers=self.carriers[kept])

    def usual_delay(self) -> timedelta | None:
        later = self.standing(Standing.LATER)
        own = later.table.where(is_among(later.table.events, self.firsts.events))
        starts = self.firsts.times[np.searchsorted(self.firsts.events, own.events)]
        is_timed = ~(at_midnight(own.times, self.zone) | at_midnight(starts, self.zone))
        delays = np.sort((own.times - starts)[is_timed & (own.times > starts)])
        if not len(delays):
            return usual_delay(each.timing for each in later)
        return timedelta(microseconds=int(delays[(len(delays) - 1) // 2]))

    def _report(self, row: int) -> SharedReport:
        event = self.table.events[row]
        tied = range(*np.searchsorted(self.firsts.events, [event, event + 1]))
        report, firsts = _dated(self.table, row), [_dated(self.firsts, each) for each in tied]
        timing = timing_of(report, firsts, self.zone)
        return SharedReport(report, int(self.carriers[row]), firsts, timing)


def reports_outside(stream: Stream, period: Period, events: Column) -> ArticleTable:
    """These events' reports from before and after the period."""
    reports = Membership.objects.filter(Among("event", events), is_report=True)
    return ArticleTable.read(stream, reports.exclude(period.condition()))


def _timed_reports(table: ArticleTable) -> ArticleTable:
    return table.where(table.is_report & table.is_dated & ~table.is_muted & (table.publishers > 0))


def _firsts(stream: Stream, cited: Mapping[int, Sequence[int]], table: ArticleTable) -> _Firsts:
    """One that has been muted or deleted since it was cited is left out."""
    ids = np.fromiter(chain.from_iterable(cited.values()), np.int64)
    events = np.repeat(
        np.fromiter(cited, np.int64), np.fromiter(map(len, cited.values()), np.int64)
    )
    near = table.where(is_among(table.ids, ids))
    others = Membership.objects.filter(Among("pk", ids[~is_among(ids, near.ids)]))
    tables = near.audible(), ArticleTable.read(stream, others).audible()
    known, publishers, times = np.hstack([(t.ids, t.publishers, t.times) for t in tables])
    kept = is_among(ids, known)
    found = (look_up(known, column, ids[kept]) for column in (publishers, times))
    return _Firsts(events[kept], ids[kept], *found)


def _dated(rows: ArticleTable | _Firsts, row: int) -> DatedReport:
    publisher = int(rows.publishers[row]) or None
    return DatedReport(int(rows.ids[row]), publisher, moment_at(int(rows.times[row])))
