"""Gives an outlet one publisher, whether an article states its name, its host or nothing.

A name and a site are joined only if the site is called after the name. A wire agency's article on
a newspaper's site, or two papers on their owner's domain, therefore stay apart.
"""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import lru_cache

from newsfold.intake import limits
from newsfold.intake.addresses import front_page, host_of, publisher_of
from newsfold.intake.redirects import feedburner_feed, is_opaque, original
from newsfold.intake.sites import (
    SHARED_DOMAINS,
    brand,
    is_host,
    is_name_of,
    outlet_host,
    spelling,
)

# A shorter spelling, such as `abc`, is shared by too many outlets to join two without an address.
SHORTEST_TELLING_SPELLING = 5

_GO_BETWEEN = re.compile(r"(?:google|bing)(?: news| alerts?)?(?: \(.*\))?", re.IGNORECASE)
_SYNDICATED = re.compile(r" (?:on MSN(?:\.com)?|via Yahoo(?: \w+)?)$")


def publisher_name(source: str, link: str, signature: str = "") -> str:
    """The stated source, unless that is only the link's carrier or platform; or else the site.

    `signature` is the name with which an aggregator ended the title.
    """
    source, site = _SYNDICATED.sub("", source), site_of(link)
    if source and not _is_go_between(source, link, site):
        return source
    return site or signature or feedburner_feed(link) or source or publisher_of(link)


def site_of(url: str) -> str:
    """Nothing for a link that hides where it leads."""
    return _site_at(front_page(url))


def aliases_of(name: str, url: str) -> Sequence[str]:
    """Every alias that an article's publisher could be known by, the surest first."""
    return _aliases_at(name, front_page(url))


class PublisherDirectory:
    """Publishers by alias. It learns from each article, so it must be asked in stored order."""

    def __init__(self, aliases: Iterable[tuple[str, int]] = ()) -> None:
        self.new_names: dict[int, str] = {}  # numbered from -1 down, apart from the stored ones
        self.new_aliases: dict[str, int] = {}
        self._by_alias: dict[str, int] = {}
        self._found: dict[Sequence[str], int] = {}
        self._aliases: defaultdict[int, list[str]] = defaultdict(list)
        self._by_spelling: defaultdict[str, set[int]] = defaultdict(set)
        for alias, publisher in aliases:
            self._add(alias, publisher)

    def find(self, name: str, url: str) -> int | None:
        """The publisher of an article with this stated publisher and address, made if new."""
        return self.find_by(name, aliases_of(name, url)) if name else None

    def find_by(self, name: str, aliases: Sequence[str]) -> int:
        """As `find`, where the address has already given its aliases."""
        if publisher := self._found.get(aliases):
            return publisher
        publisher = self._known(aliases) or self._spelt_alike(aliases) or self._make(name, aliases)
        for alias in aliases:
            if alias not in self._by_alias:
                self.new_aliases[alias] = publisher
                self._add(alias, publisher)
        self._found[aliases] = publisher
        return publisher

    def _known(self, aliases: Sequence[str]) -> int | None:
        stated, *sites = aliases
        if stated in self._by_alias:
            return self._by_alias[stated]
        owners = (self._by_alias[site] for site in sites if site in self._by_alias)
        return next((each for each in owners if is_host(stated) or self._takes(each, stated)), None)

    def _takes(self, publisher: int, name: str) -> bool:
        """A site has one name. A second that is no variant of it is a sister outlet's."""
        aliases = self._aliases[publisher]
        return all(map(is_host, aliases)) or brand(name) in map(brand, aliases)

    def _spelt_alike(self, aliases: Sequence[str]) -> int | None:
        """`The Harbour Herald` is `harbourherald.example`, but two sites are two publishers."""
        stated = spelling(aliases[-1] if is_host(aliases[0]) else aliases[0])
        alike = self._by_spelling.get(stated, set())
        if len(alike) != 1 or len(stated) < SHORTEST_TELLING_SPELLING:
            return None
        [publisher] = alike
        both_have_sites = any(map(is_host, aliases)) and any(map(is_host, self._aliases[publisher]))
        return None if both_have_sites else publisher

    def _make(self, name: str, aliases: Sequence[str]) -> int:
        publisher = -1 - len(self.new_names)
        is_part_of_site = is_host(aliases[0]) and name.casefold() != aliases[-1]
        self.new_names[publisher] = aliases[-1] if is_part_of_site else name
        return publisher

    def _add(self, alias: str, publisher: int) -> None:
        self._by_alias[alias] = publisher
        self._aliases[publisher].append(alias)
        if not is_host(alias) or alias == publisher_of(f"https://{alias}/"):
            self._by_spelling[spelling(alias)].add(publisher)


@lru_cache(maxsize=10_000)
def _site_at(url: str) -> str:
    return "" if not url or is_opaque(url) else publisher_of(url)


@lru_cache(maxsize=10_000)
def _aliases_at(name: str, url: str) -> Sequence[str]:
    return _aliases(name.casefold(), _site_at(url), host_of(original(url)))


@lru_cache(maxsize=10_000)
def _aliases(name: str, site: str, host: str) -> Sequence[str]:
    is_within = site and host.endswith(site) and len(host) <= limits.PUBLISHER
    own_host = outlet_host(host) if is_within else site
    if name == site:
        aliases = [own_host, site]
    elif is_host(name):
        aliases = [name, name if "/" in name else outlet_host(name)]
    else:
        aliases = [
            name,
            *(each for each in (own_host, site) if is_host(each) and is_name_of(name, each)),
        ]
    return tuple(dict.fromkeys(aliases))


def _is_go_between(source: str, link: str, site: str) -> bool:
    name = source.casefold()
    if link and (not site or original(link) != link):
        carrier = host_of(link)
        return bool(_GO_BETWEEN.fullmatch(name)) or f".{carrier}".endswith(f".{name}")
    platform = ".".join(site.partition("/")[0].split(".")[-2:])
    is_blog = platform in SHARED_DOMAINS and site != platform
    return is_blog and name in (platform, spelling(platform))
