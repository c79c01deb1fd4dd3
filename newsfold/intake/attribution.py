"""Credits an article to its outlet, whoever passed it on."""

from functools import lru_cache
from typing import TYPE_CHECKING

from newsfold.intake import limits
from newsfold.intake.addresses import front_page, host_of, publisher_of, web_address
from newsfold.intake.cleaning import plain_line
from newsfold.intake.incoming import Incoming
from newsfold.intake.publishers import publisher_name, site_of
from newsfold.intake.redirects import is_google_link, is_opaque, original, unwrapped
from newsfold.intake.titles import drop_site_name, split_signature

if TYPE_CHECKING:
    from newsfold.intake.feed_formats import FeedDocument, FeedEntry

LONGEST_OUTLET = 40
# These show other outlets' articles at addresses of their own.
_PORTALS = ("msn.com", "bing.com", "google.com")


def attribute(article: Incoming) -> None:
    """Turn the link, source and title as given into the outlet's address, name and headline."""
    link, source = article.url, article.publisher
    signature, front = "", front_page(link)
    if link and front == link:  # It may lead elsewhere.
        article.url = web_address(unwrapped(link)) or link
        article.is_relayed = article.url != link or is_opaque(link)
        signature = _drop_signature(article) if is_google_link(link) else ""
    article.publisher, names = _outlet(source, front, signature)
    drop_site_name(article, *names)


def attribute_entry(article: Incoming, entry: "FeedEntry", feed: "FeedDocument") -> None:
    """Complete an attributed article from what its feed says of the entry's source and itself."""
    outlet, site = plain_line(entry.source_name[: limits.PUBLISHER]), site_of(article.url)
    if not site or site in _PORTALS:
        stated = site_of(entry.source_url[: limits.URL]) or publisher_name(outlet, "")
        feeds_own = "" if site or is_google_link(article.url) else site_of(feed.site)
        article.publisher = (stated or feeds_own or article.publisher)[: limits.PUBLISHER]
    given = article.given_title or article.title
    if outlet and given.endswith(signature := f" - {outlet}"):
        article.title, article.given_title = given.removesuffix(signature), given
    drop_site_name(article, feed.title, article.publisher, outlet, host_of(article.url))


@lru_cache(maxsize=10_000)
def _outlet(source: str, link: str, signature: str) -> tuple[str, tuple[str, ...]]:
    """The publisher, and the names that it may have put on a title."""
    url = web_address(unwrapped(link)) or link
    names = source, host_of(original(url)), publisher_of(url)
    return publisher_name(source, link, signature), names


def _drop_signature(article: Incoming) -> str:
    """Google News has no lead: its text is the headline and outlet again, then other outlets'."""
    headline, signature = split_signature(article.title, article.text)
    words = " ".join(article.text.split())
    is_echo = (
        headline and words.startswith(headline) and len(words) < len(headline) + LONGEST_OUTLET
    )
    if signature and words.startswith(f"{headline} {signature}"):
        article.text = ""
    elif is_echo and is_opaque(article.url):
        article.text, signature = "", signature or words[len(headline) :].strip()
    if headline != article.title:
        article.title, article.given_title = headline, article.title
    return signature
