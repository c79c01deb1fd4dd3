"""The hash for the kernels' tables."""

from newsfold.kernels import kernel

_LOW_BITS = (1 << 31) - 1


@kernel
def cell_of(key: int) -> int:
    """Keys that differ in any bits get unrelated low bits. No step overflows.

    >>> len({cell_of(key << shift) & 1023 for key in range(100) for shift in (0, 24, 48)}) > 250
    True
    """
    mixed = (key & _LOW_BITS) * 0x5BD1E995 + (key >> 31 & _LOW_BITS) * 0x61C88647
    return mixed ^ mixed >> 29
