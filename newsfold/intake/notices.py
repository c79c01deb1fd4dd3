"""Recognises text that says nothing: placeholders, cut excerpts and a site's standing notices."""

import re
from collections import Counter, defaultdict
from collections.abc import Container, Iterable
from itertools import chain, dropwhile, islice, pairwise

_PLACEHOLDER = re.compile(
    r"[-–—.…?]+|undefined|null|none|nan|nat|n/a|(?-i:NA)|<na>|\\n|\[object object\]|\[\]|\{\}"
    r"|\[(?:removed|deleted)\]|#(?:n/a|ref!|value!|name\?|div/0!|num!|null!|spill!|calc!)"
    r"|[(\[]?no (?:title|text|content|description|summary)(?: available| provided)?\.?[)\]]?"
    r"|only available in [a-z ]+ plans?",
    re.IGNORECASE,
)
_LONGEST_PLACEHOLDER = 70
_PLACEHOLDER_OPENINGS = frozenset("-–—.…?uUnNoO<\\[{#(")
# What a scraper gets in place of the article.
_GATE = re.compile(
    r"(?:we|this (?:web)?site)(?: and our partners)? uses? cookies|if you click .accept all"
    r"|please enable (?:js|javascript|cookies)|javascript is (?:disabled|not available|required)",
    re.IGNORECASE,
)
_LONGEST_GATE = 600
_CUT_MARK = re.compile(r"\[\+?\d+ (?:chars|characters|symbols)\]$")
_WORD = re.compile(r"[\u3040-\u9fff\uac00-\ud7af]{2}|[^\W\d_]{4,}")

_REPEATS_OF_A_TEXT, _REPEATS_OF_A_LINE = 3, 4
_EDGE_LINES = 3  # Notices stand above or below an article.
_TITLES_COMPARED = 12
_NAMES_WITHIN = 300  # characters; a lead names its subject early


def is_placeholder(cell: str) -> bool:
    """Whether a program wrote this for want of a value."""
    return len(cell) <= _LONGEST_PLACEHOLDER and bool(_PLACEHOLDER.fullmatch(cell))


def without_placeholders(cells: list[str]) -> list[str]:
    return [
        "" if cell and cell[0] in _PLACEHOLDER_OPENINGS and is_placeholder(cell) else cell
        for cell in cells
    ]


def is_gate(text: str) -> bool:
    """Whether this is only a demand for consent or for scripts."""
    return len(text) <= _LONGEST_GATE and bool(_GATE.match(text))


def without_cut_mark(text: str) -> str:
    """Drop a service's note of how much it left out.

    >>> without_cut_mark("The bridge reope… [+1824 chars]")
    'The bridge reope…'
    """
    mark = text.endswith("]") and _CUT_MARK.search(text, max(0, len(text) - 40))
    return text[: mark.start()].rstrip() if mark else text


def find_notices(articles: Iterable[tuple[str, str]]) -> set[str]:
    """The lines that recur in unrelated articles, each given as its title and plain text.

    An agency's report also recurs under several titles, but those titles share its words or names.
    """
    articles = [(title, text) for title, text in articles if title and text]
    edges = [_edge_lines(text) if "\n" in text else (text,) for _, text in articles]
    counts = Counter(chain.from_iterable(edges))
    recurring = {line for line, times in counts.items() if times >= _REPEATS_OF_A_TEXT}
    titles: dict[str, dict[str, None]] = defaultdict(dict)
    whole_texts = set()
    for (title, text), lines in zip(articles, edges, strict=True):
        if not recurring.isdisjoint(lines):
            whole_texts.add(text)
            for line in recurring.intersection(lines):
                titles[line][title] = None
    return {
        line
        for line, under in titles.items()
        if len(under) >= (_REPEATS_OF_A_TEXT if line in whole_texts else _REPEATS_OF_A_LINE)
        and _are_unrelated(line, islice(under, _TITLES_COMPARED))
    }


def without_notices(text: str, notices: Container[str]) -> str:
    """Drop the notices from both ends of a plain text."""
    if "\n" not in text:
        return "" if text in notices else text
    lines = list(dropwhile(notices.__contains__, text.split("\n")))
    while lines and lines[-1] in notices:
        lines.pop()
    return "\n".join(lines)


def _edge_lines(text: str) -> set[str]:
    lines = text.split("\n")
    return {*lines[:_EDGE_LINES], *lines[-_EDGE_LINES:]}


def _are_unrelated(line: str, titles: Iterable[str]) -> bool:
    words, subjects = _stems(line), [_stems(title) for title in titles]
    names = _stems(" ".join(word for word in line[:_NAMES_WITHIN].split() if word[0].isupper()))
    on_the_line = sum(_echoes(subject, words) or bool(subject & names) for subject in subjects)
    on_each_other = sum(_echoes(one, other) for one, other in pairwise(subjects))
    return 4 * on_the_line < len(subjects) and 2 * on_each_other < len(subjects) - 1


def _echoes(title: set[str], other: set[str]) -> bool:
    return 5 * len(title & other) >= len(title)


def _stems(text: str) -> set[str]:
    """The beginnings of the longer words, which serve as stems in any language."""
    return {word[:5] for word in _WORD.findall(text[:2000].casefold())}
