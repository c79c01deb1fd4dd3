"""Any tabular file as headers and numbered rows of text."""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import chain, islice, repeat
from pathlib import Path
from typing import Any, NamedTuple

from newsfold.intake import delimited, json_rows, limits, tdt_judgments
from newsfold.intake.contents import Contents, load
from newsfold.intake.downloads import DownloadFormat, download_format, gdelt_extras
from newsfold.intake.headers import (
    LINK_SUFFIX,
    ROWS_SEARCHED,
    count_expected,
    find_header,
    header_key,
    name_columns,
)
from newsfold.intake.incoming import IntakeError
from newsfold.intake.workbooks import Workbook

Records = Callable[[], Iterable[list[str]]]

_OBJECTS_SAMPLED = 1000  # for their names
_SEPARATED = {"\t": "TSV", ";": "CSV with semicolons", "|": "CSV with bars", ",": "CSV"}
_POSITION = re.compile(r"[\[.]\d{1,6}\b")
_WHOLE_ADDRESS = re.compile(r"https?://[^\s…]+(?<!\.\.\.)")


class TableRow(NamedTuple):
    number: int  # as a spreadsheet or an editor counts, titles and empty rows included
    cells: dict[str, str]  # by header; a row may lack some
    problem: str = ""  # why it could not be read, in which case it has no cells


@dataclass
class Table:
    name: str
    headers: list[str]
    rows: Callable[[], Iterator[TableRow]]  # each call starts again from the top
    sheet: str = ""
    sheets: list[str] = field(default_factory=list)
    format: str = ""
    encoding: str = ""  # empty for a workbook
    header_row: int = 0  # 0 where the format has none

    def origin(self, row: TableRow) -> str:
        return f"{self.name}, row {row.number}"

    def find(self, *names: str) -> str | None:
        """The header for the first of `names` that is here, in any case or spacing."""
        for name in names:
            alike = [header for header in self.headers if header_key(header) == header_key(name)]
            if alike:
                return name if name in alike else alike[0]
        return None


def read_table(
    path: Path | str,
    expected: Iterable[str] = (),
    *,
    sheet: str = "",
    name: str = "",
    encoding: str = "",
    header_row: int = 0,
) -> Table:
    """Open a table. The `expected` header names help to find its header, separator and sheet."""
    return table_in(load(path, name, encoding), expected, sheet, header_row)


def table_in(
    contents: Contents, expected: Iterable[str], sheet: str = "", header_row: int = 0
) -> Table:
    names = [name for name in expected if name]
    if header_row < 0:
        raise IntakeError("The header row is counted from 1.")
    if contents.is_workbook:
        return _with_nested_cells(
            _workbook_table(Workbook(contents), _keys(names), sheet, header_row), names
        )
    if download := download_format(contents):
        table = _download_table(contents, download)
    elif tdt_judgments.holds_judgments(contents):
        table = _judgments_table(contents)
    elif json_rows.is_json(contents):
        table = _json_table(contents, names)
    else:
        table = _with_nested_cells(_delimited_table(contents, _keys(names), header_row), names)
    return replace(table, encoding=contents.encoding)


def table_of_records(name: str, records: Mapping[int, Any]) -> Table:
    """A table of dicts that are already in memory, by their numbers."""
    return _object_table(name, "", records.items, lambda record: [record])


def _keys(names: Iterable[str]) -> frozenset[str]:
    return frozenset(map(header_key, names))


def _count_rows(contents: Contents, rows: Iterable[object], headers: int = 0) -> None:
    """Refuse an overlong file before the work of reading its articles."""
    contents.check_lines()
    if contents.line_count >= limits.ROWS:
        counted = islice(rows, headers, headers + limits.ROWS + 1)
        limits.check_rows(contents.name, sum(1 for _ in counted))


def _delimited_table(contents: Contents, expected: frozenset[str], header_row: int) -> Table:
    separator = delimited.find_separator(contents, expected)

    def records() -> Iterator[list[str]]:
        return delimited.records(contents.lines(), separator, contents.name)

    # Only lines that hold something can be rows, and those are much quicker to count.
    contents.check_lines()
    if contents.line_count >= limits.ROWS and _filled_lines(contents, separator) > limits.ROWS:
        _count_rows(contents, filter(None, records()), headers=1)
    table = _grid_table(contents.name, records, expected, header_row)
    return replace(table, format=_SEPARATED[separator])


def _filled_lines(contents: Contents, separator: str) -> int:
    return sum(1 for line in contents.lines() if line.strip(f"{separator} \n"))


def _workbook_table(book: Workbook, expected: frozenset[str], sheet: str, header_row: int) -> Table:
    def table(sheet: str) -> Table:
        records = partial(book.records, sheet)
        found = _grid_table(book.name, records, expected, header_row, ragged=True)
        return replace(found, format="xlsx", sheet=sheet, sheets=book.sheets)

    def fit(table: Table) -> tuple[int, bool]:
        return count_expected(table.headers, expected), len(table.headers) > 1

    best = table(book.find_sheet(sheet)) if sheet else max(map(table, book.sheets), key=fit)
    return _with_links(best, book.links(best.sheet))


