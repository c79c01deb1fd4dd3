from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.core.management import BaseCommand, CommandError
from django.db import connection

from events.management.options import plain_errors
from events.management.streams import require_database


class Command(BaseCommand):
    help = "Copy the SQLite database to a new file. Newsfold may keep running."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=Path, metavar="FILE")

    def handle(self, *args: Any, file: Path, **options: Any) -> None:
        if connection.vendor != "sqlite":
            raise CommandError("Back PostgreSQL up with pg_dump.")
        require_database()
        with plain_errors():
            file.touch(mode=0o600, exist_ok=False)
        with connection.cursor() as cursor:
            cursor.execute("VACUUM INTO %s", [str(file)])
        self.stdout.write(f"Backed up to {file}.")
