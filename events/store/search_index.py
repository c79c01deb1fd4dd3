"""The full-text index: GIN over a tsvector on PostgreSQL, FTS5 on SQLite.

Functions that take a user's words return an expression in the database's own query syntax, which is
empty if they hold no word. `subquery` passes one to the database, as a parameter.
"""

from collections.abc import Collection, Iterable, Sequence
from typing import NamedTuple

from django.db import connection
from django.db.models.expressions import RawSQL

from events.models import Article, SearchEntry, Stream
from events.store.bulk import FieldValues, among, delete_rows, insert_rows
from newsfold.text.language import canonical
from newsfold.text.query import AllOf, AnyOf, Condition, Not, Phrase, Words
from newsfold.text.search import IndexEntry, index_entry, query_terms, stem_mark

MOST_LISTED = 15_000
# With the overhead of each term, this many stay under a tsvector's megabyte.
ENTRY_BYTES = 500_000

_IN_FTS5 = "SELECT rowid FROM events_search WHERE events_search MATCH %s"
# The inner SELECT hides the words from PostgreSQL's planner. For a common word it would rather read
# every entry than use the index, because it does not count the cost of unpacking them.
_IN_GIN = "SELECT article_id FROM events_searchentry WHERE lexemes @@ (SELECT %s::tsquery)"


class Stemming(NamedTuple):
    language: str
    mark: str
    title_mark: str


def add(articles: Iterable[FieldValues]) -> None:
    """Index articles, given as their `id`, `title`, `text` and `language`."""
    entries = ((a["id"], _entry(a["title"], a["text"], a["language"])) for a in articles)
    rows = [
        {"article": pk, "title": title, "text": text, "terms": terms}
        for pk, (title, text, terms) in entries
    ]
    insert_rows(SearchEntry, rows)


def renew(article_ids: Collection[int]) -> None:
    """Index stored articles again, as they are now. The caller holds the intake lock."""
    delete_rows(SearchEntry.objects.filter(pk__in=among(article_ids)))
    articles = Article.objects.filter(pk__in=among(article_ids))
    add(articles.values("id", "title", "text", "language"))


