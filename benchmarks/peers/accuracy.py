"""Newsfold with its defaults, and each peer with its best threshold for the corpus."""

from collections.abc import Callable, Iterator, Sequence
from functools import cache
from pathlib import Path

from benchmarks.methods import read_corpus
from benchmarks.peers.rivals import AVERAGE_LINKAGE, PEERS, Peer, Terms
from benchmarks.tables import markdown
from evaluation.gold.types import Gold
from evaluation.metrics.overlaps import Overlaps
from evaluation.metrics.partitions import bcubed
from evaluation.replay import Replayer
from evaluation.scoring import score
from events.clustering.settings import Settings

# TextClust's time grows with the square of the number of articles.
LARGEST_FOR_TEXT_CLUST = 2000
STEP = 0.025
STEPS = range(1, 33)
OWN_ROWS = {
    "Newsfold, final": ("bcubed_f1", "{:.3f}"),
    "Newsfold, as first decided": ("first_decided_bcubed_f1", "{:.3f}"),
    "Newsfold, false first stories": ("first_story_false_alarm", "{:.1%}"),
    "Newsfold, missed first stories": ("first_story_miss", "{:.1%}"),
}


def table(corpora: Sequence[Path], *, thorough: bool) -> str:
    names = ["B-cubed F1 (best threshold)", *OWN_ROWS, *PEERS]
    columns = [[f"`{path.parent.name}`", *_column(read_corpus(path), thorough)] for path in corpora]
    return markdown(zip(names, *columns, strict=True))


def climb(quality: Callable[[int], float], start: int) -> int:
    """Walk uphill until no step, and no double step, does better."""
    while True:
        near = [step for step in range(start - 2, start + 3) if step in STEPS]
        if quality(best := max(near, key=quality)) <= quality(start):
            return start
        start = best


def _column(gold: Gold, thorough: bool) -> Iterator[str]:
    replayer = Replayer(gold)
    method = replayer.method(Settings())
    scores = score(gold, replayer.replay(method))
    yield from (form.format(scores[key]) for key, form in OWN_ROWS.values())
    documents = replayer.documents(method)
    labelled = [documents[label.position].bag.counts for label in gold.labels]
    # Average linkage is quick, and its best threshold is a near start for the slow peers.
    linkage = _best(PEERS[AVERAGE_LINKAGE], labelled, gold, start=8)
    for name, peer in PEERS.items():
        if name == AVERAGE_LINKAGE:
            yield _cell(*linkage)
        elif thorough or len(labelled) <= LARGEST_FOR_TEXT_CLUST:
            yield _cell(*_best(peer, labelled, gold, start=linkage[1] + 3))
        else:
            yield "not run"


def _best(peer: Peer, articles: Terms, gold: Gold, start: int) -> tuple[float, int]:
    @cache
    def quality(step: int) -> float:
        return bcubed(Overlaps(gold.events(), peer(articles, step * STEP))).f()

    best = climb(quality, min(start, STEPS[-1]))
    return quality(best), best


def _cell(f1: float, step: int) -> str:
    return f"{f1:.3f} ({step * STEP:g})"
