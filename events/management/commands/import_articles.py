from argparse import ArgumentParser
from collections import Counter
from functools import partial
from pathlib import Path
from typing import Any

from django.core.management import BaseCommand, CommandError
from rich.progress import Progress

from events.management import options as shared
from events.management.imports import (
    INTERRUPTED,
    NO_WORKER,
    as_flags,
    await_events,
    await_index_and_descriptions,
    await_regrouping,
    existing_import,
    revision_text,
)
from events.management.output import progress_bars
from events.management.streams import add_stream_option, require_database
from events.models import Import, Stream
from events.pipeline.importing import Importer, Options, read_file, with_remembered
from events.pipeline.reclustering import use_encoder
from events.selectors.languages import languages_wanting_an_encoder
from events.store.imports import ReadFile, rows_kept
from events.store.streams import planned_stream
from newsfold.clustering.options import ENCODER
from newsfold.intake.understanding import Understanding
from newsfold.memory import ALMOST_NEVER, rare_collections


class Command(BaseCommand):
    help = (
        "Store the articles in files, and return once they are clustered. "
        "Importing a file again with other options corrects its earlier import."
    )
    requires_system_checks = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("files", nargs="+", type=Path, metavar="FILE")
        add_stream_option(parser)
        parser.add_argument(
            "--corrects",
            type=int,
            metavar="IMPORT",
            help="Put a mended file in the place of this import, in that import's stream.",
        )
        parser.add_argument(
            "--encoder",
            metavar="NAME_OR_FOLDER",
            help=f"{ENCODER.help} The stream keeps it, and is re-clustered if it had another.",
        )
        shared.add_file_options(parser)

    def handle(self, *args: Any, files: list[Path], corrects: int | None, **options: Any) -> None:
        require_database()
        if corrects is not None and len(files) > 1:
            raise CommandError("An import is one file. Give one with --corrects.")
        mistaken = None if corrects is None else existing_import(corrects)
        name = mistaken.stream.name if mistaken else options["stream"]
        with shared.plain_errors():
            importer = Importer(planned_stream(name, options["language"], options["timezone"]))
            try:
                with progress_bars() as progress, rare_collections(ALMOST_NEVER):
                    read = [self._read(importer.stream, path, options, progress) for path in files]
                    refusals = [refusal for file in read for refusal in file.refusals]
                    if options["encoder"]:
                        progress.add_task("Setting the encoder", total=None)
                        use_encoder(importer.stream, options["encoder"])
                    _store(importer, read, mistaken, progress)
                    del read
                    problem = _cluster(importer, progress)
            except KeyboardInterrupt:
                raise CommandError(_what_was_kept(importer), returncode=INTERRUPTED) from None
        self._report(importer)
        if importer.stream.pk and (names := languages_wanting_an_encoder(importer.stream)):
            self.stdout.write(
                f"The stream is in several languages ({', '.join(names)}). "
                "With --encoder default, more of their articles would be joined."
            )
        if problem and refusals:
            self.stderr.write(problem)
        shared.fail_on_refusals(refusals, self.stderr)
        if problem:
            raise CommandError(problem)

    def _read(self, stream: Stream, path: Path, flags: Options, progress: Progress) -> ReadFile:
        given = vars(shared.read_options(flags, timezone=""))
        options, earlier = with_remembered(stream, path, given)
        if earlier:
            self.stdout.write(f"{path.name} is read like import {earlier.pk}: {as_flags(options)}")
        track = partial(progress.track, description=f"Reading {path.name}")
        file = read_file(stream, path, options, track=track)
        self.stdout.write("\n".join(Understanding(**file.understanding).lines()))
        return file

    def _report(self, importer: Importer) -> None:
        counts: Counter[str] = Counter()
        for result in importer.results:
            counts.update(result.counts)
            made = result.file_import
            self.stdout.write(
                f"Corrected import {made.pk} ({made}): {revision_text(made)}."
                if result.corrected
                else f"{made} is import {made.pk}; the command undo_import {made.pk} takes it back."
            )
        self.stdout.write(
            f"{counts['new']:,} new, {counts['changed']:,} changed, "
            f"{counts['known']:,} already known, {counts['refused']:,} refused."
        )


def _store(
    importer: Importer, files: list[ReadFile], mistaken: Import | None, progress: Progress
) -> None:
    storing = progress.add_task("Storing", total=sum(len(file.articles) for file in files))
    if mistaken:
        importer.correct(mistaken, files[0])
    else:
        importer.take(files, partial(progress.advance, storing))


def _cluster(importer: Importer, progress: Progress) -> str:
    """Returns what went wrong, if anything did."""
    stream, ids = importer.stream, importer.article_ids
    placed = await_events(stream, max(ids, default=0), progress)
    if not (placed and await_regrouping(stream, progress)):
        return NO_WORKER
    await_index_and_descriptions(stream, progress)
    if aside := ids.intersection(stream.pending.values_list("pk", flat=True)):
        return f"{len(aside):,} articles kept failing and were set aside; see them in the admin."
    return ""


def _what_was_kept(importer: Importer) -> str:
    lines = [
        f"Import {result.file_import.pk} ({result.file_import}) is stored whole."
        for result in importer.results
    ]
    for unfinished in importer.begun:
        kept = rows_kept(unfinished)
        lines.append(
            f"Import {unfinished.pk} ({unfinished}) kept {kept['new']:,} new and "
            f"{kept['changed']:,} changed articles of its {unfinished.rows:,} rows."
        )
    advice = "Run the same command again to finish, or undo_import to take an import back."
    return (
        "\n".join(["Interrupted.", *lines, advice]) if lines else "Interrupted; nothing was kept."
    )
