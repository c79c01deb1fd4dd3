"""Keeps each row that reaches an imported article, so that its history can be played again."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, fields
from datetime import UTC, datetime
from typing import Any, NamedTuple

from django.db.models import Max

from events.models import Article, Original, Receipt
from events.store.bulk import FieldValues, among, insert_rows, reserve_ids
from newsfold.intake.identity import Keys, Outcome, Recognition, time_of
from newsfold.intake.incoming import Incoming

# A file that is imported every hour would otherwise add receipts without end.
MOST_REPEATS = 20

Words = tuple[str, str]  # a title and a text
_STATED = [
    field.name
    for field in fields(Incoming)
    if field.name not in ("title", "text", "published", "origin")
]
_LONG_AGO = datetime.min.replace(tzinfo=UTC)


class ArrivalOrder(NamedTuple):
    """Sorts rows as the stream received them. Article ids do that only until an import changes."""

    after: int
    received: datetime = _LONG_AGO
    time: datetime = _LONG_AGO
    file_import: int = 0
    position: int = 0


@dataclass(slots=True)
class ReceivedRow:
    """An incoming article, and how it came."""

    incoming: Incoming
    keys: Keys
    received: datetime
    position: int  # in its file, poll or post
    file_import: int | None = None
    after: int = 0
    article: int | None = None  # the stored article that it gave, once it has given one

    @property
    def arrival_order(self) -> ArrivalOrder:
        time = time_of(self.incoming, self.received)
        return ArrivalOrder(self.after, self.received, time, self.file_import or 0, self.position)


Recognised = tuple[ReceivedRow, Recognition]


def record(rows: Sequence[Recognised]) -> None:
    """Call this once new articles are stored, and before known ones are edited or sighted."""
    known = {found.article.id for _, found in rows if found.outcome is not Outcome.NEW}
    earlier = Receipt.objects.filter(article__in=among(known))
    held = list(earlier.values_list("article", "exact", "file_import")) if known else []
    tracked = {article for article, _, _ in held}
    tracked |= {found.article.id for row, found in rows if row.file_import and found.sighting}
    if not tracked:
        return
    _give_turns(rows)
    first_touched = tracked - {article for article, _, _ in held} - _opened(rows)
    Original.objects.bulk_create(originals_of(first_touched), batch_size=500)
    needed = _not_yet_held([pair for pair in rows if pair[1].article.id in tracked], held)
    insert_receipts(needed, first_versions(known & tracked))


def insert_receipts(rows: Iterable[Recognised], first: dict[int, Words]) -> None:
    """`first` holds the first version of each article that more than one row has reached."""
    insert_rows(Receipt, [_receipt(row, found, first) for row, found in rows])


def originals_of(article_ids: Iterable[int]) -> list[Original]:
    """The articles as they stand, unsaved."""
    articles = Article.objects.filter(pk__in=among(article_ids))
    return [
        Original(
            article_id=article.pk,
            title=article.title,
            text=article.text,
            url=article.url,
            edited=article.first_version is not None,
            last_sighting=article.last_sighting,
        )
        for article in articles.annotate(last_sighting=Max("sightings__pk", default=0))
    ]


def first_versions(article_ids: Iterable[int]) -> dict[int, Words]:
    articles = Article.objects.filter(pk__in=among(article_ids))
    rows = articles.values_list("pk", "title", "text", "first_version")
    return {pk: tuple(first or (title, text)) for pk, title, text, first in rows}


def incoming_from(receipt: Receipt, first: Words) -> Incoming:
    fields = {"title": first[0], "text": first[1], **receipt.stated}
    if published := fields.get("published"):
        fields["published"] = datetime.fromisoformat(published)
    return Incoming(**fields)


def last_article_id() -> int:
    """The last one given out, which may have been deleted since."""
    return next(reserve_ids(Article, 1)) - 1


def _opened(rows: Sequence[Recognised]) -> set[int]:
    return {found.article.id for _, found in rows if found.outcome is Outcome.NEW}


def _give_turns(rows: Sequence[Recognised]) -> None:
    opened = _opened(rows)
    after = min(opened) - 1 if opened else last_article_id()
    for row, found in rows:
        row.after = after = max(after, found.article.id)


def _not_yet_held(
    rows: list[Recognised], held: Sequence[tuple[int, int, int | None]]
) -> Iterator[Recognised]:
    """A form that a poll or post has brought stays for good, so its repeats need no receipt."""
    bringers: defaultdict[tuple[int, int], set[int | None]] = defaultdict(set)
    for article, exact, file_import in held:
        bringers[article, exact].add(file_import)
    for row, found in rows:
        before = bringers[found.article.id, row.keys.exact]
        if before.isdisjoint((None, row.file_import)):
            if len(before) >= MOST_REPEATS:
                row.file_import = None
            before.add(row.file_import)
            yield row, found


def _receipt(row: ReceivedRow, found: Recognition, first: dict[int, Words]) -> FieldValues:
    incoming = row.incoming
    stated: dict[str, Any] = {name: value for name in _STATED if (value := getattr(incoming, name))}
    if incoming.published:
        stated["published"] = incoming.published.isoformat()
    if words := first.get(found.article.id):
        if incoming.title != words[0]:
            stated["title"] = incoming.title
        if incoming.text != words[1]:
            stated["text"] = incoming.text
    return {
        "article": found.article.id,
        "file_import": row.file_import,
        "outcome": found.outcome.value,
        "exact": row.keys.exact,
        "stated": stated,
        "after": row.after,
        "received": row.received,
        "time": time_of(incoming, row.received),
        "position": row.position,
    }
