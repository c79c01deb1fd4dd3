"""Bounded memos whose hits cost one dictionary look-up."""

from collections import defaultdict
from collections.abc import Callable, Iterable
from itertools import islice
from typing import Any, TypeVar

Word = TypeVar("Word", str, bytes)
Value = TypeVar("Value")

CAPACITY = 200_000
LONGEST_KEY = 40


class WordCache(dict[Word, Value]):
    """Computes a missing word's value. Starts afresh when full, so memory stays level."""

    def __init__(self, compute: Callable[[Word], Value], capacity: int = CAPACITY) -> None:
        self._compute: Callable[[Word], Value] = compute
        self._capacity = capacity

    def __missing__(self, word: Word) -> Value:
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
        # A missing key gets an empty buffer, which is filled once the whole batch has been seen.
        self._values: defaultdict[bytes, Any] = defaultdict(bytearray)

    def __len__(self) -> int:
        return len(self._values)

    def values_of(self, batch: Iterable[list[bytes]]) -> list[list[bytes]]:
        known, value_of = len(self._values), self._values.__getitem__
        try:
            found = [list(map(value_of, keys)) for keys in batch]
            if len(self._values) > known:
                self._fill(list(islice(reversed(self._values), len(self._values) - known)))
        except BaseException:
            self._values.clear()  # An unfilled buffer must not pass for a value.
            raise
        return found

    def _fill(self, new: list[bytes]) -> None:
        values = self._values
        for key, value in zip(new, self._compute(new), strict=True):
            values[key].extend(value)
            if len(key) <= LONGEST_KEY:
                values[key] = value
            else:
                del values[key]
        if len(values) > self._capacity:
            values.clear()
