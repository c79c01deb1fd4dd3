"""Records imports, and corrects or undoes them."""

import hashlib
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from django.db.models import Count, Min, QuerySet
from django.utils import timezone

from events.models import Import, Receipt, Stream
from events.models.imports import STANDING
from events.store import log
from events.store.articles import Stored, store_articles
from events.store.locks import deciding, taking_in
from events.store.receipts import ReceivedRow, last_article_id
from events.store.revising import Revision, revise
from events.store.streams import saved_stream
from newsfold.intake.identity import Outcome, keys_of
from newsfold.intake.incoming import Incoming, IntakeError, Refusal
from newsfold.intake.language import language_among

Status = Import.Status
_UNSTORABLE = re.compile("[\0\ud800-\udfff]")


@dataclass
class ReadFile:
    """A file that has been read to its end."""

    name: str
    digest: str
    options: dict[str, Any]  # the fields of ReadOptions that were chosen or remembered
    understanding: dict[str, Any]
    articles: list[Incoming]
    refusals: list[Refusal]

    @cached_property
    def articles_digest(self) -> str:
        """Equal for two readings that gave the same articles, whatever the file is called."""
        digest = hashlib.sha256()
        for a in self.articles:
            fields = (a.title, a.text, a.given_id, a.url, a.publisher, a.language, a.section)
            digest.update("\0".join((*fields, str(a.published), "")).encode())
        return digest.hexdigest()

    @property
    def import_fields(self) -> dict[str, Any]:
        return {
            "name": storable_json(self.name[:255]),
            "file_digest": self.digest,
            "articles_digest": self.articles_digest,
            "options": storable_json(self.options),
            "understanding": storable_json(self.understanding),
            "rows": len(self.articles),
            "refused": len(self.refusals),
        }


def storable_json(value: Any) -> Any:
    """Headers and cells are not cleaned, and PostgreSQL's JSON holds no NUL or lone surrogate."""
    if isinstance(value, dict):
        return {name: storable_json(each) for name, each in value.items()}
    if isinstance(value, list | tuple):
        return list(map(storable_json, value))
    return _UNSTORABLE.sub("\ufffd", value) if isinstance(value, str) else value


def imports_of(stream: Stream, digest: str, sheet: str) -> QuerySet[Import]:
    """A file's imports that still stand, oldest first. Each sheet of a workbook is a file."""
    same = Import.objects.filter(
        stream=stream.pk or 0, file_digest=digest, understanding__sheet=sheet
    )
    return same.filter(status__in=STANDING).order_by("pk")


def begin_imports(planned: Stream, files: Sequence[ReadFile], user_id: int | None) -> list[Import]:
    """Record files that arrive together, before any of their articles is stored."""
    had_language = Stream.objects.filter(name=planned.name).exclude(language="").exists()
    if not planned.language and (articles := [a for file in files for a in file.articles]):
        planned.language = language_among(articles)
    stream = saved_stream(planned)
    shared = {"stream": stream, "user_id": user_id, "created": timezone.now()}
    language = "" if had_language else stream.language
    return [
        Import.objects.create(**shared, **file.import_fields, language=language) for file in files
    ]


def store_imports(
    begun: Sequence[tuple[Import, ReadFile]], on_commit: Callable[[int], object]
) -> list[Stored]:
    """Store the files as one sequence in time. Repeating this finishes what was interrupted."""
    articles = [article for _, file in begun for article in file.articles]
    imports = [file_import for file_import, file in begun for _ in file.articles]
    try:
        stored = store_articles(begun[0][0].stream, articles, on_commit, imports)
    except KeyboardInterrupt:
        for file_import, _ in begun:
            Import.objects.filter(pk=file_import.pk).update(**rows_kept(file_import))
        raise
    for file_import, _ in begun:
        storing = Import.objects.filter(pk=file_import.pk, status=Status.STORING)
        storing.update(status=Status.DONE, **_counts(file_import))
        file_import.refresh_from_db()
    return stored


