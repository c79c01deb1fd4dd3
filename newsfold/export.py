"""The CSV that `cluster` and `export_events` write, and the CSV and workbook of a search."""

import re
from collections.abc import Iterable, Iterator
from datetime import datetime, tzinfo
from typing import IO, Any, NamedTuple

from newsfold import record_lines
from newsfold.intake.spreadsheets import spreadsheet_safe

HEADER = (
    *("id", "event", "first_story", "novelty", "source", "published", "title", "url"),
    *("language", "story"),
)

# These are Excel's limits.
MOST_WORKBOOK_ROWS = 1_048_575
CELL_UNITS = 32_767
COLUMN_WIDTHS = {"event_headline": 50, "source": 22, "title": 60, "text": 60, "url": 40}
COLUMN_WIDTHS |= {"time": 19, "published": 19}
_NOT_IN_XML = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")


class ExportedArticle(NamedTuple):
    ids: Iterable[str]  # of every form that the article came in
    event: int | None
    first_story: bool | None
    novelty: float | None
    source: str | None
    published: datetime | None
    title: str
    url: str
    language: str
    story: int | None


def csv_lines(results: Iterable[ExportedArticle], zone: tzinfo) -> Iterator[str]:
    """A row for each id given. A repeat has its original's event, and is no first story."""
    yield ",".join(HEADER) + "\r\n"
    for ids, event, first_story, novelty, source, published, title, url, language, story in results:
        when = published.astimezone(zone).isoformat() if published else ""
        about = (
            f"{_quoted(spreadsheet_safe(source or ''))},{when},{_quoted(spreadsheet_safe(title))},"
            f"{_quoted(url)},{_quoted(language)},{'' if story is None else story}\r\n"
        )
        flags = "," if novelty is None else f"{str(first_story).lower()},{novelty:.4f}"
        for given_id in dict.fromkeys(filter(None, ids)) or [""]:
            own = _quoted(spreadsheet_safe(given_id))
            yield f"{own},{'' if event is None else event},{flags},{about}"
            flags = flags if novelty is None else "false,0.0000"


def _quoted(cell: str) -> str:
    """As `csv.writer` writes it, which takes several times as long over each character."""
    if "," in cell or '"' in cell or "\n" in cell or "\r" in cell:
        return '"' + cell.replace('"', '""') + '"'
    return cell


class ExportedMatch(NamedTuple):
    id: str  # This is the one that it came with.
    article: int
    event: int
    event_headline: str
    story: int
    topic: str
    source: str
    time: datetime  # Filters and the chart go by this one.
    published: datetime | None
    language: str
    title: str
    text: str
    url: str


def match_csv_lines(matches: Iterable[ExportedMatch]) -> Iterator[str]:
    return record_lines.csv_lines(ExportedMatch._fields, matches)


def write_workbook(matches: Iterable[ExportedMatch], file: IO[bytes]) -> None:
    """Times are local ones, since a workbook has no time zones."""
    # Imported late: it takes a moment to load, and few requests need it.
    from openpyxl import Workbook
    from openpyxl.utils import get_column_letter

    workbook = Workbook(write_only=True)
    sheet = workbook.create_sheet("Articles")
    sheet.freeze_panes = "A2"
    for number, name in enumerate(ExportedMatch._fields, 1):
        sheet.column_dimensions[get_column_letter(number)].width = COLUMN_WIDTHS.get(name, 11)
    sheet.append(ExportedMatch._fields)
    for match in matches:
        sheet.append([_workbook_cell(sheet, value) for value in match])
    workbook.save(file)


def _workbook_cell(sheet: Any, value: object) -> Any:
    from openpyxl.cell import WriteOnlyCell

    if isinstance(value, datetime):
        return value.replace(tzinfo=None, microsecond=0)
    if not isinstance(value, str):
        return value
    cell = WriteOnlyCell(sheet, _fitted(_NOT_IN_XML.sub(" ", value)))
    cell.data_type = "s"  # Otherwise a text that begins with = would be a formula.
    return cell


def _fitted(text: str) -> str:
    """Excel counts a cell's length in UTF-16 units."""
    units = text.encode("utf-16-le")
    if len(units) <= 2 * CELL_UNITS:
        return text
    return units[: 2 * (CELL_UNITS - 1)].decode("utf-16-le", "ignore") + "…"
