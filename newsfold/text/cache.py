"""A bounded memo whose hits cost one dictionary look-up."""

from collections.abc import Callable
from typing import TypeVar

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
