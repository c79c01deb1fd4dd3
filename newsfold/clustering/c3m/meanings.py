"""Centres the encoder's vectors on their language's mean in the window."""

from collections import defaultdict

import numpy as np

from newsfold.clustering.c3m.candidates import VECTOR_LENGTH
from newsfold.kernels import Array

# A language's mean vector is reckoned as if it had this many more articles that mean nothing, or a
# small stream's one big event would be taken for the language itself.
UNSEEN_VECTORS = 200


class Meanings:
    """An article's meaning is its vector as it came, followed by the vector that is compared."""

    def __init__(self, reach_days: int) -> None:
        self._reach_days = reach_days
        # By day and language: the sum of the vectors, and last their number.
        self._sums: defaultdict[int, dict[int, Array]] = defaultdict(dict)

    def admit(self, encoded: bytes, day: int, language: int) -> bytes:
        """Taking the mean away leaves what an article says, without the language that it is in."""
        if not encoded:
            return b""
        vector, total = _at_length(np.frombuffer(encoded, np.int8)), np.zeros(len(encoded) + 1, int)
        for near in range(day - self._reach_days, day + self._reach_days + 1):
            total += self._sums.get(near, {}).get(language, 0)
        compared = _at_length(vector - total[:-1] / (total[-1] + UNSEEN_VECTORS))
        meaning = vector.tobytes() + compared.tobytes()
        self.count(meaning, day, language)
        return meaning

    def count(self, meaning: bytes, day: int, language: int) -> None:
        if meaning:
            vector, sums = np.frombuffer(meaning, np.int8, len(meaning) // 2), self._sums[day]
            sums[language] = sums.get(language, 0) + np.append(vector.astype(np.int64), 1)

    def forget(self, day: int) -> None:
        self._sums.pop(day, None)


def compared_part(meaning: bytes) -> Array:
    return np.frombuffer(meaning, np.int8)[len(meaning) // 2 :]


def _at_length(vector: Array) -> Array:
    values = vector.astype(np.float64)
    scaled = values * (VECTOR_LENGTH / (np.sqrt(np.square(values).sum()) or 1.0))
    return np.clip(np.rint(scaled), -127, 127).astype(np.int8)
