"""Every stated limit on what comes in. Each stands well above real use."""

from newsfold.intake.incoming import IntakeError

MEGABYTE = 1024 * 1024

FILE_BYTES = 250 * MEGABYTE
UNPACKED_BYTES = 250 * MEGABYTE  # of a gzipped file
LINES = 2_000_000  # empty ones included
CELLS = 20_000_000  # empty ones included
ROWS = 1_000_000
COLUMNS = 1_000
NESTING = 32  # levels of JSON in one row
ROW_VALUES = 100_000  # of JSON in one row
UNREADABLE_DATES = 20  # different ones in a file or feed, written in words

# One JSON document is held in memory whole.
JSON_BYTES = 100 * MEGABYTE
JSON_VALUES = 2_000_000

WORKBOOK_BYTES = 100 * MEGABYTE  # unpacked
WORKBOOK_CELLS = 1_000_000
WORKBOOK_SHEETS = 200
WORKBOOK_ROW_ELEMENTS = 50_000  # of XML; a spreadsheet has 16,384 columns
WORKBOOK_OTHER_ELEMENTS = 150_000  # of XML outside the cells: styles, links and the like

FEED_BYTES = 15 * MEGABYTE
FEED_ENTRIES = 2_000
FEED_MARKUP = 1_000_000  # tags, values and entities in one feed or OPML file
XML_TAGS = 300_000  # not counting the HTML in titles and texts
XML_ATTRIBUTES = 200  # of one tag
XML_NESTING = 1_000
XML_ENTITY_TEXT = 1_000_000  # characters that a document's own entities add

# In characters.
LINE = 4_000_000  # one row of CSV or JSON Lines, or one document of a text download
TEXT = 500_000
TITLE = 2_000
GIVEN_ID = 500
URL = 2_048
PUBLISHER = 200
SECTION = 100
DATE = 100


def check_length(what: str, value: str, limit: int) -> str:
    if len(value) > limit:
        raise too_long(what, value, limit)
    return value


def too_long(what: str, value: str, limit: int) -> IntakeError:
    return IntakeError(f"The {what} has {len(value):,} characters; the limit is {limit:,}.")


def check_size(what: str, size: int, limit: int) -> None:
    if size > limit:
        raise IntakeError(f"{what} is larger than the limit of {limit / MEGABYTE:g} MB.")


def check_count(name: str, what: str, count: int, limit: int, fix: str = "Split it.") -> None:
    if count > limit:
        raise IntakeError(f"{name} has more than the limit of {limit:,} {what}. {fix}")


def check_rows(name: str, count: int) -> None:
    check_count(name, "rows", count, ROWS)
