from argparse import ArgumentParser
from typing import Any

from django.core.management import BaseCommand, CommandError

from events.management.imports import (
    INTERRUPTED,
    NO_WORKER,
    await_regrouping,
    existing_import,
    revision_text,
)
from events.management.options import plain_errors
from events.management.output import progress_bars
from events.management.streams import require_database
from events.pipeline.describing import describe_all
from events.pipeline.indexing import index_all
from events.store.imports import request_undo, undo_import
from newsfold.memory import rare_collections


class Command(BaseCommand):
    help = "Remove the articles that only this import brought, and put back what it edited."
    requires_system_checks = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("number", type=int, metavar="IMPORT", help="As list_imports shows it.")

    def handle(self, *args: Any, number: int, **options: Any) -> None:
        require_database()
        mistaken = existing_import(number)
        try:
            with plain_errors(), progress_bars() as progress, rare_collections():
                request_undo(mistaken, None)
                undo_import(mistaken)
                self.stdout.write(f"Undid import {number} ({mistaken}): {revision_text(mistaken)}.")
                answered = await_regrouping(mistaken.stream, progress)
                index_all(mistaken.stream_id)
                describe_all(mistaken.stream_id)
        except KeyboardInterrupt:
            message = "Interrupted. Newsfold finishes the undo in the background when it runs."
            raise CommandError(message, returncode=INTERRUPTED) from None
        if not answered:
            raise CommandError(NO_WORKER)
