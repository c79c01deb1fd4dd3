"""Stores incoming articles as pending. From that commit on they cannot be lost."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any, NamedTuple

from django.db.models import Max
from django.dispatch import Signal
from django.utils import timezone

from events.models import Article, Import, MuteRule, Pending, Sighting, Stream
from events.models.imports import STANDING
from events.store import receipts, search_index, unindexed
from events.store.bulk import FieldValues, among, chunks, insert_rows, reserve_ids, update_rows
from events.store.descriptions import mark_articles
from events.store.languages import new_languages
from events.store.locks import taking_in
from events.store.publishers import publisher_ids
from events.store.receipts import ReceivedRow, Recognised
from newsfold.intake.identity import (
    Keys,
    Known,
    Outcome,
    Register,
    SoughtKeys,
    keys_of,
    sought_keys,
    time_of,
)
from newsfold.intake.incoming import Incoming, IntakeError
from newsfold.intake.language import language_among
from newsfold.intake.repeats import possible_repeats

ARTICLES_PER_COMMIT = 1000
# An import of more articles is indexed after it is placed, so that its events come sooner.
MOST_INDEXED_AT_ONCE = 5000
_NO_KEYS = SoughtKeys([], [], [], [], [], [])

# Sent inside the transaction that stores new articles, so that the pipeline can wake its job.
articles_stored = Signal()


class Stored(NamedTuple):
    outcome: Outcome
    article_id: int


class _FirstLoad:
    """While a stream holds nothing but these articles, few of them need to be looked for in it."""

    def __init__(self, stream: Stream, articles: Sequence[Incoming]) -> None:
        self._stream = stream
        self._last_sighting = 0
        self._doubtful: set[int] | None = None
        if len(articles) > ARTICLES_PER_COMMIT:
            with taking_in(stream.pk):
                is_empty = not stream.articles.exists()
                self._note_sightings()
            self._doubtful = possible_repeats(articles) if is_empty else None

    def sought(self, row: ReceivedRow) -> SoughtKeys:
        is_surely_new = self._doubtful is not None and row.position not in self._doubtful
        return _NO_KEYS if is_surely_new else sought_keys(row.incoming, row.keys)

    def store(
        self, rows: list[ReceivedRow], sought: list[SoughtKeys], index_later: bool
    ) -> list[Stored]:
        """The caller holds the intake lock."""
        if self._doubtful is not None and self._has_company():
            self._doubtful = None
            sought = list(map(self.sought, rows))
        stored = _store(self._stream, rows, sought, index_later)
        if self._doubtful is not None:
            self._note_sightings()
        return stored

    def _has_company(self) -> bool:
        # Not a join: before it has statistics, PostgreSQL would read the whole stream each time.
        since = Sighting.objects.filter(pk__gt=self._last_sighting)
        sighted = Article.objects.filter(pk__in=among(since.values_list("article", flat=True)))
        return self._stream.pk in sighted.values_list("stream", flat=True)

    def _note_sightings(self) -> None:
        self._last_sighting = Sighting.objects.aggregate(last=Max("pk", default=0))["last"]


def store_articles(
    stream: Stream,
    articles: Sequence[Incoming],
    on_commit: Callable[[int], object] = lambda count: None,
    imports: Sequence[Import] = (),
) -> list[Stored]:
    """Store files, a poll or a post in time order, and answer for each article as given.

    For files, `imports` names the import of each article. They were all created at one moment.
    """
    received = imports[0].created if imports else timezone.now()
    if articles and not stream.language:
        _adopt_language(stream, articles)
    in_order = sorted(range(len(articles)), key=lambda at: time_of(articles[at], received))
    results: dict[int, Stored] = {}
    load = _FirstLoad(stream, articles)
    index_later = len(imports) > MOST_INDEXED_AT_ONCE
    for chunk in chunks(in_order, ARTICLES_PER_COMMIT):
        rows = [
            ReceivedRow(
                articles[at],
                keys_of(articles[at]),
                received,
                at,
                imports[at].pk if imports else None,
            )
            for at in chunk
        ]
        sought = list(map(load.sought, rows))
        with taking_in(stream.pk):
            import_ids = {row.file_import for row in rows if row.file_import}
            _require_standing(import_ids)
            Import.objects.filter(pk__in=import_ids).update(last_stored=timezone.now())
            stored = load.store(rows, sought, index_later)
            if any(result.outcome is Outcome.NEW for result in stored):
                articles_stored.send(Stream)
        results.update(zip(chunk, stored, strict=True))
        on_commit(len(chunk))
    return [results[at] for at in range(len(articles))]


def articles_sharing(stream: Stream, rows: Sequence[ReceivedRow]) -> set[int]:
    """The stored articles that one of these rows might be."""
    return _sharing(stream, rows, [sought_keys(row.incoming, row.keys) for row in rows])


def article_values(stream: Stream, rows: Sequence[ReceivedRow]) -> list[dict[str, Any]]:
    """The fields of the article that each row opens, but for its id, language and muting."""
    publishers = publisher_ids(stream, [row.incoming for row in rows])
    return [
        {
            "stream": stream.pk,
            "publisher": publisher,
            "source": row.incoming.publisher,
            "title": row.incoming.title,
            "text": row.incoming.text,
            "url": row.incoming.url,
            "section": row.incoming.section,
            "declared_language": row.incoming.language,
            "published": row.incoming.published,
            "first_seen": row.received,
            "time": time_of(row.incoming, row.received),
        }
        for row, publisher in zip(rows, publishers, strict=True)
    ]


def is_muted(article: FieldValues, rules: Sequence[MuteRule]) -> bool:
    if not rules:
        return False
    compared = (article["title"], article["url"], article["section"], article["publisher"])
    return any(rule.matches(*compared) for rule in rules)


def insert_articles(
    stream: Stream, articles: Sequence[FieldValues], index_later: bool = False
) -> list[int]:
    """Store them as pending, and return their ids."""
    rules, now = list(stream.mute_rules.all()), timezone.now()
    languages = new_languages(stream, articles)
    ids = list(reserve_ids(Article, len(articles)))
    rows = [
        {**article, "id": pk, "language": language, "muted": is_muted(article, rules)}
        for pk, article, language in zip(ids, articles, languages, strict=True)
    ]
    insert_rows(Article, rows)
    insert_rows(Pending, [{"article": pk, "stream": stream.pk, "since": now} for pk in ids])
    if index_later:
        unindexed.put_off(stream, ids)
    else:
        search_index.add(rows)
    return ids


def insert_sightings(rows: Iterable[Recognised]) -> None:
    sightings = [
        {
            "article": found.article.id,
            "given_id": row.incoming.given_id,
            "url": row.incoming.url,
            **found.sighting._asdict(),
        }
        for row, found in rows
        if found.sighting
    ]
    insert_rows(Sighting, sightings)


def _adopt_language(stream: Stream, articles: Sequence[Incoming]) -> None:
    Stream.objects.filter(pk=stream.pk, language="").update(language=language_among(articles))
    stream.refresh_from_db(fields=["language"])


def _require_standing(import_ids: set[int]) -> None:
    # Otherwise the rest of its articles would arrive after the undo, and stay.
    if gone := Import.objects.filter(pk__in=import_ids).exclude(status__in=STANDING).first():
        raise IntakeError(f"The import of {gone} was undone while it was being stored.")


def _store(
    stream: Stream, rows: list[ReceivedRow], sought: list[SoughtKeys], index_later: bool
) -> list[Stored]:
    register = _register_for(_sharing(stream, rows, sought))
    seen = [
        (row, register.recognise(row.incoming, row.keys, keys))
        for row, keys in zip(rows, sought, strict=True)
    ]
    new = [(row, found) for row, found in seen if found.outcome is Outcome.NEW]
    ids = insert_articles(stream, article_values(stream, [row for row, _ in new]), index_later)
    for pk, (_, found) in zip(ids, new, strict=True):
        found.article.id = pk
    receipts.record(seen)
    _edit(stream, [found.article for _, found in seen if found.outcome is Outcome.CHANGED])
    insert_sightings(seen)
    return [Stored(found.outcome, found.article.id) for _, found in seen]


def _sharing(stream: Stream, rows: Sequence[ReceivedRow], sought: list[SoughtKeys]) -> set[int]:
    columns = {
        "exact": [
            row.keys.exact for row, keys in zip(rows, sought, strict=True) if keys is not _NO_KEYS
        ],
        "by_address": [key for keys in sought for key in keys.by_address],
        "by_id": [key for keys in sought for key in keys.by_id + keys.by_id_alone],
        "by_title": [key for keys in sought for key in keys.by_title + keys.by_title_alone],
        "by_number": [key for keys in sought for key in keys.by_number],
    }
    first, *others = (
        Sighting.objects.filter(**{f"{name}__in": among(values)}).values_list("article", flat=True)
        for name, values in columns.items()
    )
    if not (sighted := among(first.union(*others))):
        return set()
    candidates = Article.objects.filter(pk__in=sighted)
    return {pk for pk, own in candidates.values_list("pk", "stream") if own == stream.pk}


def _register_for(article_ids: set[int]) -> Register:
    register = Register()
    if not article_ids:
        return register
    candidates = Article.objects.filter(pk__in=among(article_ids))
    rows = candidates.values_list("title", "text", "url", "published", "pk")
    known = {row[-1]: Known(*row) for row in rows}
    sightings = Sighting.objects.filter(article__in=among(known)).order_by("pk")
    for article, *sighting in sightings.values_list("article", *Keys._fields):
        register.recall(known[article], Keys(*sighting))
    return register


def _edit(stream: Stream, edited: list[Known]) -> None:
    if not (latest := {known.id: known for known in edited}):
        return
    rules = list(stream.mute_rules.all())
    stored = Article.objects.filter(pk__in=among(latest))
    rows = []
    for old in stored.values("pk", "title", "text", "section", "publisher", "first_version"):
        known = latest[old["pk"]]
        words = {"title": known.title, "text": known.text, "url": known.url}
        first = old["first_version"] or [old["title"], old["text"]]
        muted = is_muted({**old, **words}, rules)
        rows.append({"pk": old["pk"], **words, "first_version": first, "muted": muted})
    update_rows(Article, rows)
    mark_articles(stream.pk, latest)
    search_index.renew(latest)
