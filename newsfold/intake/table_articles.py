"""Turns a table's rows into articles, and keeps account of what it made of them."""

from collections import Counter
from collections.abc import Container, Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from datetime import UTC, tzinfo
from functools import cached_property
from itertools import chain, islice

from newsfold.intake import limits
from newsfold.intake.columns import (
    ColumnPlan,
    is_known_header,
    pick_columns,
    plan_columns,
)
from newsfold.intake.dates import (
    DATE_ORDERS,
    AmbiguousDate,
    DatesInWords,
    order_shown_by,
    times_are_dotted,
)
from newsfold.intake.incoming import Incoming, IntakeError, Refusal
from newsfold.intake.notices import find_notices, without_notices
from newsfold.intake.rows import build_articles, find_zone, stated_date
from newsfold.intake.tables import Table, TableRow
from newsfold.intake.understanding import Understanding, missing_field_warning

ReadRow = tuple[Incoming | Refusal, TableRow]

_ROWS_SAMPLED = 100
# Notices are found among this much at a time, so that a long file is read only once.
_BATCH_ROWS, _BATCH_CHARACTERS = 5_000, 20_000_000
_WITHDRAWN = ("[Removed]", "[removed]", "[deleted]")  # the title of a row that a service emptied


class DateOrderNeeded(IntakeError):
    """Nothing in the file settles the order of a date. The upload page asks in its own way."""

    def __init__(self, cause: str) -> None:
        super().__init__(f"{cause} Choose the date order: --date-order dmy or --date-order mdy.")
        self.cause = cause


@dataclass(frozen=True)
class ReadOptions:
    timezone: tzinfo | str = UTC  # of dates that state none
    language: str = ""  # of month names, where an article declares none
    columns: Mapping[str, str] = field(default_factory=dict)  # field to header; "" for none
    sheet: str = ""
    date_order: str = ""  # one of DATE_ORDERS, or empty to settle it from the file
    name: str = ""  # the file's name in messages, where its path has another
    encoding: str = ""  # empty to detect it
    header_row: int = 0  # counted from 1, as a spreadsheet does; 0 to find it


