"""Turns rows' fields into clean articles, a column at a time."""

from collections.abc import Callable, Mapping, Sequence
from datetime import UTC, tzinfo
from functools import lru_cache, partial
from itertools import repeat
from typing import Any
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

from newsfold.intake import limits
from newsfold.intake.addresses import host_of, section_of, web_address
from newsfold.intake.attribution import attribute
from newsfold.intake.cleaning import plain_line, plain_text, storable
from newsfold.intake.columns import FIELDS, FieldColumns, usual_fields
from newsfold.intake.dates import DatesInWords, read_date, with_time
from newsfold.intake.incoming import Incoming, IntakeError
from newsfold.intake.json_rows import row_cells
from newsfold.intake.limits import check_length
from newsfold.intake.sections import section_from_category
from newsfold.text.language import language_code, language_of


def article_from(
    row: Mapping[str, Any],
    *,
    timezone: tzinfo | str = UTC,
    language: str = "",
    date_words: DatesInWords | None = None,
    origin: str = "",
) -> Incoming:
    """The article in a row with the usual field names. Raises `IntakeError` with the cause."""
    fields = usual_fields(row_cells(row))
    return build_article(
        fields, find_zone(timezone), language=language, date_words=date_words, origin=origin
    )


def build_article(
    fields: Mapping[str, str],
    zone: tzinfo,
    *,
    language: str = "",
    date_words: DatesInWords | None = None,
    origin: str = "",
) -> Incoming:
    columns = {name: [value] for name, value in fields.items()}
    [built] = build_articles(columns, [origin], zone, language=language, date_words=date_words)
    if isinstance(built, IntakeError):
        raise built
    return built


def build_articles(
    fields: FieldColumns,
    origins: Sequence[str],
    zone: tzinfo,
    *,
    language: str = "",
    date_order: Callable[[], str] = str,
    dotted_times: Callable[[], bool] = bool,
    date_words: DatesInWords | None = None,
) -> list[Incoming | IntakeError]:
    """Each row's article or first fault. `language` is for month names where a row has none."""
    columns = {**dict.fromkeys(FIELDS, [""] * len(origins)), **fields}
    faults = _Faults()
    articles = _cleaned(columns, origins, faults)
    rows = zip(articles, columns["published"], columns["time"], strict=True)
    for at, (article, day, time) in enumerate(rows):
        if at in faults:
            continue
        try:
            article.section = article.section or section_of(article.url)
            attribute(article)
            check_length("source", article.publisher, limits.PUBLISHER)
            if date := stated_date(day, time, dotted_times):
                spoken = partial(article_language, article, language)
                article.published = read_date(
                    date, zone, order=date_order, language=spoken, words=date_words
                )
        except IntakeError as error:
            faults[at] = error
    return [faults.get(at, article) for at, article in enumerate(articles)]


class _Faults(dict[int, IntakeError]):
    """The first fault of each row that has one, by its position."""

    def within(self, what: str, column: list[str], limit: int) -> list[str]:
        """The column with its overlong values emptied, so that no time is spent on them."""
        if max(map(len, column), default=0) <= limit:
            return column
        for at, value in enumerate(column):
            if len(value) > limit:
                self.setdefault(at, limits.too_long(what, value, limit))
        return ["" if len(value) > limit else value for value in column]


def _cleaned(columns: FieldColumns, origins: Sequence[str], faults: _Faults) -> list[Incoming]:
    titles = list(map(plain_line, faults.within("title", columns["title"], limits.TEXT)))
    texts = list(map(plain_text, faults.within("text", columns["text"], limits.TEXT)))
    for at in [at for at, title in enumerate(titles) if not title and not texts[at]]:
        faults.setdefault(at, IntakeError("It has neither a title nor a text."))
    urls = list(map(web_address, map(storable, columns["url"])))
    urls = faults.within("address", urls, limits.URL)
    sources = map(_publisher, faults.within("source", columns["source"], limits.URL))
    titles = faults.within("title", titles, limits.TITLE)
    ids = faults.within("id", list(map(storable, columns["id"])), limits.GIVEN_ID)
    languages = [language_code(declared[:40]) for declared in columns["language"]]
    sections = [category and _section(category[: limits.URL]) for category in columns["section"]]
    sections = faults.within("section", sections, limits.SECTION)
    undated = repeat(None)
    return list(
        map(Incoming, titles, texts, ids, urls, sources, undated, languages, sections, origins)
    )


def article_language(article: Incoming, default: str) -> str:
    """Month names need it: `listopada` is October in Croatian and November in Polish."""
    return language_of([article.language or default], [f"{article.title} {article.text}"])


def stated_date(day: str, time: str, dotted_times: Callable[[], bool] = bool) -> str:
    return storable(with_time(day, time, dotted_times) if time else day)


def find_zone(timezone: tzinfo | str) -> tzinfo:
    if not isinstance(timezone, str):
        return timezone
    try:
        return ZoneInfo(timezone or "UTC")
    except (ZoneInfoNotFoundError, ValueError, OSError):
        raise IntakeError(f"“{timezone}” is not a time zone such as Europe/Zagreb.") from None


@lru_cache(maxsize=10_000)
def _publisher(source: str) -> str:
    name = plain_line(source)
    is_address = name.lower().startswith(("http://", "https://", "www."))
    return (is_address and host_of(name)) or name


@lru_cache(maxsize=1_000)
def _section(category: str) -> str:
    return section_from_category(plain_text(category).partition("\n")[0])
