"""The similar pairs among a period's articles, ranked, in memory that grows with the articles."""

from collections.abc import Iterable

import numpy as np
from scipy.sparse import csr_array

from events.clustering.batch import product_rows

# A pair is kept only if it is among either article's nearest so many.
NEAREST = 200


class Links:
    """The pairs at or above the threshold, ranked from the most similar, the earlier first."""

    def __init__(self, vectors: csr_array, threshold: float) -> None:
        firsts, seconds, similarities = _ranked_pairs(vectors, threshold)
        self.firsts: list[int] = firsts.tolist()
        self.seconds: list[int] = seconds.tolist()
        self.similarities: list[float] = similarities.tolist()
        ends = np.stack([firsts, seconds], axis=1).ravel()
        by_article = np.argsort(ends, kind="stable")
        self._starts = np.searchsorted(ends[by_article], np.arange(vectors.shape[0] + 1))
        self._ranks = by_article // 2
        self._neighbours = ends[by_article ^ 1]
        self._strengths = similarities[self._ranks]

    def later_than(self, article: int, rank: int, free: np.ndarray) -> Iterable[tuple[int, int]]:
        """The rank and the other article of its later pairs with a free one."""
        ranks, neighbours = self._ranks[self._span(article)], self._neighbours[self._span(article)]
        kept = (ranks > rank) & free[neighbours]
        return zip(ranks[kept].tolist(), neighbours[kept].tolist(), strict=True)

    def nearer_than(self, article: int, similarity: float) -> list[int]:
        span = self._span(article)
        return self._neighbours[span][self._strengths[span] > similarity].tolist()

    def _span(self, article: int) -> slice:
        return slice(self._starts[article], self._starts[article + 1])


def _ranked_pairs(vectors: csr_array, threshold: float) -> tuple[np.ndarray, ...]:
    size = vectors.shape[0]
    codes, values = [], []
    for article, similarities in enumerate(product_rows(vectors, vectors)):
        similarities[article] = 0
        nearest = _nearest(similarities, threshold)
        codes.append(np.minimum(article, nearest) * size + np.maximum(article, nearest))
        values.append(similarities[nearest])
    pairs, found_at = np.unique(np.concatenate(codes), return_index=True)
    strengths = np.concatenate(values)[found_at]
    order = np.argsort(-strengths, kind="stable")
    return *np.divmod(pairs[order], size), strengths[order]


def _nearest(similarities: np.ndarray, threshold: float) -> np.ndarray:
    linked = np.flatnonzero((similarities >= threshold) & (similarities > 0))
    if len(linked) <= NEAREST:
        return linked
    linked = linked[similarities[linked] >= np.partition(similarities[linked], -NEAREST)[-NEAREST]]
    return linked[np.argsort(-similarities[linked], kind="stable")[:NEAREST]]
