"""Takes the names of the outlet and its sections off a title, since they would group by outlet."""

import re
from functools import lru_cache

from newsfold.intake.incoming import Incoming
from newsfold.intake.sections import is_known_section
from newsfold.intake.sites import is_host, is_name_of, letters, site_at, spelling

LONGEST_SIGNATURE, LONGEST_NAME, LONGEST_SECTION = 7, 5, 3  # in words
# A title of more parts is a list, and trying each of its parts would be slow.
MOST_PARTS = 12

_SEPARATOR = re.compile(r" (?:[-|–—·•»«]|::|--) ")
_SITE_WORDS = re.compile(r"^the|(?:news|online|portal)$")
_PLAIN_SECTION = re.compile(
    r"(?:[\w.&]+ ){1,2}(?:news|vijesti|vesti)|local|national|regional|home|features|uk|us",
    re.IGNORECASE,
)


def drop_site_name(article: Incoming, *names: str) -> None:
    """Clean the article's title, keeping the given one, by which it may already be stored."""
    title = without_site_name(article.title, *names)
    if title != article.title:
        article.title, article.given_title = title, article.given_title or article.title


def without_site_name(title: str, *names: str) -> str:
    """Drop the publisher's own name from either end of a title, with the section beside it.

    >>> without_site_name("Bridge reopens | Local news | The Daily Herald", "dailyherald.example")
    'Bridge reopens'
    """
    if not _SEPARATOR.search(title):
        return _without_name_before_colon(title, names)
    title = _without_leading_name(title, names)
    cuts = _cuts(title)
    ends = [cut.start() for cut in cuts[1:]] + [len(title)]
    for cut, end in zip(cuts, ends, strict=False):
        if _names_site(title[cut.end() : end], names, is_last=end == len(title)):
            return _without_sections(title[: cut.start()], cut[0])
    if cuts and cuts[-1][0] == " | " and _is_section(title[cuts[-1].end() :]):
        return title[: cuts[-1].start()] if " " in title[: cuts[-1].start()] else title
    return title


def split_signature(title: str, text: str) -> tuple[str, str]:
    """The headline, and the outlet's name that an aggregator put after it, if there is one."""
    splits = [(title[: cut.start()], title[cut.end() :]) for cut in _cuts(title) if cut[0] == " - "]
    # Google News repeats both as the text, which settles it when the name has a dash of its own.
    opening = " ".join(text[: 2 * len(title)].split())
    for headline, name in splits:
        if opening.startswith(f"{headline} {name}"):
            return headline, name
    if splits and _could_be_name(splits[-1][1], LONGEST_SIGNATURE):
        return splits[-1]
    return title, ""


def longer_titles(given: str) -> list[str]:
    """The forms that a title takes when only some of the names around it are dropped."""
    cuts = _cuts(given)
    return [given, *(given[: cut.start()] for cut in cuts), *(given[c.end() :] for c in cuts[:1])]


def _cuts(title: str) -> list[re.Match[str]]:
    return list(_SEPARATOR.finditer(title))[-MOST_PARTS:]


def _without_leading_name(title: str, names: tuple[str, ...]) -> str:
    if cut := _SEPARATOR.search(title):
        first, rest = title[: cut.start()], title[cut.end() :]
        if letters(first) in _spellings(names) and " " in rest:
            return rest
    return _without_name_before_colon(title, names)


def _without_name_before_colon(title: str, names: tuple[str, ...]) -> str:
    first, _, rest = title.partition(": ")
    # One word before a colon is often the place that a site is named after: "Zagreb: …".
    is_name = " " in rest and spelling(first) in _whole_spellings(names, with_hosts=" " in first)
    return rest if is_name else title


def _without_sections(title: str, separator: str) -> str:
    """Between bars, any short last part is a section. Dashes also occur within headlines."""
    for cut in reversed(_cuts(title)):
        rest, part = title[: cut.start()], title[cut.end() :]
        is_label = cut[0] == separator == " | " and _could_be_name(part, LONGEST_SECTION)
        is_label = is_label and len(rest.split()) > LONGEST_SECTION
        if not (is_label or (_is_section(part) and " " in rest)):
            break
        title = rest
    return title


def _is_section(part: str) -> bool:
    is_known = is_known_section(part) or bool(_PLAIN_SECTION.fullmatch(part))
    return is_known and _could_be_name(part, LONGEST_SECTION)


def _could_be_name(part: str, most_words: int) -> bool:
    starts_well = not part[:1].islower() or is_host(part) or not part.split()[0].islower()
    return starts_well and len(part.split()) <= most_words and not part.endswith(("?", "…", "..."))


def _names_site(part: str, names: tuple[str, ...], *, is_last: bool) -> bool:
    name, spellings, words = letters(part.removeprefix("www.")), _spellings(names), part.split()
    if name in spellings or _SITE_WORDS.sub("", name) in spellings:
        return True
    if not 1 < len(words) <= LONGEST_NAME:
        return False
    if words[0].isupper() and letters(words[0]) in spellings:  # a call sign: "WXYZ Channel 7"
        return True
    return is_last and any(_is_full_name(words, site_at(each)) for each in names if is_host(each))


def _is_full_name(words: list[str], site: str) -> bool:
    """`Harbour Herald` for herald.example, but not `Herald Square Closed`."""
    is_capitalised = all(not word[0].islower() or len(word) <= 4 for word in words[1:])
    name = " ".join(words)
    if not (words[0][0].isupper() and is_capitalised and is_name_of(name, site)):
        return False
    return len(words) == 2 or not is_name_of(" ".join(words[:-1]), site)


@lru_cache(maxsize=10_000)
def _whole_spellings(names: tuple[str, ...], *, with_hosts: bool) -> frozenset[str]:
    return frozenset(spelling(name) for name in names if name and (with_hosts or not is_host(name)))


@lru_cache(maxsize=10_000)
def _spellings(names: tuple[str, ...]) -> frozenset[str]:
    """Each name, or each label of a host, alone and with those after it."""
    found = set()
    for name in names:
        labels = [letters(label) for label in name.removeprefix("www.").split(".", 4)]
        for at in range(max(1, len(labels) - 1)):
            found |= {labels[at], "".join(labels[at:])}
    return frozenset(found | {each.removeprefix("the") for each in found}) - {""}
