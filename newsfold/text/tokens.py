"""Cuts text into tokens and character n-grams."""

import re
import string
import unicodedata

import regex

# Scripts that put no space between a word and the next, or (Hangul) its particles.
_UNSPACED = (
    r"[[\p{scx=Han}\p{scx=Hiragana}\p{scx=Katakana}\p{Hangul}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}"
    r"\p{Tibetan}]&&[\p{L}\p{M}]&&[^\x00-\u0dff]]"
)
_SPACED = rf"[[\p{{L}}\p{{N}}\p{{M}}]--{_UNSPACED}]"
_WORD = rf"(?=[\p{{L}}\p{{N}}]){_SPACED}+"
_WORDS = regex.compile(rf"{_UNSPACED}+|{_WORD}", regex.V1)
_TOKENS = regex.compile(rf"{_UNSPACED}+|{_WORD}(?:[-.,@/]{_WORD})*", regex.V1)
_STARTS_UNSPACED = regex.compile(_UNSPACED, regex.V1)
_POSSESSIVE = regex.compile(r"(?<=\w)['’][sS]\b|\u00ad")
_FIRST_UNSPACED = "\u0e00"
_MAY_BE_UNSPACED = re.compile(r"[^\0-\u0dff]")
_PUNCTUATION = ".,:;!?()'\"‘’“”„"
# The apostrophe and the underscore bear on possessives, and `<=>` combine with a following mark.
_WITHIN_PIECES = f"{string.ascii_letters}{string.digits}'_<=>"


def _spacing_table(kept: str) -> bytes:
    return bytes(byte if byte > 127 or chr(byte) in kept else ord(" ") for byte in range(256))


_SPACING = {False: _spacing_table(_WITHIN_PIECES), True: _spacing_table(_WITHIN_PIECES + "-.,@/")}


def pieces(text: str, compounds: bool) -> list[bytes]:
    """The text in UTF-8, cut at the ASCII characters that no token depends on.

    The pieces hold the same `tokens` as the text, and most are one token. Bytes are much quicker
    to cut than text, and smaller to keep.

    >>> pieces("Rijeka's port (1.5 km).", compounds=False)
    [b"Rijeka's", b'port', b'1', b'5', b'km']
    """
    return spaced(text, compounds).split()


def spaced(text: str, compounds: bool) -> bytes:
    """Its `pieces`, with one or more spaces between them."""
    return text.encode("utf-8", "surrogatepass").translate(_SPACING[compounds])


def text_of(piece: bytes) -> str:
    return piece.decode("utf-8", "surrogatepass")


def tokens(text: str, *, compounds: bool = True) -> list[str]:
    """Runs of letters and digits, as written; a compound keeps single `- . , @ /` inside.

    >>> tokens("Covid-19 costs Rijeka's port 1.5 million.")
    ['Covid-19', 'costs', 'Rijeka', 'port', '1.5', 'million']
    """
    # Most calls bring one word, bare or with its punctuation.
    if text.isascii() and text.isalnum():
        return [text]
    text = unicodedata.normalize("NFKC", text)
    if (word := text.strip(_PUNCTUATION)).isalnum() and not _MAY_BE_UNSPACED.search(word):
        return [word]
    text = _POSSESSIVE.sub("", text)
    return (_TOKENS if compounds else _WORDS).findall(text)


def is_unspaced(token: str) -> bool:
    return token >= _FIRST_UNSPACED and _STARTS_UNSPACED.match(token) is not None


def ngrams(text: str, size: int) -> list[str]:
    """Every run of `size` characters, or the text itself where it is shorter.

    >>> ngrams("_imaju_", 4)
    ['_ima', 'imaj', 'maju', 'aju_']
    """
    return [text[start : start + size] for start in range(max(1, len(text) - size + 1))]
