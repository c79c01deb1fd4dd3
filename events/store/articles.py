"""Stores incoming articles as pending. From that commit on they cannot be lost."""

from collections.abc import Callable, Iterable, Sequence
from datetime import datetime
from typing import NamedTuple

from django.db import connection
from django.utils import timezone

from events.intake.identity import (
    Keys,
    Known,
    Outcome,
    Recognition,
    Register,
    in_time_order,
    keys_of,
    time_of,
)
from events.intake.incoming import Incoming
from events.intake.language import language_among
from events.models import Article, MuteRule, Pending, Sighting, Stream
from events.store import search_index
from events.store.bulk import chunks, insert_rows, reserve_ids
from events.store.locks import taking_in
from events.store.publishers import publisher_ids
from events.store.tasks import cluster_pending

ARTICLES_PER_COMMIT = 1000
_KEY_FIELDS = " ".join(Keys._fields)


class Stored(NamedTuple):
    outcome: Outcome
    article_id: int


def store_articles(
    stream: Stream,
    articles: Sequence[Incoming],
    on_commit: Callable[[int], None] = lambda count: None,
) -> list[Stored]:
    """Store one import, poll or post in time order, and answer for each article as given."""
    first_seen = timezone.now()
    if articles and not stream.language:
        _adopt_language(stream, articles)
    results = {}
    for chunk in chunks(in_time_order(articles, first_seen), ARTICLES_PER_COMMIT):
        keys = [keys_of(article) for article in chunk]
        with taking_in(stream.pk):
            stored = _store(stream, chunk, keys, first_seen)
            if any(result.outcome is Outcome.NEW for result in stored):
                cluster_pending.wake()
        results.update(zip(map(id, chunk), stored, strict=True))
        on_commit(len(chunk))
    return [results[id(article)] for article in articles]


def _adopt_language(stream: Stream, articles: Sequence[Incoming]) -> None:
    Stream.objects.filter(pk=stream.pk, language="").update(language=language_among(articles))
    stream.refresh_from_db(fields=["language"])


def _store(
    stream: Stream, articles: list[Incoming], keys: list[Keys], first_seen: datetime
) -> list[Stored]:
    register = _register_for(stream, keys)
    seen = [(a, register.recognise(a, k)) for a, k in zip(articles, keys, strict=True)]
    rules = list(stream.mute_rules.all())
    _insert(stream, [pair for pair in seen if pair[1].outcome is Outcome.NEW], first_seen, rules)
    for incoming, found in seen:
        if found.outcome is Outcome.CHANGED:
            _edit(stream, found.article, incoming, rules)
    sightings = [
        (found.article.id, incoming.given_id, incoming.url, *found.sighting)
        for incoming, found in seen
        if found.sighting
    ]
    insert_rows(Sighting, f"article given_id url {_KEY_FIELDS}", sightings)
    return [Stored(found.outcome, found.article.id) for _, found in seen]


def _register_for(stream: Stream, keys: list[Keys]) -> Register:
    candidates = Article.objects.filter(pk__in=_articles_sharing(keys))
    rows = candidates.values_list("stream", "title", "text", "url", "published", "pk")
    known = {row[-1]: Known(*row[1:]) for row in rows if row[0] == stream.pk}
    register = Register()
    sightings = Sighting.objects.filter(article__in=known).order_by("pk")
    for article, *sighting in sightings.values_list("article", *Keys._fields):
        register.recall(known[article], Keys(*sighting))
    return register


def _articles_sharing(keys: list[Keys]) -> set[int]:
    # The ORM would spend longer on these thousands of integers than the database does.
    selects = [
        f"SELECT article_id FROM {Sighting._meta.db_table} WHERE {name} IN ({listed})"
        for name, values in zip(Keys._fields, zip(*keys, strict=True), strict=True)
        if name != "content" and (listed := _integer_list(values))
    ]
    with connection.cursor() as cursor:
        cursor.execute(" UNION ".join(selects))
        return {article for (article,) in cursor.fetchall()}


def _integer_list(values: Iterable[int | None]) -> str:
    return ",".join(f"{value:d}" for value in values if value is not None)


def _insert(
    stream: Stream,
    new: list[tuple[Incoming, Recognition]],
    first_seen: datetime,
    rules: list[MuteRule],
) -> None:
    publishers = publisher_ids(stream, [incoming.publisher for incoming, _ in new])
    rows = []
    for pk, (a, found) in zip(reserve_ids(Article, len(new)), new, strict=True):
        found.article.id = pk
        publisher = publishers.get(a.publisher)
        muted = any(rule.matches(a.title, a.url, a.section, publisher) for rule in rules)
        times = (a.published, first_seen, time_of(a, first_seen))
        rows.append(
            (pk, a.title, a.text, stream.pk, publisher, a.url, a.section, a.language, muted, *times)
        )
    fields = "id title text stream publisher url section language muted published first_seen time"
    insert_rows(Article, fields, rows)
    insert_rows(Pending, "article stream since", [(row[0], stream.pk, first_seen) for row in rows])
    search_index.add(stream.language, [row[:3] for row in rows])


def _edit(stream: Stream, known: Known, incoming: Incoming, rules: list[MuteRule]) -> None:
    article = Article.objects.get(pk=known.id)
    article.first_version = article.first_version or [article.title, article.text]
    article.title, article.text, article.url = known.title, known.text, known.url
    article.section = article.section or incoming.section
    article.muted = any(
        rule.matches(article.title, article.url, article.section, article.publisher_id)
        for rule in rules
    )
    article.save(update_fields=["first_version", "title", "text", "url", "section", "muted"])
    search_index.replace(stream.language, [(article.pk, article.title, article.text)])