def _entry(title: str, text: str, language: str) -> IndexEntry:
    """Of a text with more terms than an entry holds, the beginning's."""
    entry = index_entry(title, text, language)
    fits = len("".join(entry).encode()) <= ENTRY_BYTES
    return entry if fits or not text else _entry(title, text[: len(text) // 2], language)


def matching(query: str, stream: Stream) -> RawSQL | None:
    """A subquery for the ids of the articles, in any stream, that hold every word of the query."""
    return subquery(all_words(query, stemmings(stream)))


def matching_two_of(words: Sequence[str], stream: Stream) -> RawSQL | None:
    """A subquery for the ids of the articles, in any stream, that hold two or more of the words."""
    languages = stemmings(stream)
    each = list(filter(None, (all_words(word, languages) for word in words)))
    pairs = (all_of([word, any_of(each[turn:])]) for turn, word in enumerate(each[:-1], 1))
    return subquery(any_of(pairs))


def languages_in(stream: Stream) -> list[str]:
    """Every language that an article of the stream has. An empty one is yet to be settled."""
    # This hops through the index from one language to the next. DISTINCT would read all of it.
    next_one = "SELECT min(language) FROM events_article WHERE stream_id = %s"
    with connection.cursor() as cursor:
        cursor.execute(
            f"""WITH RECURSIVE found (code) AS (
                  {next_one} UNION ALL
                  SELECT ({next_one} AND language > code) FROM found WHERE code IS NOT NULL
                ) SELECT code FROM found WHERE code IS NOT NULL""",
            [stream.pk, stream.pk],
        )
        return [code for (code,) in cursor.fetchall()]


def stemmings(stream: Stream) -> list[Stemming]:
    """One for each of the stream's languages. Those that are analysed alike share theirs."""
    hint = stream.settings.language
    # An article whose language is yet to be settled has unmarked stems in the stream's.
    found = (
        Stemming(canonical(code or hint), stem_mark(code), stem_mark(code, in_title=True))
        for code in languages_in(stream) or [hint]
    )
    return list(dict.fromkeys(found))


def all_words(query: str, languages: Iterable[Stemming], *, in_title: bool = False) -> str:
    """Every word, in any inflection of the article's own language."""
    return any_of(_inflected(query, stemming, in_title) for stemming in languages)


def can_answer(condition: Condition) -> bool:
    """Whether it is about words alone, and needs some to be there. An index cannot list absence."""
    match condition:
        case AnyOf(parts):
            return all(map(can_answer, parts))
        case AllOf(parts):
            return any(map(can_answer, parts)) and all(map(can_narrow, parts))
    return isinstance(condition, Words | Phrase)


def can_narrow(condition: Condition) -> bool:
    """Whether the index can apply it beside a condition that it can answer."""
    return can_answer(condition.part if isinstance(condition, Not) else condition)


def satisfying(condition: Condition, languages: Sequence[Stemming]) -> RawSQL:
    """A subquery for the ids of the articles, in any stream. `can_answer` must hold."""
    if connection.vendor == "sqlite":
        return RawSQL(_IN_FTS5, [_in_fts5(condition, languages)])
    candidates = _in_gin(condition, languages)
    if _is_exact_in_gin(condition):
        return RawSQL(_IN_GIN, [candidates])
    test, values = _confirmed(condition, languages)
    # IS TRUE keeps the planner from asking the index again for each part of the test.
    return RawSQL(f"{_IN_GIN} AND ({test}) IS TRUE", [candidates, *values])


def all_of(expressions: Iterable[str]) -> str:
    return _joined(expressions, " AND " if connection.vendor == "sqlite" else " & ")


def any_of(expressions: Iterable[str]) -> str:
    return _joined(expressions, " OR " if connection.vendor == "sqlite" else " | ")


def subquery(expression: str) -> RawSQL | None:
    """For the ids of the matching articles, in any stream."""
    if not expression:
        return None
    if connection.vendor == "sqlite":
        return RawSQL(_IN_FTS5, [expression])
    sql = "SELECT article_id FROM events_searchentry WHERE lexemes @@ %s::tsquery"
    # Asked for the latest matches, PostgreSQL walks back through time testing every article, which
    # pays only for a really common word. A list of the matches spares it that.
    with connection.cursor() as cursor:
        figures = "count(*), string_agg(article_id::text, ',')"
        cursor.execute(f"SELECT {figures} FROM ({sql} LIMIT {MOST_LISTED}) AS found", [expression])
        count, listed = cursor.fetchone()
    return RawSQL(sql, [expression]) if count == MOST_LISTED else RawSQL(listed or "NULL", [])


def _in_fts5(condition: Condition, languages: Sequence[Stemming]) -> str:
    match condition:
        case Words(text, in_title):
            return all_words(text, languages, in_title=in_title)
        case Phrase(words, in_title, is_prefix):
            fields = "title" if in_title else "{title text}"
            return f'{fields} : "{" ".join(words)}"{" *" * is_prefix}'
        case AnyOf(parts):
            return any_of(_in_fts5(part, languages) for part in parts)
        case AllOf(parts):
            wanted = all_of(_in_fts5(p, languages) for p in parts if not isinstance(p, Not))
            unwanted = any_of(_in_fts5(p.part, languages) for p in parts if isinstance(p, Not))
            return _joined([wanted, unwanted], " NOT ")
    raise TypeError(condition)


def _in_gin(condition: Condition, languages: Sequence[Stemming]) -> str:
    """It finds every match, and unless `_is_exact_in_gin`, some others too."""
    match condition:
        case Words(text, in_title):
            return all_words(text, languages, in_title=in_title)
        case Phrase(words, _, is_prefix):
            return " & ".join(f"'{word}'" for word in words) + ":*" * is_prefix
        case AnyOf(parts):
            return any_of(_in_gin(part, languages) for part in parts)
        case AllOf(parts):
            return all_of(_in_gin(part, languages) for part in parts)
        case Not(part):
            return f"!({_in_gin(part, languages)})" if _is_exact_in_gin(part) else ""
    raise TypeError(condition)


def _is_exact_in_gin(condition: Condition) -> bool:
    """The index knows neither the order of unstemmed words nor which of them are in the title."""
    match condition:
        case Phrase(words, in_title):
            return len(words) == 1 and not in_title
        case AnyOf(parts) | AllOf(parts):
            return all(map(_is_exact_in_gin, parts))
        case Not(part):
            return _is_exact_in_gin(part)
    return True


def _confirmed(condition: Condition, languages: Sequence[Stemming]) -> tuple[str, list[str]]:
    """An exact test of one entry on PostgreSQL, with its parameters.

    The stored text confirms a phrase. A tsvector's own positions would miss phrases in long
    articles: it keeps 255 for each word.
    """
    if _is_exact_in_gin(condition):
        return "lexemes @@ (SELECT %s::tsquery)", [_in_gin(condition, languages)]
    match condition:
        case Phrase():
            fields = ["title"] if condition.in_title else ["title", "text"]
            in_order = " OR ".join(f"strpos(' ' || {field} || ' ', %s) > 0" for field in fields)
            return in_order, [condition.padded] * len(fields)
        case Not(part):
            test, values = _confirmed(part, languages)
            return f"NOT ({test})", values
        case AnyOf(parts) | AllOf(parts):
            tests = [_confirmed(part, languages) for part in parts]
            operator = " OR " if isinstance(condition, AnyOf) else " AND "
            return _joined((t for t, _ in tests), operator), [v for _, some in tests for v in some]
    raise TypeError(condition)


def _inflected(query: str, stemming: Stemming, in_title: bool) -> str:
    quote = '"' if connection.vendor == "sqlite" else "'"
    mark = stemming.title_mark if in_title else stemming.mark
    # Terms are alphanumeric, so quoting them is enough to keep them from being operators.
    return all_of(
        any_of(f"{quote}{mark}{term}{quote}" for term in sorted(alternatives))
        for alternatives in query_terms(query, stemming.language)
    )


def _joined(expressions: Iterable[str], operator: str) -> str:
    parts = list(filter(None, expressions))
    return parts[0] if len(parts) == 1 else operator.join(f"({part})" for part in parts)
