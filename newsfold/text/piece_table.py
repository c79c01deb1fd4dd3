"""Remembers the tokens of each piece of text, so that a batch of known words costs no Python."""

import secrets
from collections.abc import Callable, Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from newsfold.kernels import Array, OuterKernel, kernel
from newsfold.kernels.arrays import zeros_together
from newsfold.kernels.hashing import cell_of
from newsfold.text.features import TOKEN

# Past either of these it starts afresh, so that memory stays level.
MOST_PIECES, MOST_LETTERS = 300_000, 5_000_000
# Kernels measure a job in articles, and a few hundred long ones are still a small job.
LETTERS_AN_ARTICLE = 4000

_SPACE = ord(" ")
_PRIME = (1 << 31) - 1
_PIECES, _LETTERS, _MULTIPLIER = range(3)
_PACKED = np.dtype(f"V{TOKEN.size}")


class Known(NamedTuple):
    """Pieces are numbered in the order in which they first came."""

    figures: Array
    table: Array  # a hash table from a piece to one more than its number
    starts: Array  # of each piece in `letters`, and of the next
    letters: Array  # the pieces, each followed by a space


class Cut(NamedTuple):
    """Some texts' pieces and tokens, end to end."""

    pieces: Array  # their numbers
    tokens: Array
    piece_bounds: Array  # in `tokens`
    text_bounds: Array  # in `tokens`

    def packed(self) -> list[bytes]:
        """Each text's tokens, as `Features` holds them."""
        tokens = self.tokens.tobytes()
        return [tokens[a:b] for a, b in pairwise((self.text_bounds * TOKEN.size).tolist())]


class PieceTable:
    def __init__(self, pack: Callable[[bytes], tuple[Array, Array]]) -> None:
        """`pack` takes pieces between spaces, and gives their tokens and how many each has."""
        self._pack = pack
        self._forget()

    def __len__(self) -> int:
        return int(self._known.figures[_PIECES])

    def cut(self, texts: Sequence[bytes]) -> Cut:
        """The texts' pieces are set apart by spaces. Their numbers hold until the next call."""
        if len(self) > MOST_PIECES or self._known.figures[_LETTERS] > MOST_LETTERS:
            self._forget()
        text = np.frombuffer(bytearray(b" ").join([*texts, b""]), np.uint8)
        ends = np.flatnonzero((text[:-1] != _SPACE) & (text[1:] == _SPACE))
        pieces, before = np.empty(len(ends), np.int32), len(self)
        try:
            self._make_room(len(ends), len(text))
            _number_pieces(len(text) // LETTERS_AN_ARTICLE, self._known, text, pieces)
            self._learn_from(before)
        except BaseException:
            self._forget()  # A piece must not be known without its tokens.
            raise
        firsts = self._firsts[pieces]
        sizes = self._firsts[pieces + 1] - firsts
        bounds = np.concatenate([[0], sizes.cumsum()])
        places = np.repeat(firsts - bounds[:-1], sizes) + np.arange(bounds[-1])
        text_starts = np.cumsum([0, *(len(each) + 1 for each in texts)])
        return Cut(pieces, self._tokens[places], bounds, bounds[ends.searchsorted(text_starts)])

    def piece(self, number: int) -> bytes:
        starts = self._known.starts
        return self._known.letters[starts[number] : starts[number + 1] - 1].tobytes()

    def _forget(self) -> None:
        self._known = _allocate(0, 0)
        self._tokens = np.zeros(0, _PACKED)
        self._firsts = np.zeros(1, np.int64)  # each piece's first token, and the next piece's

    def _make_room(self, pieces: int, letters: int) -> None:
        old = self._known
        pieces, letters = pieces + len(self), letters + (used := int(old.figures[_LETTERS]))
        if pieces >= len(old.starts) or letters > len(old.letters):
            self._known = _allocate(2 * pieces, 2 * letters)
            numbers = np.empty(old.figures[_PIECES], np.int32)
            _number_pieces(used // LETTERS_AN_ARTICLE, self._known, old.letters[:used], numbers)

    def _learn_from(self, first: int) -> None:
        if first < len(self):
            starts, letters = self._known.starts, self._known.letters
            tokens, sizes = self._pack(letters[starts[first] : starts[len(self)] - 1].tobytes())
            used = self._firsts[first]
            self._tokens = _written(self._tokens, used, tokens.ravel().view(_PACKED))
            self._firsts = _written(self._firsts, first + 1, used + np.cumsum(sizes))


def _allocate(pieces: int, letters: int) -> Known:
    cells = 1 << (2 * pieces).bit_length()
    known = Known(*zeros_together((3, "i8"), (cells, "i4"), (pieces + 1, "i4"), (letters, "u1")))
    # Nobody can then write words that all fall in one cell.
    known.figures[_MULTIPLIER] = 256 + secrets.randbelow(_PRIME - 256)
    return known


def _written(array: Array, start: int, values: Array) -> Array:
    """The array with the values from `start` on, or a longer copy of it."""
    if (stop := start + len(values)) > len(array):
        array = np.concatenate([array[:start], np.zeros(2 * stop - start, array.dtype)])
    array[start:stop] = values
    return array


@OuterKernel
def _number_pieces(_: int, known: Known, text: Array, numbers: Array) -> int:
    """The text ends with a space."""
    count, start, key, multiplier = 0, 0, 0, known.figures[_MULTIPLIER]
    for at in range(len(text)):
        if text[at] != _SPACE:
            key = key * multiplier + text[at]
            key = (key & _PRIME) + (key >> 31)
            key = (key & _PRIME) + (key >> 31)
            continue
        if at > start:
            numbers[count] = _number_of(known, text, start, at + 1 - start, key)
            count += 1
        start, key = at + 1, 0
    return count


@kernel
def _number_of(known: Known, text: Array, start: int, size: int, key: int) -> int:
    """`size` counts the piece's space too, so that no longer piece can match."""
    mask = len(known.table) - 1
    cell = cell_of(key) & mask
    while known.table[cell]:
        first, same = known.starts[known.table[cell] - 1], 0
        while same < size and known.letters[first + same] == text[start + same]:
            same += 1
        if same == size:
            return known.table[cell] - 1
        cell = (cell + 1) & mask
    number, used = known.figures[_PIECES], known.figures[_LETTERS]
    for offset in range(size):
        known.letters[used + offset] = text[start + offset]
    known.figures[_PIECES], known.figures[_LETTERS] = number + 1, used + size
    known.table[cell], known.starts[number + 1] = number + 1, used + size
    return number
