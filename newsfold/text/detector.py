"""Applies py3langid's model to many samples at once, in arrays. The scores are the library's own.

The model is an automaton that finds runs of bytes, and a naive Bayes weight for each run.
"""

import unicodedata
from collections.abc import Callable, Sequence
from itertools import pairwise

import numpy as np


class Detector:
    """It takes a moment to load. `code_of` renames the model's languages, and may merge some."""

    def __init__(self, code_of: Callable[[str], str] = str) -> None:
        from py3langid.langid import MODEL_FILE, LanguageIdentifier

        model = LanguageIdentifier.from_model_file(MODEL_FILE)
        self.codes = list(map(code_of, model.nb_classes))  # A language may stand several times.
        self._weights, self._priors = model.nb_ptc, model.nb_pc
        self._moves = np.asarray(model.tk_nextmove)
        self._moves_start = np.asarray(model.tk_row, np.intp) * 256
        self._run_ending = np.array(model.tk_output, np.int32)  # in each state, or -1

    def scores(self, samples: Sequence[str]) -> np.ndarray:
        """Each sample's log probability under each code, or zeros if it holds no known run."""
        encoded = list(map(_encoded, samples))
        owners = np.repeat(np.arange(len(samples)), list(map(len, encoded)))
        runs = self._run_ending[self._states(b"".join(encoded), owners)]
        owners, runs, counts = self._counted(owners[runs >= 0], runs[runs >= 0])
        # Widening the weights from 16 bits is slow, so it is done once for each run.
        distinct, rows = np.unique(runs, return_inverse=True)
        weights, strengths = self._weights[distinct].astype(np.float32), np.log1p(counts)
        scores = np.zeros((len(samples), len(self.codes)))
        bounds = owners.searchsorted(np.arange(len(samples) + 1)).tolist()
        for sample, (start, end) in enumerate(pairwise(bounds)):
            if start < end:
                scores[sample] = strengths[start:end] @ weights[rows[start:end]] + self._priors
        return scores

    def _states(self, text: bytes, owners: np.ndarray) -> np.ndarray:
        """The state after each byte. Each round looks one byte further back, and runs are short."""
        letters, continues = np.frombuffer(text, np.uint8), owners[1:] == owners[:-1]
        before = np.zeros(len(letters), np.intp)
        while True:
            after: np.ndarray = self._moves.take(self._moves_start.take(before) + letters)
            carried = after[:-1] * continues
            if np.array_equal(carried, before[1:]):
                return after
            before[1:] = carried

    def _counted(self, owners: np.ndarray, runs: np.ndarray) -> tuple[np.ndarray, ...]:
        """Each sample's runs once, with their counts, in the order in which the library adds."""
        pairs = owners * len(self._weights) + runs
        _, firsts, times = np.unique(pairs, return_index=True, return_counts=True)
        counts = np.zeros(len(runs), np.float32)
        counts[firsts] = times
        kept = counts > 0
        return owners[kept], runs[kept], counts[kept]


def _encoded(sample: str) -> bytes:
    text = unicodedata.normalize("NFC", sample.lower() if sample.isupper() else sample)
    return text.encode("utf-8", "surrogatepass")
