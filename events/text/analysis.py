"""Placeholder for the agreed interface; replaced by the real analysis."""

from dataclasses import dataclass

REPRESENTATIONS = ("token", "stem", "lemma", "3-gram", "4-gram", "5-gram")


@dataclass(slots=True)
class Bag:
    """An article's analysed text. A term is named by a stable signed 63-bit hash of its text."""

    counts: dict[int, int]


class Analyser:
    language: str
    representation: str  # the one in use: "stem" becomes n-grams where there is no stemmer
    version: str  # changes whenever the same text could give another Bag

    def analyse(self, title: str, text: str) -> Bag:
        raise NotImplementedError

    def spellings(self, title: str, text: str) -> dict[int, tuple[str, str]]:
        """Map each term of analyse() to its own text and to the word as the article writes it."""
        raise NotImplementedError
