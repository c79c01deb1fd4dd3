"""Memory for kernels to work in."""

from itertools import accumulate

import numpy as np
from numpy.typing import DTypeLike

from newsfold.kernels import Array

CACHE_LINE = 64


def zeros_together(*layouts: tuple[int | tuple[int, ...], DTypeLike]) -> list[Array]:
    """Arrays of these shapes and types, in one block.

    numpy asks for huge pages for a large block, which makes reading it at random much quicker.

    >>> [each.tolist() for each in zeros_together((2, "u1"), ((1, 2), "f8"))]
    [[0, 0], [[0.0, 0.0]]]
    """
    sizes = (int(np.prod(shape)) * np.dtype(kind).itemsize for shape, kind in layouts)
    *starts, end = accumulate((size + -size % CACHE_LINE for size in sizes), initial=0)
    block = np.zeros(end + CACHE_LINE, np.uint8)
    skipped = -block.ctypes.data % CACHE_LINE
    placed = zip(layouts, starts, strict=True)
    return [np.ndarray(shape, kind, block, skipped + start) for (shape, kind), start in placed]
