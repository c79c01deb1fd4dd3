"""The stored form of an article's terms, shared by every method.

Little-endian: the number of terms (4 bytes) and of figures (1), the figures (8 each), then the
terms (8 each), their weights (2 each) and their counts (2 each). A method may append bytes of its
own, which are its extension.
"""

import math
import struct
from collections.abc import Collection, Sequence
from functools import lru_cache
from typing import NamedTuple

# Weights are whole numbers of 1/SCALE, so sums of them are exact in any order.
SCALE = 1 << 15
LARGEST_COUNT = 0xFFFF

HEADER = struct.Struct("<IB")


class Vector(NamedTuple):
    terms: Sequence[int]
    counts: Sequence[int]
    weights: Sequence[int]  # as `freeze` gave them
    figures: Sequence[float]  # the method's own, such as a seed power


def freeze(weights: Collection[float]) -> list[int]:
    """Scale weights, none negative, to length SCALE. Decide with these: they are what is stored."""
    factor = SCALE / (math.hypot(*weights) or 1.0)
    return [int(weight * factor + 0.5) for weight in weights]


def pack(
    terms: Collection[int],
    counts: Collection[int],
    weights: Collection[int],
    figures: Collection[float] = (),
) -> bytes:
    """Keeps the terms' order and the figures exactly; a count stops at LARGEST_COUNT."""
    if max(counts, default=0) > LARGEST_COUNT:
        counts = [min(count, LARGEST_COUNT) for count in counts]
    sizes = len(terms), len(figures)
    return _layout(*sizes).pack(*sizes, *figures, *terms, *weights, *counts)


def extension_of(vector: bytes) -> bytes:
    return vector[_layout(*HEADER.unpack_from(vector)).size :]


def unpack(vector: bytes) -> Vector:
    size, figure_count = HEADER.unpack_from(vector)
    values = _layout(size, figure_count).unpack_from(vector)
    terms = 2 + figure_count
    weights, counts = terms + size, terms + 2 * size
    return Vector(values[terms:weights], values[counts:], values[weights:counts], values[2:terms])


def weights_of(vector: bytes) -> dict[int, float]:
    """Each term's weight, at unit length: the product of two such vectors is their cosine."""
    terms, _, weights, _ = unpack(vector)
    length = math.hypot(*weights) or 1.0
    return {term: weight / length for term, weight in zip(terms, weights, strict=True)}


@lru_cache(maxsize=2048)
def _layout(size: int, figure_count: int) -> struct.Struct:
    return struct.Struct(f"{HEADER.format}{figure_count}d{size}q{2 * size}H")
