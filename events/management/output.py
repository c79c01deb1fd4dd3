"""What commands write: output files and progress bars."""

import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, nullcontext
from pathlib import Path
from typing import TYPE_CHECKING

from django.core.management import CommandError

from newsfold.reading import Tracker, untracked

if TYPE_CHECKING:
    from rich.progress import Progress


def check_output(output: Path, inputs: Iterable[Path] = ()) -> None:
    """Fail before the work, not after it."""
    if output.exists() and any(path.exists() and output.samefile(path) for path in inputs):
        raise CommandError(f"{output} is an input file. Choose another --output.")
    if output.is_dir() or not output.parent.is_dir():
        raise CommandError(f"Cannot write {output}: name a file in a folder that exists.")


def write_lines(output: Path, lines: Iterable[str]) -> None:
    """Write UTF-8 to the file, or to standard output for `-`."""
    with nullcontext(sys.stdout.buffer) if str(output) == "-" else output.open("wb") as file:
        file.writelines(map(str.encode, lines))


@contextmanager
def tracking() -> Iterator[Tracker]:
    """Shows long loops as `progress_bars`, which are not even loaded unless there is a terminal."""
    if not sys.stderr.isatty():
        yield untracked
        return
    with progress_bars() as progress:
        yield progress.track


def progress_bars() -> "Progress":
    """They go to a terminal only, never into a pipe."""
    # Imported late: it takes a moment to load.
    from rich.console import Console
    from rich.progress import BarColumn, MofNCompleteColumn, Progress, TimeRemainingColumn

    console = Console(stderr=True)
    return Progress(
        "{task.description}",
        BarColumn(),
        MofNCompleteColumn(),
        TimeRemainingColumn(),
        console=console,
        transient=True,
        disable=not console.is_terminal,
    )
