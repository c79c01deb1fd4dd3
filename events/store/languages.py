"""Settles stored articles' languages, by the rule that `cluster` applies to a file."""

from collections.abc import Sequence

from django.db.models import F

from events.models import Article, Decision, Stream
from events.store import search_index
from events.store.bulk import FieldValues, among, chunks, update_rows
from events.store.descriptions import mark_articles
from events.store.locks import deciding, let_writers_in, taking_in
from newsfold.intake.language import REMEMBERED_ARTICLES, LanguageSettler, Unsettled
from newsfold.text import search

ARTICLES_PER_COMMIT = 1000


def new_languages(stream: Stream, articles: Sequence[FieldValues]) -> list[str]:
    """For articles about to be stored, in that order. The caller holds the intake lock."""
    settler = LanguageSettler(stream.language, _latest_languages)
    return settler.settle_all(list(map(_unsettled, articles)))


def awaits_languages(stream: Stream) -> bool:
    """Whether it holds articles from before each had a language of its own."""
    return needs_settling(stream) and stream.articles.filter(language="").exists()


def needs_settling(stream: Stream) -> bool:
    return stream.index_revision != search.REVISION


def ask_for_settling(stream: Stream) -> None:
    """Articles have gone or changed their order, so their publishers' habits may read otherwise."""
    Stream.objects.filter(pk=stream.pk).update(index_revision=0)


def settle_again(stream: Stream, hint: str) -> None:
    """Go through all the articles in order, giving each its language and its search entry anew.

    Each page commits by itself: on SQLite, one long transaction would lock the whole site.
    """
    settler = LanguageSettler(hint)
    in_order = stream.articles.order_by(F("membership__number").asc(nulls_last=True), "pk")
    for ids in chunks(list(in_order.values_list("pk", flat=True)), ARTICLES_PER_COMMIT):
        changed = _changed_languages(settler, ids)
        with taking_in(stream.pk):  # or an edit could replace an entry at the same time
            update_rows(Article, changed)
            mark_articles(stream.pk, [article["pk"] for article in changed])
            search_index.renew(ids)
        let_writers_in()
    with deciding(stream.pk) as locked:
        since = locked.decisions.filter(number__gt=stream.last_decision)
        if not since.filter(kind=Decision.Kind.RESET).exists():
            locked.index_revision = search.REVISION
            locked.save(update_fields=["index_revision"])


def _changed_languages(settler: LanguageSettler, ids: list[int]) -> list[FieldValues]:
    fields = ("pk", "title", "text", "first_version", "declared_language", "publisher", "language")
    rows = {row["pk"]: row for row in Article.objects.filter(pk__in=among(ids)).values(*fields)}
    kept = [pk for pk in ids if pk in rows]
    settled = zip(kept, settler.settle_all([_unsettled(rows[pk]) for pk in kept]), strict=True)
    return [{"pk": pk, "language": code} for pk, code in settled if code != rows[pk]["language"]]


def _unsettled(article: FieldValues) -> Unsettled:
    title, text = article.get("first_version") or (article["title"], article["text"])
    return title, text, article["declared_language"], article["publisher"]


def _latest_languages(publisher: int) -> list[str]:
    latest = Article.objects.filter(publisher=publisher).order_by("-pk")[:REMEMBERED_ARTICLES]
    return list(latest.values_list("language", flat=True))[::-1]
