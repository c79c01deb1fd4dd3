"""Writing and reading many rows without building a model object for each."""

import json
from collections.abc import Callable, Iterable, Iterator, Mapping
from datetime import UTC, datetime
from functools import cache, partial
from itertools import chain, islice
from operator import itemgetter
from typing import Any, TypeVar

from django.db import DEFAULT_DB_ALIAS, connection, connections, models
from django.db.backends.base.base import BaseDatabaseWrapper
from django.db.models.expressions import RawSQL

# SQLite binds at most 32,766 values to a statement.
VALUES_PER_QUERY = 5000
# The driver keeps its latest statements compiled, so larger ones would hold on to much memory.
VALUES_PER_INSERT = 2000
# Both database drivers take values of these types as they are.
PLAIN_TYPES = {int, float, bool, str, bytes, type(None)}

Item = TypeVar("Item")
# One row, by field name. A foreign key goes by its name too, and holds the id: {"stream": 3}.
FieldValues = Mapping[str, Any]
Field = models.Field[Any, Any]
Columns = dict[Field, list[Any]]


def chunks(items: Iterable[Item], size: int = VALUES_PER_QUERY) -> Iterator[list[Item]]:
    remaining = iter(items)
    while chunk := list(islice(remaining, size)):
        yield chunk


def among(integers: Iterable[int | None]) -> RawSQL | tuple[()]:
    """For `__in`: the ORM would spend longer on thousands of values than the database does."""
    values = tuple([value for value in integers if value is not None])
    # SQL has no empty list, and excluding a list of NULL would exclude every row.
    return RawSQL(("%d," * len(values) % values)[:-1], []) if values else ()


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
            cursor.execute(
                """SELECT array_agg(nextval((SELECT pg_get_serial_sequence(%s, 'id')::regclass)))
                   FROM generate_series(1, %s)""",
                [table, count],
            )
            return iter(sorted(cursor.fetchone()[0]))
        # The transaction holds SQLite's only write lock, and an insert advances the sequence.
        cursor.execute("SELECT max(seq) FROM sqlite_sequence WHERE name = %s", [table])
        last = cursor.fetchone()[0] or 0
        return iter(range(last + 1, last + 1 + count))


def insert_rows(
    model: type[models.Model], rows: Iterable[FieldValues], using: str = DEFAULT_DB_ALIAS
) -> None:
    """Insert rows that all name the same fields. A field left out needs a `db_default` or null."""
    database = connections[using]
    columns = _columns(model, rows, database)
    if not columns:
        return
    names = ", ".join(f'"{field.column}"' for field in columns)
    write = _copy if database.vendor == "postgresql" else _insert
    with database.wrap_database_errors:
        write(model._meta.db_table, names, columns, database)


def update_rows(model: type[models.Model], rows: Iterable[FieldValues]) -> None:
    """Set the fields that the rows name. Each row holds a primary key of its own as "pk"."""
    columns = _columns(model, rows, connections[DEFAULT_DB_ALIAS])
    if not columns:
        return
    table, key = model._meta.db_table, model._meta.pk
    changed = [field for field in columns if field is not key]
    with connection.cursor() as cursor:
        if connection.vendor == "postgresql":
            # A statement for each row would be parsed and planned for each row.
            types = (str(field.db_type(connection)).partition("(")[0] for field in columns)
            arrays = ", ".join(f"%s::{name}[]" for name in types)
            names = ", ".join(f'"{field.column}"' for field in columns)
            assignments = ", ".join(f'"{each.column}" = new."{each.column}"' for each in changed)
            cursor.execute(
                f"""UPDATE {table} SET {assignments} FROM unnest({arrays}) AS new ({names})
                    WHERE {table}."{key.column}" = new."{key.column}" """,
                list(columns.values()),
            )
        else:
            assignments = ", ".join(f'"{field.column}" = %s' for field in changed)
            cursor.executemany(
                f'UPDATE {table} SET {assignments} WHERE "{key.column}" = %s',
                list(zip(*(columns[field] for field in (*changed, key)), strict=True)),
            )


def delete_rows(rows: models.QuerySet[Any]) -> int:
    """Delete in one statement. `QuerySet.delete` would first load every row to cascade from it."""
    return rows._raw_delete(rows.db) or 0


def _copy(table: str, names: str, columns: Columns, database: BaseDatabaseWrapper) -> None:
    """In the binary form, which neither side has to escape or parse."""
    types, values = list(_column_types(table, names, database.alias)), list(columns.values())
    for place, field in enumerate(columns):
        if isinstance(field, models.JSONField):
            # Binary jsonb is a version number and then the text.
            types[place], values[place] = "text", [text and f"\x01{text}" for text in values[place]]
    statement = f"COPY {table} ({names}) FROM STDIN BINARY"
    with database.cursor() as cursor, cursor.copy(statement) as copy:
        copy.set_types(types)
        for row in zip(*values, strict=True):
            copy.write_row(row)


@cache
def _column_types(table: str, names: str, using: str) -> tuple[int | str, ...]:
    """A model may not know them: Django's many-to-many tables have wider ids than it says."""
    with connections[using].cursor() as cursor:
        cursor.execute(f"SELECT {names} FROM {table} LIMIT 0")
        return tuple(column.type_code for column in cursor.description)


def _insert(table: str, names: str, columns: Columns, database: BaseDatabaseWrapper) -> None:
    """Many rows to a statement, because FTS5 writes out its index after each statement."""
    marks = f"({','.join('?' * len(columns))})"
    database.ensure_connection()
    for rows in chunks(zip(*columns.values(), strict=True), VALUES_PER_INSERT // len(columns)):
        statement = f"INSERT INTO {table} ({names}) VALUES {','.join([marks] * len(rows))}"
        database.connection.execute(statement, [*chain.from_iterable(rows)])


def _columns(
    model: type[models.Model], rows: Iterable[FieldValues], database: BaseDatabaseWrapper
) -> Columns:
    """The rows' values by field, in the form that the driver takes."""
    listed = list(rows)
    if not listed:
        return {}
    # A row that lacks one of the first row's fields raises KeyError below.
    if len(set(map(len, listed))) > 1:
        raise ValueError(f"The rows for {model.__name__} do not all name the same fields.")
    by_name = {field.name: field for field in model._meta.fields} | {"pk": model._meta.pk}
    return {
        by_name[name]: _adapt(by_name[name], list(map(itemgetter(name), listed)), database)
        for name in listed[0]
    }


def _adapt(field: Field, values: list[Any], database: BaseDatabaseWrapper) -> list[Any]:
    adapter: Callable[[Any], Any]
    if isinstance(field, models.JSONField):
        adapter = (field.encoder or json.JSONEncoder)().encode
    elif isinstance(field, models.FloatField):
        adapter = float
    elif isinstance(field, models.DateTimeField):
        if database.vendor == "postgresql":
            return values
        adapter = _as_sqlite_time
    elif (
        set(map(type, values)) <= PLAIN_TYPES
        and field.get_internal_type() != "GenericIPAddressField"
    ):
        return values
    else:
        adapter = partial(field.get_db_prep_value, connection=database)
    if values[0] is not None and all(value is values[0] for value in values):
        return [adapter(values[0])] * len(values)
    return [None if value is None else adapter(value) for value in values]


def _as_sqlite_time(moment: datetime) -> str:
    """As Django writes it, without the checks that it makes of each value."""
    return moment.astimezone(UTC).isoformat(" ").removesuffix("+00:00")
