"""The rows of JSON and JSON Lines files, as text."""

import ast
import json
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from itertools import chain, islice
from typing import Any

from newsfold.intake import limits
from newsfold.intake.contents import Contents
from newsfold.intake.headers import count_expected, header_key
from newsfold.intake.incoming import IntakeError

# Numbers stay as written: an id of 1.10 is not 1.1.
_DECODER = json.JSONDecoder(
    parse_int=str, parse_float=str, parse_constant=lambda _: None, strict=False
)
_REMARK = re.compile(r"^(?://|#|```).*", re.MULTILINE)  # a comment or a Markdown fence
_TOO_DEEP = f"The JSON is nested more than {limits.NESTING} levels deep."
_NAMING_KEYS = (
    *("name", "title", "rendered", "value", "text", "main", "content"),
    *("$date", "$oid", "href", "url"),
)
_PATH_STEP = re.compile(r"[^.\[\]]+")
_LONGEST_PATH = 200
_LONGEST_PRINTED_OBJECT = 100_000


def is_json(contents: Contents) -> bool:
    opening = _REMARK.sub("", contents.opening).lstrip()[:1]
    return opening == "{" or (opening == "[" and contents.suffix not in (".csv", ".tsv"))


def is_json_lines(contents: Contents) -> bool:
    lines = [line for _, line in islice(json_lines(contents), 3)]
    if len(lines) < 2 or lines[0].startswith("["):
        return False
    first, *others = [line.startswith("{") and line.endswith("}") for line in lines]
    return first or all(others)


def decode(text: str) -> Any:
    if len(text) > limits.JSON_VALUES and sum(map(text.count, ",[{")) > limits.JSON_VALUES:
        raise IntakeError(f"The JSON has over {limits.JSON_VALUES:,} values. Use JSON Lines.")
    try:
        return _DECODER.decode(text)
    except RecursionError:
        raise IntakeError(_TOO_DEEP) from None
    except json.JSONDecodeError as error:
        place = f"line {error.lineno}, " if error.lineno > 1 else ""
        cause = error.msg.removesuffix(" at")
        raise IntakeError(f"Not valid JSON at {place}column {error.colno}: {cause}.") from None


def decode_line(line: str) -> Any:
    if len(line) > limits.LINE:
        raise IntakeError(f"The line is longer than the limit of {limits.LINE:,} characters.")
    return decode(line)


def json_document(contents: Contents) -> Any:
    try:
        _check_bytes(contents.data)
        return decode(_REMARK.sub("", contents.text().read()))
    except IntakeError as error:
        raise IntakeError(f"{contents.name}: {error}") from None


def json_lines(contents: Contents) -> Iterator[tuple[int, str]]:
    for number, line in enumerate(islice(contents.lines(), limits.LINES + 1), start=1):
        if len(line) <= limits.LINE:  # A longer one was cut, and must stay too long.
            if line[0] == "{" and line.endswith("}\n"):
                yield number, line[:-1]
                continue
            line = line.strip()
            # Counting a long run of commas is much quicker than stripping it.
            line = "" if line.count(",") == len(line) else line.strip("\ufeff\x1a, \t")
        if line and not _REMARK.match(line):
            yield number, line


def find_rows(document: Any, expected: frozenset[str]) -> list[Any]:
    """The rows of a document: itself, or the collection inside it that best fits `expected`."""
    if isinstance(document, list):
        return [row for item in document for row in rows_of_page(item, expected)]
    if _holds_objects(document) and count_expected(document, expected) > 1:  # as pandas writes it
        return _transpose(document)
    names, values = document.get("columns"), document.get("data")
    if isinstance(names, list) and isinstance(values, list):  # as pandas splits it
        return [_named(names, row) for row in values]
    candidates = _collections_in(document, depth=3)
    best = max(
        candidates, key=lambda rows: (_fit(rows[0], expected), len(rows)), default=[document]
    )
    fit = _fit(best[0], expected)
    # An object beside the list, such as a feed's own title and address, describes the export.
    own = count_expected(document, expected) if fit > 1 else _fit(document, expected)
    return best if fit >= own else [document]


def rows_of_page(item: Any, expected: frozenset[str]) -> list[Any]:
    """The rows of one saved answer of an API, or else the item itself."""
    if not isinstance(item, dict) or not expected.isdisjoint(map(header_key, item)):
        return [item]
    listed = (rows for rows in _lists_in(item, depth=3) if count_expected(rows[0], expected) > 1)
    return max(listed, key=len, default=[item])


def row_cells(row: Any, positions: Iterable[str] = ()) -> dict[str, str]:
    """As `row_text`, and each nested value under its path, such as `alternate[].href`.

    `positions` are further paths that name one item of a list, such as `alternate[0].href`.
    """
    if type(row) is dict and len(row) <= limits.ROW_VALUES and not positions:
        try:
            return dict(zip(row, map(str.strip, row.values()), strict=False))
        except TypeError:  # Not every value is text.
            pass
    cells = row_text(row)
    for key, value in row.items():
        if isinstance(value, dict | list):
            _add_paths(cells, str(key), value)
    for path in positions:
        if text := _text(_at(row, path)):
            cells[path] = text
    return cells