def rows_kept(file_import: Import) -> dict[str, int]:
    """How many articles it has added and changed so far, in all of its attempts."""
    counts = dict(file_import.receipts.values_list("outcome").annotate(Count("pk")))
    return {each.value: counts.get(each.value, 0) for each in (Outcome.NEW, Outcome.CHANGED)}


def correct_import(file_import: Import, file: ReadFile, user_id: int | None) -> Revision:
    """Put the file's articles in the place of those that the import brought."""
    with taking_in(file_import.stream_id), deciding(file_import.stream_id) as stream:
        _require(file_import, *STANDING)
        same_file = imports_of(stream, file_import.file_digest, file_import.understanding["sheet"])
        repeats = list(same_file.exclude(pk=file_import.pk).values_list("pk", flat=True))
        revision = revise(stream, [file_import.pk, *repeats], _in_its_turn(file_import, file))
        for name, value in file.import_fields.items():
            setattr(file_import, name, value)
        for name, value in _counts(file_import).items():
            setattr(file_import, name, value)
        _conclude(stream, file_import, Status.DONE, revision, user_id)
        Import.objects.filter(pk__in=repeats).update(
            status=Status.REPLACED, revised=file_import.revised, revised_by=user_id
        )
        log.append_reset(stream, "import corrected")
    return revision


def request_undo(file_import: Import, user_id: int | None) -> None:
    """Mark it for `undo_import`, which also stops any process that is still storing it."""
    with taking_in(file_import.stream_id):
        _require(file_import, *STANDING, Status.UNDOING)
        Import.objects.filter(pk=file_import.pk).update(
            status=Status.UNDOING, revised=timezone.now(), revised_by=user_id
        )


def undo_import(file_import: Import) -> None:
    """Carry out a requested undo, unless another process has."""
    with taking_in(file_import.stream_id), deciding(file_import.stream_id) as stream:
        file_import.refresh_from_db()
        if file_import.status == Status.UNDOING:
            revision = revise(stream, [file_import.pk], [])
            _conclude(stream, file_import, Status.UNDONE, revision, file_import.revised_by_id)
            log.append_reset(stream, "import undone")


def _require(file_import: Import, *allowed: str) -> None:
    file_import.refresh_from_db()
    if file_import.status == Status.REPLACED:
        raise IntakeError(f"Import {file_import.pk} was replaced when its file was corrected.")
    if file_import.status not in allowed:
        raise IntakeError(f"Import {file_import.pk} has already been undone.")


def _counts(file_import: Import) -> dict[str, int]:
    kept = rows_kept(file_import)
    return {**kept, "known": file_import.rows - sum(kept.values())}


def _in_its_turn(file_import: Import, file: ReadFile) -> list[ReceivedRow]:
    """The rows as if they had come at the time, so that what came later still has the last word."""
    together = Import.objects.filter(stream=file_import.stream_id, created=file_import.created)
    receipts = Receipt.objects.filter(file_import__in=together)
    after = receipts.aggregate(first=Min("after"))["first"]
    if after is None:
        after = last_article_id()
    # Files that came together were stored as one sequence, so from now on only time sorts them.
    receipts.exclude(file_import=file_import).update(after=after)
    return [
        ReceivedRow(article, keys_of(article), file_import.created, position, file_import.pk, after)
        for position, article in enumerate(file.articles)
    ]


def _conclude(
    stream: Stream, file_import: Import, status: str, revision: Revision, user_id: int | None
) -> None:
    file_import.status, file_import.revised = status, timezone.now()
    file_import.revised_by_id = user_id
    file_import.revision = {
        "added": revision.added,
        "mended": revision.mended,
        "removed": revision.removed,
    }
    if not stream.articles.exists():
        _forget_language(stream)
    elif revision.needs_regrouping or file_import.language:
        file_import.regroup_after = last_article_id()
    file_import.save()


def _forget_language(stream: Stream) -> None:
    """An emptied stream takes the language of its next articles, unless it was given its own."""
    if stream.imports.exclude(language="").filter(language=stream.language).exists():
        stream.language = ""
        stream.save(update_fields=["language"])
