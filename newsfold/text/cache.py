"""Bounded memos whose hits cost one dictionary look-up."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from itertools import chain
from typing import TypeVar

Value = TypeVar("Value")

CAPACITY = 200_000
LONGEST_KEY = 40


class WordCache(dict[str, Value]):
    """Computes a missing word's value. Starts afresh when full, so memory stays level."""

    def __init__(self, compute: Callable[[str], Value], capacity: int = CAPACITY) -> None:
        self._compute = compute
        self._capacity = capacity

    def __missing__(self, word: str) -> Value:
        value = self._compute(word)
        if len(word) <= LONGEST_KEY:
            if len(self) >= self._capacity:
                self.clear()
            self[word] = value
        return value


class BatchCache:
    """As `WordCache`, but all the keys that a batch lacks are computed in one call."""

    def __init__(
        self, compute: Callable[[list[bytes]], Iterable[bytes]], capacity: int = CAPACITY
    ) -> None:
        self._compute = compute
        self._capacity = capacity
        self._values: dict[bytes, bytes] = {}

    def __len__(self) -> int:
        return len(self._values)

    def values_of(self, keys: list[bytes]) -> list[bytes]:
        try:
            return list(map(self._values.__getitem__, keys))
        except KeyError:
            with self._holding(keys) as value_of:
                return list(map(value_of, keys))

    def joined(self, groups: list[list[bytes]]) -> list[bytes]:
        """The values of each group's keys, end to end."""
        with self._holding(chain.from_iterable(groups)) as value_of:
            return [b"".join(map(value_of, keys)) for keys in groups]

    @contextmanager
    def _holding(self, keys: Iterable[bytes]) -> Iterator[Callable[[bytes], bytes]]:
        """Every key can be looked up within the block. The bounds apply again after it."""
        if new := list(set(keys).difference(self._values)):
            self._values.update(zip(new, self._compute(new), strict=True))
        yield self._values.__getitem__
        for key in [key for key in new if len(key) > LONGEST_KEY]:
            del self._values[key]
        if len(self._values) > self._capacity:
            self._values.clear()
