"""Writing and reading many rows without building a model object for each."""

import json
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import islice
from typing import Any, TypeVar

from django.db import connection, models
from django.db.models.expressions import RawSQL

# SQLite binds at most 32,766 values to a statement.
VALUES_PER_QUERY = 5000

Item = TypeVar("Item")


def chunks(items: Iterable[Item], size: int = VALUES_PER_QUERY) -> Iterator[list[Item]]:
    remaining = iter(items)
    while chunk := list(islice(remaining, size)):
        yield chunk


def among(integers: Iterable[int | None]) -> RawSQL:
    """For `__in`: the ORM would spend longer on thousands of values than the database does."""
    return RawSQL(",".join(f"{value:d}" for value in integers if value is not None) or "NULL", [])


def by_key(column: str, values: dict[int, int]) -> RawSQL:
    """For `update`: the value listed for each row's `column`."""
    cases = " ".join(f"WHEN {key:d} THEN {value:d}" for key, value in values.items())
    return RawSQL(f"CASE {column} {cases} END", [])


def reserve_ids(model: type[models.Model], count: int) -> Iterator[int]:
    """Rising ids for rows that this transaction will insert before it reserves more."""
    if not count:
        return iter(())
    table = model._meta.db_table
    with connection.cursor() as cursor:
        if connection.vendor == "postgresql":
            cursor.execute("SELECT pg_get_serial_sequence(%s, 'id')", [table])
            cursor.execute(
                "SELECT nextval(%s) FROM generate_series(1, %s)", [cursor.fetchone()[0], count]
            )
            return iter(sorted(value for (value,) in cursor.fetchall()))
        # The transaction holds SQLite's only write lock, and an insert advances the sequence.
        cursor.execute("SELECT max(seq) FROM sqlite_sequence WHERE name = %s", [table])
        last = cursor.fetchone()[0] or 0
        return iter(range(last + 1, last + 1 + count))


def insert_rows(model: type[models.Model], names: str, rows: Sequence[Sequence[Any]]) -> None:
    """Insert rows whose values follow the space-separated field `names`."""
    if not rows:
        return
    by_name = {field.name: field for field in model._meta.fields}
    fields = [by_name[name] for name in names.split()]
    quoted = ", ".join(f'"{field.column}"' for field in fields)
    target = f"{model._meta.db_table} ({quoted})"
    columns = zip(fields, zip(*rows, strict=True), strict=True)
    adapted = zip(*(_adapt(field, values) for field, values in columns), strict=True)
    with connection.cursor() as cursor, connection.wrap_database_errors:
        if connection.vendor == "postgresql":
            with cursor.copy(f"COPY {target} FROM STDIN") as copy:
                for row in adapted:
                    copy.write_row(row)
        else:
            cursor.cursor.executemany(
                f"INSERT INTO {target} VALUES ({', '.join(['%s'] * len(fields))})", list(adapted)
            )


def update_rows(model: type[models.Model], name: str, rows: Sequence[tuple[Any, int]]) -> None:
    """Set one field from pairs of a value and a primary key."""
    field = next(field for field in model._meta.fields if field.name == name)
    values = _adapt(field, [value for value, _ in rows])
    table, key = model._meta.db_table, model._meta.pk.column
    with connection.cursor() as cursor:
        cursor.executemany(
            f'UPDATE {table} SET "{field.column}" = %s WHERE {key} = %s',
            [(value, pk) for value, (_, pk) in zip(values, rows, strict=True)],
        )


def delete_rows(rows: models.QuerySet[Any]) -> int:
    """Delete in one statement. `QuerySet.delete` would first load every row to cascade from it."""
    return rows._raw_delete(rows.db)


def _adapt(field: models.Field[Any, Any], values: Sequence[Any]) -> Sequence[Any]:
    adapter: Callable[[Any], Any]
    if isinstance(field, models.JSONField):
        adapter = json.dumps
    elif isinstance(field, models.DateTimeField) and connection.vendor == "sqlite":
        adapter = connection.ops.adapt_datetimefield_value
    else:
        return values
    return [None if value is None else adapter(value) for value in values]
