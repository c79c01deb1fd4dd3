"""Turns RSS, Atom, RDF and JSON Feed documents, saved or fetched, into articles."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import UTC, tzinfo
from functools import partial

from newsfold.intake import json_rows, limits
from newsfold.intake.addresses import host_of, publisher_of, section_of
from newsfold.intake.attribution import attribute_entry
from newsfold.intake.cleaning import plain_line, plain_text, storable
from newsfold.intake.contents import Contents
from newsfold.intake.dates import DatesInWords, order_shown_by, read_date
from newsfold.intake.feed_formats import (
    LITERAL_BRACKET,
    FeedDocument,
    FeedEntry,
    read_json_feed,
    read_xml_feed,
)
from newsfold.intake.incoming import Incoming, IntakeError, Refusal
from newsfold.intake.notices import find_notices, is_gate, is_placeholder
from newsfold.intake.rows import article_language, build_article
from newsfold.intake.sections import best_section, section_from_category
from newsfold.text.language import language_code

_XML_START = re.compile(rb"[\xef\xbb\xbf\xff\xfe\0\s]*+<")
_WORDPRESS_FOOTER = re.compile(r"The post .{1,300} (?:appeared first|first appeared) on .{1,99}")
_FOOTER_REPEATS = 4
_TEXTS_CONSIDERED = 5
# Notices stand above or below a text, so only this many lines at either end are counted.
_EDGE_LINES = 20
_WORD = re.compile(r"\w+")


@dataclass
class ParsedFeed:
    name: str
    document: FeedDocument

    def articles(self, zone: tzinfo = UTC, language: str = "") -> Iterator[Incoming | Refusal]:
        entries, shared_guids = self.document.entries, self._shared_guids()
        texts = [_candidate_texts(entry) for entry in entries]
        notices = _notices(entries, texts)
        order = partial(str, order_shown_by(storable(entry.date) for entry in entries))
        words = DatesInWords()
        for number, (entry, candidates) in enumerate(zip(entries, texts, strict=True), start=1):
            # An entry with no title has only its text to show, even if others have the same.
            unwanted = notices if entry.title else set()
            text = next((text for text in candidates if _own_text(text, unwanted)), "")
            if not (entry.title or text):
                continue
            guid = "" if entry.guid in shared_guids else entry.guid
            try:
                article = self._article(entry, guid, text, self._origin(number))
            except IntakeError as error:
                yield Refusal(self._origin(number), str(error))
                continue
            article.title = article.title.replace(LITERAL_BRACKET, "<")
            article.text = _own_text(article.text, unwanted).replace(LITERAL_BRACKET, "<")
            # The user cannot mend a publisher's odd date, so the time first seen stands in for it.
            with suppress(IntakeError):
                spoken = partial(article_language, article, language)
                article.published = read_date(
                    storable(entry.date), zone, order=order, language=spoken, words=words
                )
            yield article
        if self.document.ends_within_entry:
            yield Refusal(self._origin(len(entries) + 1), "The feed ends in the middle of it.")

    def _origin(self, number: int) -> str:
        return f"{self.name}, entry {number}"

    def _article(self, entry: FeedEntry, guid: str, text: str, origin: str) -> Incoming:
        fields = {
            "id": guid if len(guid) <= limits.GIVEN_ID else "",
            "title": entry.title,
            "text": text,
            "url": entry.url,
            "language": entry.language or self.document.language,
        }
        article = build_article(fields, UTC, origin=origin)
        attribute_entry(article, entry, self.document)
        article.section = _section(entry.categories, article.url)
        article.is_summary = True
        return article

    def _shared_guids(self) -> set[str]:
        """Some feeds give several articles one GUID, which then identifies none of them."""
        owners = defaultdict(set)
        for entry in self.document.entries:
            owners[entry.guid].add(entry.url or entry.title)
        return {guid for guid, articles in owners.items() if len(articles) > 1}


def parse_feed(contents: Contents, *, address: str = "", charset: str = "") -> ParsedFeed:
    """`address` and `charset` are what HTTP said of a fetched feed."""
    limits.check_size(contents.name, len(contents.data), limits.FEED_BYTES)
    if not _XML_START.match(contents.data) and json_rows.is_json(contents):
        stated = replace(contents, stated_encoding=contents.stated_encoding or charset)
        document = read_json_feed(stated, address)
    else:
        document = read_xml_feed(contents, address, charset)
    document.title = plain_line(document.title[: limits.TITLE])[:200]
    for entry in document.entries:
        entry.title = "" if is_placeholder(entry.title) else entry.title
    document.language = language_code(document.language[:40])
    return ParsedFeed(contents.name, document)


def _candidate_texts(entry: FeedEntry) -> list[str]:
    """The texts that may be the article's own. One past the limit is left whole, to be refused."""
    texts = [
        text if len(text) > limits.TEXT else plain_text(text).replace("<", LITERAL_BRACKET)
        for text in entry.texts[:_TEXTS_CONSIDERED]
    ]
    return [
        text
        for text in texts
        if not (is_placeholder(text) or is_gate(text) or _lists_headlines(entry, text))
    ]


def _lists_headlines(entry: FeedEntry, text: str) -> bool:
    """A news search may give no text but the headline and its outlet, then related headlines."""
    if host_of(entry.url) == "news.google.com" and entry.source_name:
        return True
    if not entry.source_name or not entry.title.endswith(entry.source_name):
        return False
    first_line = text[: limits.TITLE].partition("\n")[0]
    return _WORD.findall(first_line) == _WORD.findall(plain_line(entry.title[: limits.TITLE]))


def _notices(entries: list[FeedEntry], texts: list[list[str]]) -> set[str]:
    """Lines that say nothing of their article, such as an appeal to subscribe."""
    pairs = [(entry, text) for entry, own in zip(entries, texts, strict=True) for text in own]
    return _footers(pairs) | find_notices((entry.title, text) for entry, text in pairs)


def _footers(pairs: list[tuple[FeedEntry, str]]) -> set[str]:
    """Lines that one outlet puts under many titles. Several outlets may share an agency's lead."""
    by_article: defaultdict[tuple[str, str], set[str]] = defaultdict(set)
    for entry, text in pairs:
        lines, outlet = text.splitlines(), entry.source_name or publisher_of(entry.url)
        by_article[outlet, entry.title].update(lines[:_EDGE_LINES], lines[-_EDGE_LINES:])
    counts = Counter((outlet, line) for (outlet, _), lines in by_article.items() for line in lines)
    return {line for (_, line), count in counts.items() if count >= _FOOTER_REPEATS}


def _own_text(text: str, notices: set[str]) -> str:
    lines = [line for line in text.splitlines() if line not in notices]
    return "\n".join(line for line in lines if not _WORDPRESS_FOOTER.fullmatch(line))


def _section(categories: list[str], url: str) -> str:
    """Categories after the first are often mere tags, so the address comes before them."""
    named = [section_from_category(plain_line(name[:500])) for name in categories[:20]]
    fitting = [name for name in named if len(name) <= limits.SECTION]
    return best_section([*fitting[:1], section_of(url), *fitting[1:]])
