"""Takes out of a page's text what its publisher repeats on other pages."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping
from hashlib import blake2b

PAGES_REMEMBERED = 40

Pages = dict[str, list[str]]  # a page's fingerprint to those of its paragraphs


def fingerprint(*parts: str) -> str:
    return blake2b("\0".join(parts).encode(), digest_size=6).hexdigest()


def paragraph_prints(text: str) -> list[str]:
    return sorted({_paragraph_print(paragraph) for paragraph in text.splitlines()})


def repeated_in(pages: Mapping[str, Iterable[str]]) -> set[str]:
    counts = Counter(paragraph for paragraphs in pages.values() for paragraph in paragraphs)
    return {paragraph for paragraph, count in counts.items() if count > 1}


def own_text(text: str, repeated: set[str]) -> str:
    return "\n".join(line for line in text.splitlines() if _paragraph_print(line) not in repeated)


def is_about(text: str, summary: str) -> bool:
    """Whether `text` takes up the words of a title and lead, as a consent wall does not."""
    wanted = _word_starts(summary)
    return len(wanted & _word_starts(text)) >= len(wanted) / 4


def _paragraph_print(paragraph: str) -> str:
    # A notice may differ in a count or a date: "You have 2 free articles left".
    return fingerprint(*re.findall(r"[^\W\d]+", paragraph.casefold()))


def _word_starts(text: str) -> set[str]:
    """Four letters at a time: blind to endings, and of use where words have no spaces."""
    return set(re.findall(r"\w{4}", text.casefold()))
