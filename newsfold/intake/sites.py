"""Tells which site a host belongs to, and whether a name is that site's."""

import re
import unicodedata
from collections.abc import Callable
from functools import cache, lru_cache
from typing import Any

from newsfold.intake.sections import is_known_section

MOST_NAME_WORDS = 8
LONGEST_HOST = 253

# Each subdomain of these is a publisher of its own, which the Public Suffix List does not say.
_PLATFORMS = """substack.com wordpress.com medium.com tumblr.com ghost.io beehiiv.com typepad.com
    livejournal.com dreamwidth.org weebly.com squarespace.com over-blog.com canalblog.com
    hashnode.dev bearblog.dev micro.blog home.blog news.blog mataroa.blog svbtle.com posthaven.com
    hatenablog.com tistory.com blogfa.com blog.hr blog.hu blogg.se podbean.com libsyn.com
    kit.com ck.page curated.co"""
_NETWORKS = "cbslocal.com go.com indiatimes.com news12.com patch.com wickedlocal.com"
SHARED_DOMAINS = frozenset(f"{_PLATFORMS} {_NETWORKS}".split())
# Where a platform names the blog in the path, and the site that such a blog then is.
_BLOGS_BY_PATH = {
    "medium.com": [(r"/@([\w-]+)[\w.-]*/", "{}.medium.com"), (r"/([\w-]{2,})/", "medium.com/{}")],
    "open.substack.com": [(r"/pub/([\w-]+)/", "{}.substack.com")],
    "substack.com": [(r"/@([\w-]+)/", "{}.substack.com")],
    "tumblr.com": [(r"/(?:blog/view/)?([\w-]+)/\d", "{}.tumblr.com")],
    "buttondown.com": [(r"/([\w-]+)/archive/", "buttondown.com/{}")],
    "buttondown.email": [(r"/([\w-]+)/archive/", "buttondown.com/{}")],
    "dev.to": [(r"/([\w-]+)/.", "dev.to/{}")],
}
# Subdomains that name a part of a site. Any other may be an outlet that shares its owner's domain.
_PART_OF_SITE = re.compile(
    r"[a-z]{1,2}|www\d*|amp|mobile?|edition|editions|english|online|web|beta|static|rss|feeds?"
    r"|articles?|stories|archives?|blogs?|live|video|local|print|epaper|app|amp-\w+"
)
_HOST = re.compile(r"(?:[\w-]+\.)+[^\W\d_]{2,}(?:/[\w-]+)?")
_LEADING_ARTICLE = re.compile(r"^the(?=...)")
_SITE_WORD = re.compile(r"(?<=..)(?:news|online|portal|info|digital|live|net|web)$")
_UMLAUTS = str.maketrans({"ä": "ae", "ö": "oe", "ü": "ue"})
_UNACCENTED = str.maketrans({"đ": "d", "ł": "l", "ø": "o", "ß": "ss", "ı": "i"})


def site_at(host: str, path: str = "") -> str:
    """The registrable domain or, on a platform, the blog."""
    for pattern, site in _BLOGS_BY_PATH.get(host, ()):
        if blog := re.match(pattern, path):
            return site.format(blog[1].lower())
    return _site_of_host(host)


def names_blogs_by_path(host: str) -> bool:
    return host in _BLOGS_BY_PATH


@lru_cache(maxsize=10_000)
def outlet_host(host: str) -> str:
    """`host` without the subdomains that only name an edition, a section or a mirror.

    >>> outlet_host("uk.sport.herald.example"), outlet_host("weekly.herald.example")
    ('herald.example', 'weekly.herald.example')
    """
    site = _site_of_host(host)
    labels = host.removesuffix(site).split(".")[:-1]
    own = [name for name in labels if not (_PART_OF_SITE.fullmatch(name) or is_known_section(name))]
    return ".".join([*own, site])


def is_host(name: str) -> bool:
    return len(name) <= LONGEST_HOST and bool(_HOST.fullmatch(name))


@lru_cache(maxsize=100_000)
def spelling(name: str) -> str:
    """What `The Harbour Herald` and `harbourherald.example` have in common."""
    if is_host(name):
        name = name.partition("/")[2] or name.partition(".")[0]
    return _LEADING_ARTICLE.sub("", letters(name))


def brand(name: str) -> str:
    """The spelling without a word such as `News` or `Online` at its end."""
    return _SITE_WORD.sub("", spelling(name))


@lru_cache(maxsize=10_000)
def is_name_of(name: str, site: str) -> bool:
    """Whether the site is called after the name's words or initials.

    >>> [is_name_of("The New York Times", site) for site in ("nytimes.com", "yahoo.com")]
    [True, False]
    """
    if not brand(site) or len(name.split()) > MOST_NAME_WORDS:
        return False
    names = {name.lower(), name.lower().translate(_UMLAUTS)}
    labels = {spelling(site), brand(site)} - {"news"}
    return brand(name) == brand(site) or any(
        _abbreviates(label, [letters(word) for word in re.split(r"[\s.-]+", each)])
        for label in labels
        for each in names
    )


def letters(name: str) -> str:
    plain = unicodedata.normalize("NFKD", name.lower().translate(_UNACCENTED))
    return "".join(filter(str.isalnum, plain))


def _abbreviates(label: str, words: list[str]) -> bool:
    """The label is all the initials, or some of the words with the initials of others."""
    words = [word for word in words if word and word != "the"]
    if len(words) > 1 and label == "".join(word[0] for word in words):
        return True
    spelt = {("", False)}  # a start of the label, and whether a whole word is in it
    for word in words:
        steps = ((word, len(word) > 1), (word[0], False))
        longer = {(start + step, had or whole) for start, had in spelt for step, whole in steps}
        spelt |= {each for each in longer if label.startswith(each[0])}
    return (label, True) in spelt


@lru_cache(maxsize=10_000)
def _site_of_host(host: str) -> str:
    if host.startswith("[") or host.replace(".", "").isdigit() or host.count(".") < 2:
        return host
    labels = host.split(".")
    if ".".join(labels[-2:]) in SHARED_DOMAINS:
        return ".".join(labels[-3:])
    return _suffix_list()(host).top_domain_under_public_suffix or ".".join(labels[-2:])


@cache
def _suffix_list() -> Callable[[str], Any]:
    from tldextract import TLDExtract

    # Private suffixes keep two blogs on one platform apart.
    return TLDExtract(suffix_list_urls=(), cache_dir=None, include_psl_private_domains=True)
