"""Finding the stream that a command names."""

from argparse import ArgumentParser

from django.core.management import CommandError
from django.db import OperationalError, connection
from django.db.migrations.executor import MigrationExecutor

from events.models import Stream
from events.models.streams import DEFAULT_STREAM


def add_stream_option(parser: ArgumentParser) -> None:
    parser.add_argument("--stream", default=DEFAULT_STREAM, help="Default: %(default)s.")


def require_database() -> None:
    try:
        executor = MigrationExecutor(connection)
    except OperationalError as error:
        raise CommandError(f"The database does not answer: {error}") from error
    if executor.migration_plan(executor.loader.graph.leaf_nodes()):
        raise CommandError("The database is not up to date. Run the command migrate first.")


def existing_stream(name: str) -> Stream:
    require_database()
    if stream := Stream.objects.filter(name=name).first():
        return stream
    names = ", ".join(Stream.objects.values_list("name", flat=True)) or "none yet"
    raise CommandError(f"There is no stream {name!r}. Streams: {names}.")
