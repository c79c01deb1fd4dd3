"""Folds a word to how it roughly sounds, so that names and loan words meet across languages."""

import re
from collections.abc import Iterable, Sequence

import numpy as np
from anyascii import anyascii

from newsfold.text.tokens import tokens

# A sound is one number: up to LETTERS letters of LETTER_BITS each, the first in the lowest bits,
# and above them the flags.
LETTER_BITS = 6
LETTERS = 10
CAPITALISED = 1 << 60
NUMBER = 1 << 61

_DIGRAPHS = {"sch": "s", "sz": "s", "sh": "s", "zh": "s", "cz": "k", "ch": "k", "kh": "k"}
_DIGRAPHS |= {"ph": "f", "th": "t", "qu": "kv", "x": "ks", "ou": "u", "oo": "u", "ee": "i"}
_DIGRAPH = re.compile("|".join(_DIGRAPHS))
_ALIKE = str.maketrans("wyjcqz", "viikks")
_DOUBLED = re.compile(r"([a-z])(?=\1)")
_ALPHABET = b"abcdefghijklmnopqrstuvwxyz0123456789"
_CODES = np.array([_ALPHABET.find(byte) + 1 for byte in range(256)], np.int64)  # 0 for no letter


class _Latin(dict[int, str]):
    """A table for `str.translate`, which is several times quicker than anyascii's own loop."""

    def __missing__(self, character: int) -> str:
        return self.setdefault(character, anyascii(chr(character)).lower())


_LATIN = _Latin()


def fold(word: str) -> str:
    """The word in Latin letters, with those that languages exchange made one.

    >>> fold("Zelensky"), fold("Zełenski"), fold("Зеленский")
    ('selenski', 'selenski', 'selenski')
    """
    plain = _DIGRAPH.sub(lambda match: _DIGRAPHS[match[0]], word.translate(_LATIN))
    return _DOUBLED.sub("", plain.translate(_ALIKE))


def sound_of(word: str) -> int:
    """The word's first folded letters as one number, flagged if it is capitalised or a number."""
    return int(sounds_of([word])[0])


def sounds_of(words: Sequence[str]) -> np.ndarray:
    """The sound of each token, and 0 for an empty one."""
    # A text that is all ASCII is folded several times as fast.
    latin = [word if word.isascii() else word.translate(_LATIN) for word in words]
    folded = fold("\n".join(latin)).encode().split(b"\n") if words else []
    codes = _CODES[np.array(folded, f"S{LETTERS}").view(np.uint8).reshape(-1, LETTERS)]
    is_letter = codes > 0
    letters_before = is_letter.cumsum(axis=1) - is_letter
    sounds: np.ndarray = (codes << LETTER_BITS * letters_before).sum(axis=1)
    return sounds | np.fromiter(map(_flag_of, words), np.int64, len(words))


def _flag_of(word: str) -> int:
    if word[:1].isdigit():
        return NUMBER
    return 0 if word.islower() or word.lower() == word else CAPITALISED


def names_alike(text: str, others: Iterable[str]) -> list[str]:
    """The text's names and numbers that begin like one in the others, as the text writes them.

    >>> names_alike("Zełenski odwiedził Bachmut", ["Zelensky visits troops in Bakhmut"])
    ['Zełenski', 'Bachmut']
    """
    known = {opening for other in others for opening in _names_in(other)}
    return [word for opening, word in _names_in(text).items() if opening in known]


def _names_in(text: str) -> dict[str, str]:
    """By their first four folded letters, since the ending changes with the language."""
    words = (each for each in tokens(text, compounds=False) if len(each) > 1)
    return {word if word[0].isdigit() else fold(word)[:4]: word for word in words if _flag_of(word)}
