"""Tells a new article from a repeat or an edit of a known one.

A shared key only makes two articles candidates, which newsfold.intake.sameness then judges.
A new kind of key must also be known to newsfold.intake.repeats.
"""

import html
import struct
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from datetime import UTC, date, datetime, timedelta
from enum import StrEnum
from functools import lru_cache
from hashlib import blake2b
from itertools import chain
from typing import NamedTuple

from newsfold.intake.addresses import (
    article_number,
    canonical_url,
    front_page,
    names_a_page,
    publisher_of,
)
from newsfold.intake.incoming import Incoming
from newsfold.intake.publishers import aliases_of, site_of
from newsfold.intake.redirects import is_opaque
from newsfold.intake.sameness import SharedKeys, Version, abridges, is_same, titles_of

# A key that names more articles than this names none, and checking them all would be quadratic.
ARTICLES_PER_KEY = 8
# Two sources, or two readings of a zone, can differ by this much about one article's time.
TIME_SLACK = timedelta(hours=4)

_UNIX_DAYS_ZERO = [str(date(1970, 1, 1).toordinal() - back) for back in (0, 1)]
_KEY = struct.Struct(">q")
_EMPTY_HASH = blake2b(digest_size=_KEY.size)  # Copying it is quicker than setting one up.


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


class SoughtKeys(NamedTuple):
    """An article's own keys, and those that it has if it once came with other names or fewer."""

    by_address: list[int]
    by_id: list[int]
    by_title: list[int]
    by_number: list[int]
    by_id_alone: list[int]  # as it would be known without a publisher
    by_title_alone: list[int]  # without a publisher or a date


@dataclass(slots=True, eq=False)
class Known(Version):
    """An article in its latest version."""

    id: int = 0  # the caller's
    contents: set[int] = field(default_factory=set)
    title_keys: set[int] = field(default_factory=set)


class Recognition(NamedTuple):
    outcome: Outcome
    article: Known
    sighting: Keys | None  # what to record, unless the article came in this very form before


def keys_of(article: Incoming) -> Keys:
    publisher = article.publisher.casefold()
    address = canonical_url(article.url) if article.url else ""
    content = _hash(f"{article.title}\0{article.text}")
    place = address if names_a_page(address) else f"{address}{publisher, str(article.published)}"
    by_address, by_number = address_keys(article.url)
    return Keys(
        content,
        _hash(f"{content}\0{article.given_id}\0{place}"),
        by_address,
        _id_key(publisher, article.given_id) if article.given_id else None,
        _title_key(publisher, _day(article.published), article.title or article.text),
        by_number,
    )


def address_keys(url: str) -> tuple[int | None, int | None]:
    """The keys `by_address` and `by_number`. A change to them needs a migration of the stored."""
    address = canonical_url(url) if url else ""
    number = article_number(address)
    return (
        _hash(f"address\0{address}") if address else None,
        _hash(f"number\0{publisher_of(url)}\0{number}") if number else None,
    )


def sought_keys(article: Incoming, keys: Keys) -> SoughtKeys:
    names = _names(article.publisher, front_page(article.url))
    given_id, titles = article.given_id, titles_of(article) or [article.text]
    days = _days_near(article)
    undated = [""] if article.published else _UNIX_DAYS_ZERO
    lacking = [("", day) for day in days if article.publisher]
    lacking += [(name, day) for name in dict.fromkeys([*names, ""]) for day in undated]
    return SoughtKeys(
        _address_keys_sought(article.url, keys.by_address),
        [_id_key(name, given_id) for name in names if given_id],
        [_title_key(name, day, title) for day in days for name in names for title in titles],
        [] if keys.by_number is None else [keys.by_number],
        [_id_key("", given_id)] if given_id and article.publisher else [],
        [_title_key(name, day, title) for name, day in lacking for title in titles],
    )


