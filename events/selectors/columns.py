"""Reads many rows as arrays of integers, and counts in them.

A column comes from the database as one string, which is many times quicker than a tuple for each
row. The columns of one query are in the same order, though in no particular one.
"""

from collections.abc import Iterable
from datetime import UTC, datetime, time, timedelta, tzinfo
from typing import Any

import numpy as np
from django.core.exceptions import EmptyResultSet
from django.db.models import Aggregate, BigIntegerField, BooleanField, Func, QuerySet, TextField
from django.db.models.functions import Cast
from numpy.typing import NDArray

EPOCH = datetime(1970, 1, 1, tzinfo=UTC)

Column = NDArray[np.int64]
Mask = NDArray[np.bool_]
Ids = Column | Iterable[int]
IdRange = tuple[int, int]  # Both ends are in it.


class Among(Func):
    """A condition that a field, which must lead an index, is one of very many ids."""

    output_field = BooleanField()

    def __init__(self, field: str, ids: Ids) -> None:
        super().__init__(field, listed=",".join(map(str, column_from(ids).tolist())))

    def as_sql(self, compiler: Any, connection: Any, *_: Any, **__: Any) -> Any:
        if not self.extra["listed"]:
            raise EmptyResultSet
        template = "%(expressions)s IN (%(listed)s)"
        if connection.vendor == "postgresql":
            # The SELECT hides the ids from the planner. It would weigh each one, and at some
            # thousands choose to read the whole table, which takes five times as long.
            template = "%(expressions)s = ANY((SELECT '{%(listed)s}'::bigint[])::bigint[])"
        return super().as_sql(compiler, connection, template=template)


class Listed(Aggregate):
    """The values with commas between them, or NULL if there are none."""

    function = "string_agg"
    template = "%(function)s(CAST(%(expressions)s AS text), ',')"
    output_field = TextField()

    def as_sqlite(self, compiler: Any, connection: Any, **_: Any) -> Any:
        return self.as_sql(compiler, connection, function="group_concat")


class Microseconds(Func):
    """A time as `microseconds` gives it."""

    template = "(date_part('epoch', %(expressions)s) * 1000000)::bigint"
    output_field = BigIntegerField()

    def as_sqlite(self, compiler: Any, connection: Any, **_: Any) -> Any:
        # SQLite's own functions would round the fraction, which is stored as six digits or none.
        seconds = "strftime('%%%%s', substr(%(expressions)s, 1, 19))"
        template = f"({seconds} * 1000000 + CAST(substr(%(expressions)s, 21) AS integer))"
        return self.as_sql(compiler, connection, template=template)


def as_text(field: str) -> Cast:
    """JSON is quicker to parse for many rows at once than for each."""
    return Cast(field, TextField())


def microseconds(moment: datetime) -> int:
    """Since 1970."""
    return (moment - EPOCH) // timedelta.resolution


def moment_at(since_1970: int) -> datetime:
    return EPOCH + timedelta(microseconds=since_1970)


def moments(times: Column) -> list[datetime]:
    return [EPOCH + span for span in times.astype("timedelta64[us]").tolist()]


def at_midnight(times: Column, zone: tzinfo) -> Mask:
    """Whether the zone's clocks showed 00:00, which a change of clocks may skip or repeat."""
    day = timedelta(days=1) // timedelta.resolution
    starts = distinct(times // day) * day
    days = {moment.date() for moment in moments(np.concatenate((starts, starts + day)))}
    faces = (datetime.combine(each, time(fold=fold), zone) for each in days for fold in (0, 1))
    shown = (face.astimezone(UTC).astimezone(zone) for face in faces)
    return is_among(times, (microseconds(each) for each in shown if each.time() == time.min))


def read_columns(rows: QuerySet[Any], **integers: Any) -> dict[str, Column]:
    """No value may be NULL, since it would be left out and shift the rest."""
    lists = {name: v if isinstance(v, Listed) else Listed(v) for name, v in integers.items()}
    return {name: column_of(text) for name, text in rows.aggregate(**lists).items()}


def read_groups(rows: QuerySet[Any], integer: str, *by: Any) -> list[tuple[Any, Column]]:
    """Each combination of the values `by`, with the integers of the rows that have it."""
    groups = rows.values_list(*by).annotate(listed=Listed(integer))
    return [(group[:-1], column_of(group[-1])) for group in groups]


def column_of(listed: str | None) -> Column:
    return np.fromstring(listed or "", np.int64, sep=",")


def column_from(ids: Ids) -> Column:
    return ids.astype(np.int64) if isinstance(ids, np.ndarray) else np.fromiter(ids, np.int64)


def range_of(ids: Column) -> IdRange:
    return (int(ids.min()), int(ids.max())) if len(ids) else (0, 0)


def distinct(values: Column) -> Column:
    """In rising order. `np.unique` hashes where it is asked for nothing more, which is slower."""
    ordered = np.sort(values)
    return np.concatenate((ordered[:1], ordered[1:][ordered[1:] != ordered[:-1]]))


def is_among(values: Column, wanted: Ids) -> Mask:
    """As `np.isin`, which is many times slower on ids that lie far apart."""
    ordered = np.sort(column_from(wanted))
    if not len(ordered):
        return np.zeros(len(values), bool)
    return ordered[np.searchsorted(ordered, values).clip(max=len(ordered) - 1)] == values


def tally(values: Column) -> dict[int, int]:
    """How often each value occurs, the commonest first."""
    found, counts = np.unique(values, return_counts=True)
    order = np.argsort(-counts, kind="stable")
    return dict(zip(found[order].tolist(), counts[order].tolist(), strict=True))


def look_up(keys: Column, values: Column, wanted: Column) -> Column:
    """The value of each wanted key, or 0 for one that is missing."""
    if not len(keys):
        return np.zeros_like(wanted)
    order = np.argsort(keys)
    places = order[np.searchsorted(keys[order], wanted).clip(max=len(keys) - 1)]
    return np.where(keys[places] == wanted, values[places], 0)


def distinct_counts(groups: Column, values: Column, size: int) -> Column:
    """How many values other than 0 each group has. Groups are numbered from 0, below `size`.

    >>> distinct_counts(np.array([0, 0, 0, 2, 2]), np.array([7, 7, 5, 0, 7]), 3).tolist()
    [2, 0, 1]
    """
    base = values.max(initial=0) + 1
    pairs = distinct((groups * base + values)[values > 0])
    return np.bincount(pairs // base, minlength=size)


def highest(groups: Column, values: Column, size: int) -> Column:
    """Each group's highest value. Groups are numbered from 0, below `size`."""
    found = np.full(size, np.iinfo(np.int64).min)
    np.maximum.at(found, groups, values)
    return found


def commonest(
    groups: Column, values: Column, size: int, weights: NDArray[np.float64] | None = None
) -> Column:
    """Each group's commonest value other than 0, or else 0. Of equals, the one that comes first.

    >>> commonest(np.array([0, 0, 0, 0, 2, 2, 2]), np.array([0, 0, 7, 5, 3, 4, 4]), 3).tolist()
    [7, 0, 4]
    """
    voters = np.flatnonzero(values)
    groups, values = groups[voters], values[voters]
    _, pairs = np.unique(groups * (values.max(initial=0) + 1) + values, return_inverse=True)
    votes = np.bincount(pairs, None if weights is None else weights[voters])[pairs]
    most = np.zeros(size, votes.dtype)
    np.maximum.at(most, groups, votes)
    leading = np.flatnonzero(votes == most[groups])
    first = np.full(size, len(values))
    np.minimum.at(first, groups[leading], leading)
    return np.append(values, 0)[first]
