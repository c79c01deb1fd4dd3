"""What an article's address tells: its identity, its publisher and its section."""

import re
from functools import lru_cache
from urllib.parse import quote, unquote, urljoin

from newsfold.intake.redirects import is_google_link, is_opaque, original
from newsfold.intake.sections import section_from_address
from newsfold.intake.sites import names_blogs_by_path, site_at

_ADDRESS = re.compile(
    r"(?:https?:)?//(?:[^/?#\\]*@)?(?P<host>\[[0-9a-f:.]+\]|[\w.-]+)(?::(?P<port>\d{0,5}))?"
    r"(?P<path>/[^?#]*)?(?:\?(?P<query>[^#]*))?(?:#(?P<fragment>.*))?",
    re.IGNORECASE,
)
_FRONT_PAGE = re.compile(r"https?://(?P<host>[\w.-]+)/")
_WITHOUT_SCHEME = re.compile(r"(?:[\w-]+\.)+[a-z]{2,}(?:[/?]|$)", re.IGNORECASE)
_CREDENTIALS = re.compile(r"^(\w+://)[^/?#]*@")
_MIRROR = re.compile(r"^(?:www\d?|m|amp)\.(?=.*\.)")
_ESCAPES = re.compile(r"(?:%[0-9a-fA-F]{2})+")
_TRACKING = re.compile(
    r"(?:(?:utm|mtm|pk|ns|wt|mc|hsa)[_.][\w.]+|at_(?:medium|campaign|custom\d|link_\w+|format"
    r"|bbc_team|ptr_\w+)|fbclid|gclid|gclsrc|dclid|gbraid|wbraid|msclkid|yclid|twclid|igshid|_ga"
    r"|_gl|_hsenc|_hsmi|mkt_tok|cmp|cmpid|ocid|ncid|icid|intcid|smid|smtyp|xtor|ito|ftag|rss"
    r"|traffic_source|ref_src|ref_url|feedtype|feedname|guccounter|guce_\w+|phpsessid|jsessionid"
    r"|_?amp|amp_\w+|is_?amp|usqp)"
    r"(?:=|$)"
    # These names can also hold an article's id, so only telling values count as tracking.
    r"|(?:ref|referrer|source|src|from|via|mod|cid|emc|partner|origin|output)="
    r"(?:rss|feed|atom|home|twitter|facebook|fb$|newsletter|e?mail|share|social|google)"
    r"|(?:output_?type|output|format|type|view|mode|service|template|variant)=amp(?:html|-type)?$",
    re.IGNORECASE,
)
# A page's AMP copy: /story/amp, /amp/story, /story.amp, /story.amp.html, /amp_articleshow/1.
_AMP_PATH = re.compile(r"/amp(?:html|\.html)?(?=/|$)|\.amp(?=\.html?$|$)|(?<=/)amp_(?=\w+/)")
_FIVE_FIGURES = re.compile(r"[0-9][0-9a-f]{4}")
_NO_DAY = r"(?!(?:19|20)\d\d[01]\d[0-3]\d)"
_NO_SHORT_DATE = r"(?!(?:20\d\d[01]\d|[0-3]\d[01]\d[0-3]\d)\D)"
# The id that a site keeps in an address while the words around it change: last, or before them.
_LAST_NUMBER = re.compile(rf"[-/_=]{_NO_DAY}(\d{{6,}})(?:\.\w+|/)?$")
_LAST_HEX = re.compile(r"-(?=[a-f]*\d)([0-9a-f]{12,32})$")
_LAST_UUID = re.compile(r"([0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12})(?:\.\w+)?$")
_UUID_BEFORE_LAST_DASH = 23
_NUMBER_BEFORE_WORDS = re.compile(
    rf"/(?:[a-z]{{1,2}}-?)?{_NO_DAY}{_NO_SHORT_DATE}(\d{{5,}})[-_/,][^/?]*[^\W\d][^/]*$"
)

# The host without its mirror's prefix, the port, the path, the query and the fragment.
_Parts = tuple[str, str, str, str, str]


def web_address(text: str) -> str:
    """`text` as an http(s) address that is safe to link to, or nothing."""
    if not text.startswith("http"):
        text = "//" + text if _WITHOUT_SCHEME.match(text) else text
        text = "https:" + text if text.startswith("//") else text
    if not (text.isprintable() and (_FRONT_PAGE.match(text) or _ADDRESS.fullmatch(text))):
        return ""
    return text.replace(" ", "%20")


def absolute_address(link: str, base: str) -> str:
    """Where a link on the page at `base` leads, if to an http(s) address."""
    link = link.strip().replace("&amp;", "&")
    try:
        # A relative link must not inherit the password in a private feed's address.
        return web_address(urljoin(_CREDENTIALS.sub(r"\1", base), link)) if link else ""
    except ValueError:
        return ""