class Register:
    """The articles seen so far, or those of them that share a key with the ones to come."""

    def __init__(self) -> None:
        self._exact: dict[int, Known] = {}
        self._named: defaultdict[int, list[Known]] = defaultdict(list)

    def recall(self, article: Known, sighting: Keys) -> None:
        article.contents.add(sighting.content)
        if sighting.by_title is not None:
            article.title_keys.add(sighting.by_title)
        self._exact[sighting.exact] = article
        for key in sighting[2:]:
            if key is not None:
                self._named[key].append(article)

    def recognise(
        self, incoming: Incoming, keys: Keys, sought: SoughtKeys | None = None
    ) -> Recognition:
        """`sought` are its `sought_keys`, if the caller has them already."""
        if article := self._exact.get(keys.exact):
            return Recognition(Outcome.KNOWN, article, None)
        sought = sought or sought_keys(incoming, keys)
        if self._named.keys().isdisjoint(chain(*sought)):
            outcome, article = Outcome.NEW, _as_known(incoming)
        else:
            outcome, article = self._choose(incoming, keys, self._candidates(sought))
            keys = Keys(keys.content, keys.exact, *(self._vacant(key, article) for key in keys[2:]))
        self.recall(article, keys)
        return Recognition(outcome, article, keys)

    def _candidates(self, sought: SoughtKeys) -> list[list[Known]]:
        """The articles that share the address, the id, the title and the number."""
        by_address, by_id, by_title, by_number, id_alone, title_alone = (
            [article for key in keys for article in self._named.get(key, ())] for keys in sought
        )
        # Once an article has come with a publisher or a date, it is no other publisher's or day's.
        titles = {*sought.by_title, *sought.by_title_alone}
        by_id[:0] = [article for article in id_alone if article.title_keys <= titles]
        by_title[:0] = [article for article in title_alone if article.title_keys <= titles]
        return [by_address, by_id, by_title, by_number]

    def _choose(
        self, incoming: Incoming, keys: Keys, named: list[list[Known]]
    ) -> tuple[Outcome, Known]:
        for article in (article for articles in named for article in reversed(articles)):
            if is_same(incoming, article, SharedKeys(*(article in each for each in named))):
                changed = keys.content not in article.contents and _edit(article, incoming)
                changed = _take_direct_link(article, incoming) or changed
                return Outcome.CHANGED if changed else Outcome.KNOWN, article
        return Outcome.NEW, _as_known(incoming)

    def _vacant(self, key: int | None, article: Known) -> int | None:
        named = self._named.get(key, []) if key is not None else []
        return None if article in named or len(named) >= ARTICLES_PER_KEY else key


def in_time_order(articles: Iterable[Incoming], first_seen: datetime) -> list[Incoming]:
    return sorted(articles, key=lambda article: time_of(article, first_seen))


def time_of(article: Incoming, first_seen: datetime) -> datetime:
    """The time to cluster by: the publisher's, capped at first seen."""
    published = article.published
    return published if published and published <= first_seen else first_seen


def _as_known(incoming: Incoming) -> Known:
    return Known(incoming.title, incoming.text, incoming.url, incoming.published)


def _edit(article: Known, incoming: Incoming) -> bool:
    """Take over what `incoming` states. Returns whether that changed any words."""
    abridged = incoming.is_summary and abridges(incoming.text, article.text)
    title = incoming.title or article.title
    text = article.text if abridged or not incoming.text else incoming.text
    if incoming.is_relayed and not is_opaque(article.url):
        # An aggregator's cut title and snippet must not replace the outlet's own words.
        text = article.text or text
        title = title if article.title in ("", *titles_of(incoming)) else article.title
    if (title, text) == (article.title, article.text):
        return False
    article.title, article.text = title, text
    if incoming.url and not (article.url and is_opaque(incoming.url)):
        article.url = incoming.url
    return True


def _take_direct_link(article: Known, incoming: Incoming) -> bool:
    if is_direct := is_opaque(article.url) and bool(site_of(incoming.url)):
        article.url = incoming.url
    return is_direct


@lru_cache(maxsize=10_000)
def _names(publisher: str, url: str) -> tuple[str, ...]:
    names = [*aliases_of(publisher, url), site_of(url)]
    return tuple(dict.fromkeys([publisher.casefold(), *filter(None, names)]))


def _address_keys_sought(url: str, own: int | None) -> list[int]:
    """A reader that took `&reg=4` for an entity will have stored the address with `®=4`."""
    misread = address_keys(html.unescape(url))[0] if "&" in url else None
    return [key for key in dict.fromkeys([own, misread]) if key is not None]


def _days_near(article: Incoming) -> list[str]:
    if not (time := article.published):
        return [""]
    return list(dict.fromkeys(map(_day, (time, time - TIME_SLACK, time + TIME_SLACK))))


def _day(time: datetime | None) -> str:
    return str(time.astimezone(UTC).toordinal()) if time else ""


def _id_key(publisher: str, given_id: str) -> int:
    return _hash(f"id\0{publisher}\0{given_id}")


def _title_key(publisher: str, day: str, title: str) -> int:
    return _hash(f"title\0{publisher}\0{day}\0{title}")


def _hash(text: str) -> int:
    hashed = _EMPTY_HASH.copy()
    hashed.update(text.encode())
    key: int = _KEY.unpack(hashed.digest())[0]
    return key
