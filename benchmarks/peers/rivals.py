"""The two peers, fed the terms that Newsfold's own analysis finds.

A threshold is the least cosine at which a peer groups articles.
"""

from collections.abc import Callable, Sequence
from typing import Any

Terms = Sequence[dict[int, int]]
Peer = Callable[[Terms, float], list[int]]


def text_clust(articles: Terms, threshold: float) -> list[int]:
    """Online. With no fading it keeps its one-article clusters, and scores best."""
    return _run_text_clust(articles, radius=1 - threshold, fading_factor=0, auto_merge=False)


def fading_text_clust(articles: Terms, threshold: float) -> list[int]:
    """With river's defaults, which soon drop a one-article cluster: quicker, and less accurate."""
    return _run_text_clust(articles, radius=1 - threshold)


def average_linkage(articles: Terms, threshold: float) -> list[int]:
    """Sees every article at once."""
    # Each peer imports its own library, so that neither counts in the other's memory.
    from sklearn.cluster import AgglomerativeClustering
    from sklearn.feature_extraction import DictVectorizer
    from sklearn.feature_extraction.text import TfidfTransformer
    from sklearn.metrics.pairwise import cosine_distances

    vectors = TfidfTransformer(sublinear_tf=True).fit_transform(
        DictVectorizer().fit_transform(articles)
    )
    model = AgglomerativeClustering(
        None, metric="precomputed", linkage="average", distance_threshold=1 - threshold
    )
    return model.fit_predict(cosine_distances(vectors)).tolist()


def _run_text_clust(articles: Terms, **options: Any) -> list[int]:
    from river.cluster import TextClust

    chosen: list[int] = []

    class Recording(TextClust):
        """`learn_one` keeps its choice to itself, and `predict_one` would double the time."""

        def _get_closest_mc(self, *args: Any) -> tuple[int | None, float]:
            closest, distance = super()._get_closest_mc(*args)
            chosen.append(self._cluster_id if closest is None else closest)
            return closest, distance

    model = Recording(**options)
    for terms in articles:
        if terms:
            model.learn_one(terms)
        else:
            chosen.append(-1 - len(chosen))
    merged = {old: each.id for each in model.micro_clusters.values() for old in each.merged_ids}
    return [merged.get(cluster, cluster) for cluster in chosen]


TEXT_CLUST, FADING, AVERAGE_LINKAGE = "TextClust", "TextClust, fading", "Average linkage"
PEERS: dict[str, Peer] = {
    TEXT_CLUST: text_clust,
    FADING: fading_text_clust,
    AVERAGE_LINKAGE: average_linkage,
}