@lru_cache(maxsize=1)  # several questions are asked of each address in turn
def front_page(url: str) -> str:
    """The shortest link that tells all that `url` tells of its outlet, to remember answers by.

    >>> front_page("https://herald.example/a?id=7"), front_page("https://medium.com/@ana/a")
    ('https://herald.example/', 'https://medium.com/@ana/a')
    """
    front = url[: url.find("/", len("https://")) + 1]
    return front if _outlets_host(front) and "#" not in url and original(url) == url else url


@lru_cache(maxsize=1)
def canonical_url(url: str) -> str:
    """A key shared by all spellings of one article's address. It is not itself an address.

    >>> canonical_url("https://www.herald.example/a/?utm_source=rss&id=7#top")
    'herald.example/a?id=7'
    """
    if not (parts := _original_parts(url)):
        return url.strip()
    host, port, path, query, fragment = parts
    if port not in ("", "80", "443"):
        host += ":" + port
    path = path.rstrip("/")
    key = host + (("amp" in path and _AMP_PATH.sub("", path)) or path)
    if query and (query := _without_tracking(query)):
        key += "?" + query
    if fragment and (route := _route(fragment)):
        key += "#" + route
    return _ESCAPES.sub(_unescape, key) if "%" in key else key


def names_a_page(canonical: str) -> bool:
    """Some exports give every article its site's front page."""
    return "/" in canonical or "?" in canonical or "#" in canonical


def article_number(canonical: str) -> str:
    """`2087654` for `herald.example/2087654-fire` and for `herald.example/fire-2087654`."""
    # The first three patterns reach the end, so each can only begin near the last dash.
    dash = canonical.rfind("-")
    number = (
        _LAST_NUMBER.search(canonical, dash)
        or _LAST_HEX.match(canonical, dash)
        or _LAST_UUID.match(canonical, dash - _UUID_BEFORE_LAST_DASH)
        or _NUMBER_BEFORE_WORDS.search(canonical)
    )
    return number[1] if number and _FIVE_FIGURES.search(canonical) else ""


def host_of(url: str) -> str:
    parts = _split(url)
    return _host(parts["host"]) if parts else ""


@lru_cache(maxsize=1)
def publisher_of(url: str) -> str:
    """The site that a link leads to: `bbc.co.uk` for `https://news.bbc.co.uk/1`."""
    if not (parts := _original_parts(url)):
        return ""
    host, _, path, _, _ = parts
    return site_at(host, path)


def section_of(url: str) -> str:
    if not (parts := _original_parts(url)) or (front_page(url) == url and is_opaque(url)):
        return ""
    host, _, path, _, _ = parts
    return section_from_address(host, path)


@lru_cache(maxsize=1)
def _split(url: str) -> re.Match[str] | None:
    return _ADDRESS.fullmatch(url) or _ADDRESS.fullmatch(web_address(url.strip()))


def _original_parts(url: str) -> _Parts | None:
    if (front := front_page(url)) != url:
        path, _, query = url[len(front) - 1 :].partition("?")
        return _outlets_host(front), "", path, query, ""
    if not (parts := _split(original(url)) or _split(url)):
        return None
    host, port, path, query, fragment = parts.groups("")
    # Google News varies the query of one link with the reader's edition.
    return _host(host), port, path, "" if is_google_link(parts.string) else query, fragment


@lru_cache(maxsize=10_000)
def _outlets_host(front: str) -> str:
    """Nothing where the rest of a link may name the outlet, as on a platform or an aggregator."""
    if not (parts := _FRONT_PAGE.fullmatch(front)) or "google." in front or is_opaque(front):
        return ""
    host = _host(parts["host"])
    return "" if names_blogs_by_path(host) else host


@lru_cache(maxsize=10_000)
def _host(host: str) -> str:
    return _MIRROR.sub("", host.lower().rstrip("."))


def _without_tracking(query: str) -> str:
    pairs = [pair for pair in query.replace("&amp;", "&").split("&") if pair]
    kept = [pair for pair in pairs if not _TRACKING.match(pair)]
    return "&".join(sorted(kept, key=lambda pair: pair.partition("=")[0]))


def _route(fragment: str) -> str:
    """Single-page sites keep the article's address in the fragment."""
    if fragment.startswith(("!", "/", "id=")):
        return fragment.lstrip("!").strip("/")
    return ""


def _unescape(escapes: re.Match[str]) -> str:
    """Decode all but the characters whose escaping changes an address's meaning."""
    text = unquote(escapes[0], errors="surrogateescape")
    return "".join(
        char if char.isalnum() or char in "-._~,'()!:" else quote(char, "", None, "surrogateescape")
        for char in text
    )