def printed_object(cell: str) -> Any:
    """The object that pandas or a database printed into a cell of a table, or else the cell."""
    if not cell.startswith(("{'", '{"', "[{")) or len(cell) > _LONGEST_PRINTED_OBJECT:
        return cell
    try:
        return ast.literal_eval(cell) if cell.lstrip("[{").startswith("'") else decode(cell)
    except (ValueError, SyntaxError, TypeError, MemoryError, RecursionError):
        return cell


def row_text(row: Any) -> dict[str, str]:
    if not isinstance(row, dict | Mapping):
        raise IntakeError("Expected an object with named fields.")
    _check_size(row)
    return {
        key: value.strip() if type(value) is str else _text(value) for key, value in row.items()
    }


def _add_paths(cells: dict[str, str], path: str, value: Any) -> None:
    if len(path) > _LONGEST_PATH or len(cells) > limits.COLUMNS:
        return
    if isinstance(value, dict):
        for key, item in value.items():
            if not isinstance(item, dict):
                cells.setdefault(f"{path}.{key}", _text(item))
            _add_paths(cells, f"{path}.{key}", item)
    elif isinstance(value, list):
        columns = defaultdict(list)
        for item in value:
            for key, inner in item.items() if isinstance(item, dict) else ():
                columns[key].append(inner)
        _add_paths(cells, f"{path}[]", columns)


def _at(value: Any, path: str) -> Any:
    for step in _PATH_STEP.findall(path):
        if isinstance(value, list) and step.isdecimal():
            value = value[int(step)] if int(step) < len(value) else None
        else:
            value = value.get(step) if isinstance(value, dict) else None
    return value


def _fit(row: dict[str, Any], expected: frozenset[str]) -> int:
    """How many expected names a row has, itself or in one object that it wraps."""
    inner = [value for value in row.values() if isinstance(value, dict)]
    return max(count_expected(each, expected) for each in (row, *inner))


def _holds_objects(document: dict[str, Any]) -> bool:
    return all(isinstance(value, dict) for value in document.values())


def _collections_in(document: dict[str, Any], depth: int) -> Iterator[list[Any]]:
    """The lists of objects in a document, and its objects that are keyed by their ids."""
    yield from _lists_in(document, depth)
    for inner in (document, *document.values()):
        if isinstance(inner, dict) and len(inner) > 1 and _holds_objects(inner):
            yield list(inner.values())


def _named(names: list[Any], row: Any) -> Any:
    return dict(zip(map(str, names), row, strict=False)) if isinstance(row, list) else row


def _transpose(columns: dict[str, dict[str, Any]]) -> list[dict[str, Any]]:
    rows: dict[str, dict[str, Any]] = {}
    for header, cells in columns.items():
        for label, cell in cells.items():
            rows.setdefault(label, {})[header] = cell
    return list(rows.values())


def _lists_in(document: dict[str, Any], depth: int) -> Iterator[list[Any]]:
    for value in document.values():
        if isinstance(value, list) and value and isinstance(value[0], dict):
            yield value
        elif isinstance(value, dict) and depth > 1:
            yield from _lists_in(value, depth - 1)


def _check_bytes(data: bytes) -> None:
    # One emoji makes Python keep every character of the document in four bytes.
    has_emoji = len(data) > limits.JSON_BYTES // 2 and b"\xf0" in data
    if has_emoji or len(data) > limits.JSON_BYTES:
        limit = f"{limits.JSON_BYTES // limits.MEGABYTE} MB, or half that with emoji"
        raise IntakeError(f"The JSON is larger than the limit of {limit}. Use JSON Lines.")


def _check_size(row: Mapping[str, Any]) -> None:
    level = [value for value in row.values() if isinstance(value, dict | list)]
    values, depth = len(row), 1
    while level and values <= limits.ROW_VALUES:
        if (depth := depth + 1) > limits.NESTING:
            raise IntakeError(_TOO_DEEP)
        values += sum(map(len, level))
        inside = (each.values() if isinstance(each, dict) else each for each in level)
        level = [value for value in chain.from_iterable(inside) if isinstance(value, dict | list)]
    if values > limits.ROW_VALUES:
        raise IntakeError(f"The row has more than the limit of {limits.ROW_VALUES:,} values.")


def _text(value: Any) -> str:
    """A list gives an item a line; an object gives its name, as in `{"source": {"name": …}}`."""
    if isinstance(value, list):
        return "\n".join(filter(None, map(_text, value)))
    if not isinstance(value, dict):
        return "" if value is None else str(value).strip()
    for key in _NAMING_KEYS:
        if key in value and (text := _text(value[key])):
            return text
    return ""
