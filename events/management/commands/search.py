from argparse import ArgumentParser
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from django.core.management import BaseCommand, CommandError
from django.utils import timezone

from events.management.options import plain_errors
from events.management.output import check_output, progress_bars, write_lines
from events.management.streams import add_stream_option, existing_stream
from events.pages.search_form import SearchForm
from events.selectors.export import exported_matches
from events.selectors.search import unknown_publishers
from events.store import unindexed
from newsfold.export import MOST_WORKBOOK_ROWS, ExportedMatch, match_csv_lines, write_workbook


class Command(BaseCommand):
    help = "Count the articles that match a query, and write a row for each."
    requires_system_checks = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument(
            "q",
            metavar="QUERY",
            help="""Such as 'SVB OR "Silicon Valley Bank"'. With '', only the filters count.""",
        )
        add_stream_option(parser)
        parser.add_argument("--output", type=Path, help="A .csv or .xlsx file, or - for CSV.")
        parser.add_argument("--from", help="A date or time, in the stream's time zone.")
        parser.add_argument("--to", help="A date, which is included, or a time, which is not.")
        parser.add_argument("--publisher", help="A publisher's name.")
        parser.add_argument("--language", help="A code such as en.")
        parser.add_argument("--topic", help="Such as business.")
        parser.add_argument("--event", help="An event's id.")
        parser.add_argument("--story", help="A story's id.")
        parser.add_argument("--subject", help="A shared subject's id.")

    def handle(self, *args: Any, stream: str, output: Path | None, **options: Any) -> None:
        if output:
            check_output(output)
        source = existing_stream(stream)
        form = SearchForm(source, options)
        with timezone.override(source.zone):
            if not form.is_valid():
                raise CommandError(form.problems())
        query, table = form.query(), form.table()
        if output:
            _write(output, exported_matches(source, table), len(table))
        counts = (f"{name}: {count:,}" for name, count in table.totals()._asdict().items())
        (self.stderr if str(output) == "-" else self.stdout).write(", ".join(counts).capitalize())
        for name in unknown_publishers(source, query) if query else []:
            self.stderr.write(f"No publisher has “{name}” in its name.")
        if pending := source.pending.count():
            self.stderr.write(f"{pending:,} articles are not clustered yet, and were not searched.")
        if waiting := unindexed.count(source):
            self.stderr.write(f"Up to {waiting:,} articles are not indexed yet, so not found.")


def _write(output: Path, rows: Iterable[ExportedMatch], count: int) -> None:
    is_workbook = output.suffix.lower() == ".xlsx"
    if is_workbook and count > MOST_WORKBOOK_ROWS:
        raise CommandError(f"A workbook holds {MOST_WORKBOOK_ROWS:,} articles. Write a CSV.")
    with plain_errors(), progress_bars() as progress:
        rows = progress.track(rows, count, description="Writing")
        if is_workbook:
            with output.open("wb") as file:
                write_workbook(rows, file)
        else:
            write_lines(output, match_csv_lines(rows))