class TableArticles:
    def __init__(self, table: Table, options: ReadOptions) -> None:
        self.table, self.options = table, options
        self.headers = dict.fromkeys(table.headers)
        self.plan: ColumnPlan = plan_columns(self.headers, options.columns)
        self.notices: set[str] = set()
        self.counts: Counter[str] = Counter()
        self._date_words = DatesInWords()
        self._rows_left = table.rows()  # after the sample

    def check(self) -> None:
        """Raise `IntakeError` for what other options must mend."""
        table, options = self.table, self.options
        find_zone(options.timezone)
        if options.date_order and options.date_order not in DATE_ORDERS:
            raise IntakeError(f"The date order must be one of: {', '.join(DATE_ORDERS)}.")
        if not table.headers and table.header_row:
            raise IntakeError(f"{table.name} has nothing in row {table.header_row:,}.")
        if not table.headers:
            problem = next((row.problem for row in table.rows()), "")
            raise IntakeError(f"{table.name} has no rows that can be read. {problem}".strip())
        present = f"Its columns are: {', '.join(header[:40] for header in table.headers[:60])}."
        if table.header_row:
            present += f" They were taken from row {table.header_row} (see --header-row)."
        for header in filter(None, options.columns.values()):
            if not table.find(header):
                raise IntakeError(f"{table.name} has no column “{header}”. {present}")
        if not {"title", "text"} & self.plan.fields.keys():
            fix = "Say which is which (in a command, with --column title=HEADER)."
            raise IntakeError(f"{table.name} has no title or text column. {present} {fix}")

    @cached_property
    def understanding(self) -> Understanding:
        """As the first rows show it, until `read` has come to the end."""
        table = self.table
        found = Understanding(table.name, table.format, self.plan.export.name, table.encoding)
        found.sheet, found.header_row, found.columns = table.sheet, table.header_row, table.headers
        found.fields = self._columns_in_use()
        found.joined = ["text"] if self.plan.joins_text else []
        given = {
            name
            for rows in self._under_one_plan(self.sample)
            for name, values in pick_columns([row.cells for row in rows], self.plan).items()
            if any(values)
        }
        found.warnings = self._warnings(given | ({"source"} if "url" in given else set()))
        if any("\ufffd" in cell for row in self.sample for cell in row.cells.values()):
            found.warnings += self._decoding_warnings()
        return found

    def read(self, rows: Iterable[TableRow]) -> Iterator[ReadRow]:
        for batch in _batches(self._kept(rows)):
            articles = self._articles(batch)
            usable = [each for each in articles if isinstance(each, Incoming)]
            self.notices |= find_notices((each.title, each.text) for each in usable)
            if self.notices:
                for article, row in zip(articles, batch, strict=True):
                    self._drop_notices(article, row)
            self._count(usable)
            yield from zip(articles, batch, strict=True)

    def read_all(self) -> Iterator[ReadRow]:
        yield from self.read(chain(self.sample, self._rows_left))
        self._conclude()

    @cached_property
    def sample(self) -> list[TableRow]:
        return next(_batches(islice(self._rows_left, _ROWS_SAMPLED)), [])

    def _kept(self, rows: Iterable[TableRow]) -> Iterator[TableRow]:
        for row in rows:
            titles = self.plan.fields.get("title")
            if titles and row.cells.get(titles[0]) in _WITHDRAWN:
                self.counts["withdrawn"] += 1
            else:
                yield row

    def _articles(
        self, batch: list[TableRow], notices: Container[str] = ()
    ) -> list[Incoming | Refusal]:
        articles: list[Incoming | Refusal] = []
        for rows in self._under_one_plan(batch):
            origins = list(map(self.table.origin, rows))
            built = build_articles(
                pick_columns([row.cells for row in rows], self.plan, notices),
                origins,
                find_zone(self.plan.export.timezone or self.options.timezone),
                language=self.options.language,
                date_order=self._date_order,
                dotted_times=lambda: self._has_dotted_times,
                date_words=self._date_words,
            )
            articles += [
                each if isinstance(each, Incoming) else _refusal(origin, row, each)
                for each, origin, row in zip(built, origins, rows, strict=True)
            ]
        return articles

    def _under_one_plan(self, rows: list[TableRow]) -> Iterator[list[TableRow]]:
        """The rows in runs, with `plan` brought up to date before each.

        Rows of JSON need not be alike, so a late one may bring a field's first column.
        """
        start = 0
        if self._new_headers(set().union(*[row.cells for row in rows])):
            for at, row in enumerate(rows):
                if self._new_headers(row.cells):
                    yield rows[start:at]
                    start = at
                    self.headers |= dict.fromkeys(self._new_headers(row.cells))
                    self.plan = plan_columns(self.headers, self.options.columns)
        yield rows[start:]

    def _new_headers(self, headers: Iterable[str]) -> list[str]:
        if len(self.headers) >= 2 * limits.COLUMNS:
            return []
        return [each for each in headers if each not in self.headers and is_known_header(each)]

    def _values(self, rows: Iterable[TableRow], *names: str) -> Iterator[tuple[str, ...]]:
        """Only these fields of each row."""
        for batch in _batches(rows):
            for run in self._under_one_plan(batch):
                fields = {name: own for name, own in self.plan.fields.items() if name in names}
                plan = replace(self.plan, fields=fields)
                columns = pick_columns([row.cells for row in run], plan)
                yield from zip(*(columns.get(n, [""] * len(run)) for n in names), strict=True)

    def _drop_notices(self, article: Incoming | Refusal, row: TableRow) -> None:
        if isinstance(article, Refusal) or not article.title:
            return
        if (text := without_notices(article.text, self.notices)) == article.text:
            return
        self.counts["notices"] += 1
        # Where the notice was all of it, another column may have the text.
        if not text and len(self.plan.fields.get("text", ())) > 1:
            [other] = self._articles([row], self.notices)
            text = without_notices(other.text, self.notices) if isinstance(other, Incoming) else ""
        article.text = text

    def _date_order(self) -> str:
        return self.options.date_order or self.plan.export.date_order or self._order_in_file

    @cached_property
    def _order_in_file(self) -> str:
        dates = self._values(self.table.rows(), "published", "time")
        return order_shown_by(stated_date(day, time) for day, time in dates)

    @cached_property
    def _has_dotted_times(self) -> bool:
        return times_are_dotted(time for (time,) in self._values(self.table.rows(), "time"))

    def _count(self, articles: list[Incoming]) -> None:
        self.counts.update(
            articles=len(articles),
            title=len([each for each in articles if each.title]),
            text=len([each for each in articles if each.text]),
            source=len([each for each in articles if each.publisher]),
            published=len([each for each in articles if each.published]),
            undecoded=len([a for a in articles if "\ufffd" in a.title or "\ufffd" in a.text]),
        )

    def _conclude(self) -> None:
        found, counts = self.understanding, self.counts
        found.fields = self._columns_in_use()
        if counts["articles"]:
            found.warnings = self._warnings({name for name in counts if counts[name]})
            found.warnings += self._decoding_warnings() if counts["undecoded"] else []
        found.notes = list(self._notes())

    def _columns_in_use(self) -> dict[str, list[str]]:
        """The plan, but a text column that never served, such as a cut one, stands last."""
        fields = dict(self.plan.fields)
        picked = zip(self.sample, self._values(self.sample, "text"), strict=True)
        texts = [(row.cells, text) for row, (text,) in picked]
        if "text" in fields and not self.plan.joins_text:
            served = {
                h: sum(cells.get(h) == text != "" for cells, text in texts) for h in fields["text"]
            }
            fields["text"] = sorted(served, key=lambda header: served[header] == 0)
        return fields

    def _warnings(self, given: set[str]) -> list[str]:
        used = {header for headers in self.plan.fields.values() for header in headers}
        unused = {
            header: [cell for row in self.sample if (cell := row.cells.get(header))]
            for header in self.table.headers
            if header not in used
        }
        return [
            missing_field_warning(name, self.plan.fields.get(name, []), unused)
            for name in ("title", "text", "published", "source")
            if name not in given and self.options.columns.get(name) != ""
        ]

    def _decoding_warnings(self) -> list[str]:
        if not self.table.encoding:
            return []
        return [
            f"Some characters are damaged, or not {self.table.encoding}. If the text looks wrong, "
            "name its encoding (in a command, with --encoding utf-8 or the like)."
        ]

    def _notes(self) -> Iterator[str]:
        counts, total = self.counts, self.counts["articles"]
        for name, word in (("published", "date"), ("text", "text"), ("source", "publisher")):
            if 0 < counts[name] < total:
                yield f"No {word} in {total - counts[name]:,} of {total:,} articles."
        if counts["withdrawn"]:
            yield f"Rows left out because their service had removed them: {counts['withdrawn']:,}."
        if counts["notices"]:
            example = max(sorted(self.notices), key=len)[:60]
            yield f"Texts that lost a repeated notice, such as “{example}”: {counts['notices']:,}."


def _refusal(origin: str, row: TableRow, error: IntakeError) -> Refusal:
    if isinstance(error, AmbiguousDate):
        raise DateOrderNeeded(f"{origin}: {error}")
    return Refusal(origin, row.problem or str(error))


def _batches(rows: Iterable[TableRow]) -> Iterator[list[TableRow]]:
    batch: list[TableRow] = []
    characters = 0
    for row in rows:
        batch.append(row)
        characters += sum(map(len, row.cells.values()))
        if len(batch) == _BATCH_ROWS or characters > _BATCH_CHARACTERS:
            yield batch
            batch, characters = [], 0
    if batch:
        yield batch
