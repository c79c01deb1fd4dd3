"""Reads the articles in a file: a table of any kind, a text download, or a saved feed."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import islice
from pathlib import Path

from newsfold.intake import json_rows, limits
from newsfold.intake.columns import HEADER_NAMES
from newsfold.intake.contents import Contents, load
from newsfold.intake.downloads import download_format
from newsfold.intake.incoming import Incoming, IntakeError, Refusal
from newsfold.intake.rows import find_zone
from newsfold.intake.table_articles import DateOrderNeeded as DateOrderNeeded
from newsfold.intake.table_articles import ReadOptions as ReadOptions
from newsfold.intake.table_articles import ReadRow, TableArticles
from newsfold.intake.tables import Table, table_in
from newsfold.intake.understanding import Understanding

PREVIEW_ROWS = 8

_JSON_FEED = re.compile(r'"version"\s*:\s*"https?:\\?/\\?/jsonfeed\.org')


@dataclass
class Preview:
    """A file's beginning. A feed has no sheets, headers or rows, only articles."""

    sheets: list[str] = field(default_factory=list)
    sheet: str = ""
    headers: list[str] = field(default_factory=list)
    columns: dict[str, str] = field(default_factory=dict)  # field to header, guessed or chosen
    rows: list[list[str]] = field(default_factory=list)
    articles: list[Incoming | Refusal] = field(default_factory=list)
    problem: str = ""  # what other options must mend before the file can be imported
    understanding: Understanding = field(default_factory=Understanding)


@dataclass
class ArticleFile:
    articles: Iterator[Incoming | Refusal]
    understanding: Understanding  # its notes are complete once the articles have been read


def read_articles(
    path: Path | str, options: ReadOptions | None = None
) -> Iterator[Incoming | Refusal]:
    """Every row's article, or why it has none.

    `IntakeError` means that the file cannot be used. It may come after some rows, so read to the
    end before storing any.
    """
    return open_file(path, options).articles


def open_file(path: Path | str, options: ReadOptions | None = None) -> ArticleFile:
    """As `read_articles`, and also how the file was understood."""
    options = options or ReadOptions()
    contents = load(path, options.name, options.encoding)
    if not download_format(contents) and _is_feed(contents):
        return _open_feed(contents, options)
    return open_table(_article_table(contents, options), options)


def open_table(table: Table, options: ReadOptions) -> ArticleFile:
    reader = TableArticles(table, options)
    reader.check()
    return ArticleFile((article for article, _ in reader.read_all()), reader.understanding)


def open_articles(path: Path | str, options: ReadOptions, *also_expected: str) -> Table:
    """A table of articles that has further columns, such as labels, for `read_rows`."""
    return _article_table(load(path, options.name, options.encoding), options, *also_expected)


def read_rows(table: Table, options: ReadOptions) -> Iterator[ReadRow]:
    """Each article beside the row that it came from."""
    reader = TableArticles(table, options)
    reader.check()
    return reader.read(table.rows())


def understand(table: Table, options: ReadOptions) -> Understanding:
    """How `read_rows` takes a table, judged by its first rows."""
    return TableArticles(table, options).understanding


def preview(path: Path | str, options: ReadOptions | None = None) -> Preview:
    options = options or ReadOptions()
    contents = load(path, options.name, options.encoding)
    if download_format(contents) or not _is_feed(contents):
        return _table_preview(_article_table(contents, options), options)
    feed = _open_feed(contents, options)
    articles = list(islice(feed.articles, PREVIEW_ROWS))
    return Preview(articles=articles, understanding=feed.understanding)


def _table_preview(table: Table, options: ReadOptions) -> Preview:
    reader = TableArticles(table, options)
    shown = Preview(table.sheets, table.sheet, table.headers, understanding=reader.understanding)
    shown.columns = {name: headers[0] for name, headers in reader.understanding.fields.items()}
    top = reader.sample[:PREVIEW_ROWS]
    shown.rows = [[row.cells.get(header, "") for header in table.headers] for row in top]
    try:
        reader.check()
        read = reader.read(reader.sample)
        shown.articles = [article for article, _ in islice(read, PREVIEW_ROWS)]
    except IntakeError as error:
        shown.problem = str(error)
    return shown


def _is_feed(contents: Contents) -> bool:
    if contents.is_workbook or contents.suffix in (".csv", ".tsv"):
        return False
    return contents.opening.startswith("<") or _is_json_feed(contents)


def _is_json_feed(contents: Contents) -> bool:
    if not json_rows.is_json(contents) or json_rows.is_json_lines(contents):
        return False
    return bool(_JSON_FEED.search(contents.text().read(limits.FEED_BYTES)))


def _open_feed(contents: Contents, options: ReadOptions) -> ArticleFile:
    # Imported late: the XML parser takes a moment to load.
    from newsfold.intake.feeds import parse_feed

    articles = list(parse_feed(contents).articles(find_zone(options.timezone), options.language))
    return ArticleFile(iter(articles), Understanding.of_feed(contents.name, articles))


def _article_table(contents: Contents, options: ReadOptions, *also_expected: str) -> Table:
    expected = [*HEADER_NAMES, *options.columns.values(), *also_expected]
    return table_in(contents, expected, options.sheet, options.header_row)
