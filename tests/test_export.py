import csv
from datetime import UTC, datetime
from io import StringIO

from hypothesis import given, settings
from hypothesis import strategies as st

from newsfold.export import HEADER, ExportedArticle, csv_lines
from newsfold.intake.spreadsheets import spreadsheet_safe

cells = st.text("a ,\"'=\r\n\tž", max_size=6)
numbers = st.none() | st.integers(0, 9)


@settings(derandomize=True)
@given(cells, cells, cells, cells, numbers, numbers)
def test_rows_are_what_pythons_csv_writer_makes(given_id, source, title, url, event, story):
    published = datetime(2026, 8, 18, tzinfo=UTC)
    article = ExportedArticle(
        [given_id], event, True, 0.5, source, published, title, url, "", story
    )
    given_id, source, title = map(spreadsheet_safe, (given_id, source, title))
    row = [given_id, event, "true", "0.5000", source, published.isoformat(), title, url, "", story]
    csv.writer(expected := StringIO()).writerows([HEADER, row])
    assert "".join(csv_lines([article], UTC)) == expected.getvalue()
