"""Gets the compiled kernels ready at a moment when nothing waits on them."""

from functools import cache

from newsfold.clustering.c3m import C3M
from newsfold.clustering.c3m.window import SPARE_ARTICLES
from newsfold.clustering.settings import Settings
from newsfold.clustering.types import Document
from newsfold.kernels import insisting
from newsfold.stories.linker import StoryLinker
from newsfold.text.analysis import Analyser
from newsfold.text.features import Features


@cache
def warm_up() -> None:
    """After an upgrade they compile for half a minute, so call it before taking a lock."""
    features = Features.of_counts(dict.fromkeys(range(40), 1))
    first, *others = (Document(n, 0, None, features) for n in range(1, SPARE_ARTICLES + 3))
    method, linker = C3M(Settings()), StoryLinker()
    with insisting(compiled=True):
        Analyser(representation="token").analyse("Warm", "")
        verdict = method.decide(first)
        linker.link([(first, verdict)])
        method.count(verdict.member)
        # So many more outgrow the first arrays of both.
        method.admit_all(others)
        for document in others:
            linker.count(document, verdict.event)
        linker.forget(0)


if __name__ == "__main__":
    warm_up()
