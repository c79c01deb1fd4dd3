"""Finds the few articles of a batch that could be one another's repeats, without making keys."""

import html
from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import compress, count

from newsfold.intake.addresses import article_number, canonical_url
from newsfold.intake.incoming import Incoming
from newsfold.intake.sameness import titles_of


def possible_repeats(articles: Sequence[Incoming]) -> set[int]:
    """The positions of those that share an address, a number in it, an id or a title with another.

    Every key in `newsfold.intake.identity` is made from one of these. So a register that holds only
    this batch would find each of the other articles new, and would never offer it as a candidate.
    """
    addresses = [canonical_url(each.url) if each.url else "" for each in articles]
    misread = [
        (at, canonical_url(html.unescape(each.url)))
        for at, each in enumerate(articles)
        if "&" in each.url
    ]
    longer = [
        (at, title)
        for at, each in enumerate(articles)
        if each.given_title
        for title in titles_of(each)
    ]
    return (
        _sharing(addresses, misread)
        | _sharing(list(map(article_number, addresses)))
        | _sharing([each.given_id for each in articles])
        | _sharing([each.title or each.text for each in articles], longer)
    )


def _sharing(values: list[str], others: Iterable[tuple[int, str]] = ()) -> set[int]:
    """The positions whose value, or one of whose `others`, is also another position's."""
    others = [(at, other) for at, other in others if other != values[at]]
    counts = Counter(values)
    counts.update(other for _, other in others)
    shared = {value for value, times in counts.items() if times > 1 and value}
    found = set(compress(count(), map(shared.__contains__, values)))
    return found | {at for at, other in others if other in shared}
