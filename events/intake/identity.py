"""Tells a new article from a repeat or an edit of a known one.

A shared key only makes two articles candidates: files reuse row numbers, sites reuse addresses and
columns reuse titles. Where the evidence is weak, the article is new, because that loses nothing.
"""

import re
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from datetime import UTC, datetime, time, timedelta
from enum import StrEnum
from hashlib import blake2b
from typing import NamedTuple

from events.intake.addresses import canonical_url
from events.intake.incoming import Incoming

# A key that names more articles than this names none, and checking them all would be quadratic.
ARTICLES_PER_KEY = 8
# Pages such as a forecast come out again at one address about daily.
ANOTHER_EDITION = timedelta(hours=20)
# A shorter id may be a row number.
UNIQUE_ID_LENGTH = 16
RELATED, ALIKE = 0.3, 0.7

# The number that a site keeps in an address while the words around it change; not a date.
_ARTICLE_NUMBER = re.compile(r"[-/_=](?!(?:19|20)\d\d[01]\d[0-3]\d)(\d{6,})(?:\.\w+|/)?$")
_WORD = re.compile(r"\w+")


class Outcome(StrEnum):
    NEW = "new"
    CHANGED = "changed"
    KNOWN = "known"


class Keys(NamedTuple):
    content: int
    exact: int
    by_address: int | None
    by_id: int | None
    by_title: int | None
    by_number: int | None


@dataclass(slots=True, eq=False)
class Known:
    """An article in its latest version."""

    title: str
    text: str
    url: str
    published: datetime | None
    id: int = 0  # the caller's
    contents: set[int] = field(default_factory=set)


class Recognition(NamedTuple):
    outcome: Outcome
    article: Known
    sighting: Keys | None  # what to record, unless the article came in this very form before


def keys_of(article: Incoming) -> Keys:
    publisher = article.publisher.casefold()
    address = canonical_url(article.url) if article.url else ""
    day = article.published.astimezone(UTC).toordinal() if article.published else ""
    number = _ARTICLE_NUMBER.search(address)
    content = _hash(f"{article.title}\0{article.text}")
    return Keys(
        content,
        _hash(f"{content}\0{article.given_id}\0{address or (publisher, str(article.published))}"),
        _hash(f"address\0{address}") if address else None,
        _hash(f"id\0{publisher}\0{article.given_id}") if article.given_id else None,
        _hash(f"title\0{publisher}\0{day}\0{article.title or article.text}"),
        _hash(f"number\0{publisher}\0{number[1]}") if number else None,
    )


class Register:
    """The articles seen so far, or those of them that share a key with the ones to come."""

    def __init__(self) -> None:
        self._exact: dict[int, Known] = {}
        self._named: defaultdict[int, list[Known]] = defaultdict(list)

    def recall(self, article: Known, sighting: Keys) -> None:
        article.contents.add(sighting.content)
        self._exact[sighting.exact] = article
        for key in sighting[2:]:
            if key is not None:
                self._named[key].append(article)

    def recognise(self, incoming: Incoming, keys: Keys) -> Recognition:
        if article := self._exact.get(keys.exact):
            return Recognition(Outcome.KNOWN, article, None)
        if self._named.keys().isdisjoint(keys[2:]):
            outcome, article = Outcome.NEW, _as_known(incoming)
        else:
            outcome, article = self._choose(incoming, keys)
            keys = Keys(keys.content, keys.exact, *(self._vacant(key, article) for key in keys[2:]))
        self.recall(article, keys)
        return Recognition(outcome, article, keys)

    def _choose(self, incoming: Incoming, keys: Keys) -> tuple[Outcome, Known]:
        named = [self._named.get(key, []) if key is not None else [] for key in keys[2:]]
        for article in (article for articles in named for article in reversed(articles)):
            if _is_same(incoming, article, *(article in articles for articles in named)):
                if keys.content in article.contents:
                    return Outcome.KNOWN, article
                article.title = incoming.title or article.title
                article.text = incoming.text or article.text
                article.url = incoming.url or article.url
                return Outcome.CHANGED, article
        return Outcome.NEW, _as_known(incoming)

    def _vacant(self, key: int | None, article: Known) -> int | None:
        named = self._named.get(key, []) if key is not None else []
        return None if article in named or len(named) >= ARTICLES_PER_KEY else key


def in_time_order(articles: Iterable[Incoming], first_seen: datetime) -> list[Incoming]:
    return sorted(articles, key=lambda article: time_of(article, first_seen))


def time_of(article: Incoming, first_seen: datetime) -> datetime:
    """The time to cluster by: the publisher's, capped at first seen."""
    return min(article.published or first_seen, first_seen)


def _as_known(incoming: Incoming) -> Known:
    return Known(incoming.title, incoming.text, incoming.url, incoming.published)


def _is_same(
    new: Incoming, old: Known, same_address: bool, same_id: bool, titled: bool, numbered: bool
) -> bool:
    gap = abs(new.published - old.published) if new.published and old.published else None
    # Midnight is what a date without a time becomes, and many articles share it.
    same_moment = (
        gap == timedelta(0) and new.published is not None and new.published.time() != time()
    )
    same_title = bool(new.title) and new.title == old.title
    same_text = bool(new.text) and new.text == old.text
    likeness = _likeness(f"{new.title} {new.text}", f"{old.title} {old.text}")
    later_edition = gap is not None and gap >= ANOTHER_EDITION
    unique_id = same_id and len(new.given_id) >= UNIQUE_ID_LENGTH

    if (same_address and _names_a_page(new.url)) or unique_id:
        if later_edition:
            return same_text or (same_title and not (new.text and old.text))
        confirmed = same_address and (same_id or (same_moment and not new.given_id))
        return confirmed or same_title or same_text or likeness >= RELATED
    if later_edition:
        return False
    moved = bool(new.url and old.url) and not same_address
    if numbered or (same_id and not moved):
        if same_title and (same_moment or likeness >= RELATED or not (new.text and old.text)):
            return True
        if (same_text and likeness >= RELATED) or (same_moment and likeness >= ALIKE):
            return True
    if not titled:
        return False
    if new.text == old.text:
        return same_text or same_moment or not moved
    return same_moment and (likeness >= ALIKE or not (new.url or new.given_id))


def _names_a_page(url: str) -> bool:
    """Some exports give every article its site's front page."""
    return any(mark in canonical_url(url).strip("/") for mark in "/?#")


def _likeness(one: str, other: str) -> float:
    ours, theirs = set(_WORD.findall(one.casefold())), set(_WORD.findall(other.casefold()))
    return len(ours & theirs) / len(ours | theirs) if ours or theirs else 0.0


def _hash(text: str) -> int:
    return int.from_bytes(blake2b(text.encode(), digest_size=8).digest(), signed=True)