def _grid_table(
    name: str, records: Records, expected: frozenset[str], header_row: int, *, ragged: bool = False
) -> Table:
    def filled(first: int) -> Iterator[tuple[int, list[str]]]:
        numbered = islice(enumerate(records(), start=1), max(0, first - 1), None)
        return ((number, cells) for number, cells in numbered if any(cells))

    top = list(islice(filled(min(header_row, limits.LINES + 1)), ROWS_SEARCHED))
    if not top or (header_row and top[0][0] != header_row):
        return Table(name, [], lambda: iter(()), header_row=header_row)
    position = 0 if header_row else find_header([cells for _, cells in top], expected)
    found_at, header = top[position]
    if len(header) > limits.COLUMNS and any(header[limits.COLUMNS :]):
        raise IntakeError(f"{name} has more than the limit of {limits.COLUMNS:,} columns.")
    headers = name_columns(header[: limits.COLUMNS])

    def rows() -> Iterator[TableRow]:
        rest = filled(top[-1][0] + 1) if len(top) == ROWS_SEARCHED else ()
        for count, (number, cells) in enumerate(chain(top[position + 1 :], rest), start=1):
            limits.check_rows(name, count)
            if cells != header:  # files joined end to end repeat it
                yield _grid_row(number, headers, cells[: len(headers)] if ragged else cells)

    return Table(name, headers, rows, header_row=found_at)


def _grid_row(number: int, headers: list[str], cells: list[str]) -> TableRow:
    if any(cells[len(headers) :]):
        cause = f"The row has {len(cells)} cells but the header has {len(headers)}."
        return TableRow(
            number, {}, f"{cause} Put quotation marks around cells that hold the separator."
        )
    return TableRow(number, dict(zip(headers, cells, strict=False)))


def _with_links(table: Table, links: Mapping[int, Mapping[int, str]]) -> Table:
    """Add a column for the hyperlinks behind each column that has some."""
    below = (row for number, row in links.items() if number > table.header_row)
    positions = sorted({at for row in below for at in row if at < len(table.headers)})

    def with_links(row: TableRow) -> TableRow:
        for at, link in links.get(row.number, {}).items():
            # Filling a column down can leave one cell's link behind another's written address.
            if at in positions and not _WHOLE_ADDRESS.fullmatch(
                row.cells.get(table.headers[at], "")
            ):
                row.cells[table.headers[at] + LINK_SUFFIX] = link
        return row

    added = [table.headers[at] + LINK_SUFFIX for at in positions]
    return replace(table, headers=table.headers + added, rows=lambda: map(with_links, table.rows()))


def _with_nested_cells(table: Table, expected: list[str]) -> Table:
    """Open the objects that were printed into cells, so that their paths work as in JSON."""
    roots = _keys(re.split(r"[.\[]", name)[0] for name in expected)
    wanted = [header for header in table.headers if header_key(header) in roots]
    top = list(islice(table.rows(), ROWS_SEARCHED // 2))
    nested = {
        h for row in top for h in wanted if not isinstance(_opened(row.cells.get(h, "")), str)
    }
    if not nested:
        return table
    positions = _positions(expected)

    def opened(row: TableRow) -> TableRow:
        if row.problem:
            return row
        objects = {header: _opened(row.cells.get(header, "")) for header in nested}
        try:
            return row._replace(cells=row.cells | json_rows.row_cells(objects, positions))
        except IntakeError as error:
            return TableRow(row.number, {}, str(error))

    headers = dict.fromkeys(chain(table.headers, *(opened(row).cells for row in top)))
    return replace(table, headers=list(headers), rows=lambda: map(opened, table.rows()))


def _opened(cell: str) -> Any:
    return gdelt_extras(cell) if cell.startswith("<PAGE_") else json_rows.printed_object(cell)


def _positions(expected: list[str]) -> list[str]:
    return [name for name in expected if _POSITION.search(name)]


def _download_table(contents: Contents, download: DownloadFormat) -> Table:
    contents.check_lines()
    return _object_table(
        contents.name,
        download.name,
        lambda: enumerate(download.records(contents), start=1),
        lambda record: [record],
    )


def _judgments_table(contents: Contents) -> Table:
    lines = partial(tdt_judgments.entries, contents)
    _count_rows(contents, lines())
    table = _object_table(
        contents.name, tdt_judgments.FORMAT, lines, lambda line: [tdt_judgments.parse(line)]
    )
    return replace(table, headers=list(tdt_judgments.HEADERS))


def _json_table(contents: Contents, expected: list[str]) -> Table:
    keys, positions = _keys(expected), _positions(expected)
    if json_rows.is_json_lines(contents):
        lines = partial(json_rows.json_lines, contents)
        _count_rows(contents, lines())
        return _object_table(
            contents.name,
            "JSON Lines",
            lines,
            lambda line: json_rows.rows_of_page(json_rows.decode_line(line), keys),
            positions,
        )
    items = json_rows.find_rows(json_rows.json_document(contents), keys)
    limits.check_rows(contents.name, len(items))
    return _object_table(
        contents.name, "JSON", lambda: enumerate(items, start=1), lambda item: [item], positions
    )


def _object_table(
    name: str,
    format: str,
    items: Callable[[], Iterable[tuple[int, Any]]],
    objects_in: Callable[[Any], list[Any]],
    positions: Iterable[str] = (),
) -> Table:
    def rows(most: int | None = None) -> Iterator[TableRow]:
        for number, item in islice(items(), most):
            try:
                found = list(map(json_rows.row_cells, objects_in(item), repeat(positions)))
            except IntakeError as error:
                yield TableRow(number, {}, str(error))
                continue
            for cells in found:
                if any(cells.values()):
                    yield TableRow(number, cells)

    headers = dict.fromkeys(key for row in rows(_OBJECTS_SAMPLED) for key in row.cells)
    return Table(name, list(headers)[: limits.COLUMNS], rows, format=format)
