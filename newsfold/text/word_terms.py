"""Finds the terms and sounds of one language's words, all the new words of a batch at once."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from collections.abc import Set as AbstractSet
from dataclasses import dataclass
from hashlib import blake2b
from itertools import chain

import numpy as np

from newsfold.text.cache import WordCache
from newsfold.text.language import Reducer, lemmatiser_for, stemmer_for
from newsfold.text.piece_table import PieceTable
from newsfold.text.sounds import sounds_of
from newsfold.text.stopwords import format_words_for, stop_words_for
from newsfold.text.tokens import is_unspaced, ngrams, spaced, text_of, tokens

FALLBACK = "4-gram"
LONGEST_TOKEN = 60

Spelling = tuple[int, tuple[str, str]]
# Gives the texts of the terms of each token, which is in lower case.
_Reduction = Callable[[list[str]], Sequence[Sequence[str]]]


def term_id(text: str) -> int:
    return int.from_bytes(blake2b(text.encode(), digest_size=8).digest(), "big", signed=True) >> 1


def _term_ids(texts: Iterable[str]) -> np.ndarray:
    digests = [blake2b(text.encode(), digest_size=8).digest() for text in texts]
    return np.frombuffer(b"".join(digests), ">i8") >> 1


@dataclass(frozen=True)
class Rules:
    representation: str
    stop_words: bool | None
    format_words: bool
    porter: bool
    compounds: bool
    stem_lengths: Mapping[str, int]


class WordTerms:
    """One language's terms for each word, remembered because words repeat."""

    def __init__(self, language: str, rules: Rules) -> None:
        english = language == "en"
        stops = english if rules.stop_words is None else rules.stop_words
        self.language = language
        self.representation, self._reduce = _reduction(language, rules)
        self._stop_words = stop_words_for(language) if stops else frozenset()
        if rules.format_words:
            self._stop_words |= format_words_for(language)
        self._compounds = rules.compounds
        self.spellings = WordCache(self._spellings_of_words)
        self._pieces = PieceTable(self._pack_pieces)

    def packed(self, texts: Iterable[str]) -> list[bytes]:
        """The tokens of each text, as `Features` holds them."""
        return self._pieces.cut([spaced(text, self._compounds) for text in texts]).packed()

    def spellings_of(self, terms: AbstractSet[int], text: str) -> dict[int, tuple[str, str]]:
        """These terms as the text last writes them, and perhaps others that stand beside them."""
        cut = self._pieces.cut([spaced(text, self._compounds)])
        backwards = cut.tokens.view("<i8")[-2::-2]
        found, from_end = np.unique(backwards, return_index=True)
        last = len(backwards) - 1 - from_end[np.isin(found, list(terms), assume_unique=True)]
        holding = cut.pieces[np.unique(cut.piece_bounds.searchsorted(last, "right") - 1)]
        return dict(self._spellings_of_words(*map(text_of, map(self._pieces.piece, holding))))

    def _spellings_of_words(self, *words: str) -> tuple[Spelling, ...]:
        written = [token for word in words for token in tokens(word, compounds=self._compounds)]
        return tuple(
            (term_id(text), (text, text if is_unspaced(token) else token[:LONGEST_TOKEN]))
            for token, texts in zip(written, self._texts_of(written), strict=True)
            for text in texts
        )

    def _pack_pieces(self, new: bytes) -> tuple[np.ndarray, np.ndarray]:
        cut = [tokens(word, compounds=self._compounds) for word in text_of(new).split(" ")]
        pairs, sizes = self._pack_tokens(list(chain.from_iterable(cut)))
        return pairs, np.diff(np.cumsum([0, *sizes])[np.cumsum([0, *map(len, cut)])])

    def _pack_tokens(self, written: list[str]) -> tuple[np.ndarray, Iterable[int]]:
        """Of a word that gives several terms, only the first carries the sound."""
        texts = self._texts_of(written)
        spoken: list[str] = []
        for token, own in zip(written, texts, strict=True):
            if not own or is_unspaced(token):  # Each pair of characters stands for a word.
                spoken += own
            elif len(own) == 1:
                spoken.append(token[:LONGEST_TOKEN])
            else:
                spoken += [token[:LONGEST_TOKEN], *[""] * (len(own) - 1)]
        pairs = np.empty((len(spoken), 2), "<i8")
        pairs[:, 0], pairs[:, 1] = _term_ids(chain.from_iterable(texts)), sounds_of(spoken)
        return pairs, map(len, texts)

    def _texts_of(self, written: list[str]) -> list[Sequence[str]]:
        lowered, stop_words = list(map(str.lower, written)), self._stop_words
        return [
            () if token in stop_words else ngrams(token, 2) if is_unspaced(token) else texts
            for token, texts in zip(lowered, self._reduce(lowered), strict=True)
        ]


def _reduction(language: str, rules: Rules) -> tuple[str, _Reduction]:
    """The nearest representation that the language has tools for, and its terms for tokens."""
    wanted = rules.representation
    if wanted == "token":
        return wanted, _one_term(str)
    if wanted == "lemma" and (lemmatise := lemmatiser_for(language)):
        return wanted, _one_term(lemmatise)
    porter = rules.porter and language == "en" and wanted == "stem"
    if wanted in ("lemma", "stem") and (stem := stemmer_for("porter" if porter else language)):
        return "stem", _one_term(stem, rules.stem_lengths.get(language))
    name = wanted if wanted.endswith("-gram") else FALLBACK
    size = int(name[0])
    return name, lambda words: [ngrams(f"_{word[:LONGEST_TOKEN]}_", size) for word in words]


def _one_term(reduce: Reducer, length: int | None = None) -> _Reduction:
    """The terms of tokens that are all letters are cut to `length`."""

    def reduce_all(words: list[str]) -> list[tuple[str]]:
        texts = [reduce(start := word[:LONGEST_TOKEN]).lower() or start for word in words]
        if not length:
            return list(zip(texts))
        return [
            (text[:length] if word.isalpha() else text,)
            for word, text in zip(words, texts, strict=True)
        ]

    return reduce_all
