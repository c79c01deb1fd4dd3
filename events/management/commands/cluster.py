import warnings
from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.core.management import BaseCommand

import newsfold
from events.management import options as shared
from events.management.output import check_output, tracking, write_lines
from newsfold.memory import rare_collections


class Command(BaseCommand):
    help = "Group the articles in files into events, and write a CSV. Touches no database."
    requires_system_checks = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("files", nargs="+", type=Path, metavar="FILE")
        parser.add_argument("--output", required=True, type=Path, help="A CSV file, or -.")
        shared.add_method_options(parser)
        shared.add_file_options(parser)

    def handle(self, *args: Any, files: list[Path], output: Path, **options: Any) -> None:
        check_output(output, files)
        # What the library warns of is printed below, in full.
        unwarned = warnings.catch_warnings(action="ignore", category=newsfold.IntakeWarning)
        with shared.plain_errors(), tracking() as track, unwarned, rare_collections():
            keywords = vars(shared.read_options(options)) | shared.method_options(options)
            result = newsfold.cluster(files, track=track, **keywords)
            write_lines(output, result.csv_lines())
        # A cycle is left to the garbage collector, which the end of the process forestalls.
        self._kept = self, result
        out = self.stderr if str(output) == "-" else self.stdout
        understood = (line for each in result.reading.understandings for line in each.lines())
        for line in (*understood, *result.reading.empty_field_notes(), f"{result.summary}."):
            out.write(line, style_func=str)
        shared.fail_on_refusals(result.refusals, self.stderr)
