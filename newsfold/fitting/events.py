"""Collects the examples that `c3m`'s network is fitted on.

They come from the method's own decisions, mistakes included, and not from the gold events: a scorer
that had only seen perfect events would not know what to make of the ones that it builds.
"""

from collections import Counter
from collections.abc import Callable, Hashable, Mapping, Sequence
from dataclasses import replace

import numpy as np

from newsfold.clustering.c3m import C3M
from newsfold.clustering.settings import Settings
from newsfold.clustering.types import DAY
from newsfold.fitting import arrangements
from newsfold.fitting.arrangements import Corpus
from newsfold.fitting.network import Examples, Training, fit_network
from newsfold.scorer.network import Network

# How much the examples from each arrangement count.
SHARES: dict[Callable[[Corpus], Corpus], float] = {
    arrangements.as_published: 1.0,
    arrangements.few_events: 0.7,
    arrangements.top_events: 0.4,
    arrangements.searches: 0.3,
    arrangements.headlines: 0.3,
    arrangements.newest_day_first: 0.15,
    arrangements.undated: 0.1,
    arrangements.new_streams: 0.2,
    arrangements.handfuls: 0.3,
    arrangements.quiet: 0.07,
}
# A corpus without times of day is not rearranged but for few events.
UNTIMED_SHARES = {arrangements.as_published: 0.8, arrangements.few_events: 0.5}
# A corpus with more labels than this counts no more than one with this many.
FULL_CORPUS = 1300
# Even odds are too high a bar: an event that misses an early article often stays in pieces.
EAGERNESS = 0.3
ONE_WORD_DOUBT = 4.0  # in log-odds

ROUGH = Training(units=16, steps=400, noise=0.3)
FINAL = Training(units=32, steps=2500, noise=0.3, networks=2)

Tick = Callable[[], object]


def examples_from(
    corpus: Corpus, settings: Settings, directions: Mapping[str, int], tick: Tick
) -> Examples:
    """From two replays: under a rule of thumb, and under a network fitted on that first replay.

    No other corpus has a part in them, so leaving this one out of a fit leaves no trace of it.
    """
    first = _replay(corpus, settings, _rule_of_thumb(list(directions)), tick)
    if not len(first.rows):
        return first
    rough = network_from([first], directions, ROUGH)
    return Examples.joined([first, _replay(corpus, settings, rough, tick)])


def network_from(
    examples: Sequence[Examples], directions: Mapping[str, int], training: Training
) -> Network:
    network = fit_network(directions, Examples.joined(examples), training)
    return replace(network, constant=network.constant + EAGERNESS)


def final_network(examples: Sequence[Examples], directions: Mapping[str, int]) -> Network:
    """With one more unit, which is 1 where two sides of one language share a single stem.

    Labelled corpora have too few such pairs of short titles for a fit to learn to doubt them.
    """
    network = network_from(examples, directions, FINAL)
    slopes = {"narrowness": 50, "same_language": 5}
    unit = np.array([slopes.get(name, 0) for name in directions], np.float32)
    return replace(
        network,
        hidden=np.column_stack([network.hidden, unit]),
        biases=np.append(network.biases, np.float32(1 - unit.sum())),
        output=np.append(network.output, np.float32(-ONE_WORD_DOUBT)),
    )


def _rule_of_thumb(columns: list[str]) -> Network:
    """Joins on a high cover that no rival shares, or on a strong likeness in sound."""
    slopes = {"cover": 22.0, "rival_cover": -4.0, "guest_size": -1.0}
    direct = np.array([slopes.get(name, 0) for name in columns], np.float32)
    hidden = np.array([[name == "mean_foreign_sound"] for name in columns], np.float32)
    bounds = np.full(len(columns), 100, np.float32)
    bias, output = np.array([-0.2], np.float32), np.array([32], np.float32)
    return Network(tuple(columns), -bounds, bounds, hidden, bias, output, direct, -6.0)


def _replay(corpus: Corpus, settings: Settings, network: Network, tick: Tick) -> Examples:
    timed = len({each.document.time % DAY for each in corpus}) > 2
    scale = min(1.0, FULL_CORPUS / sum(bool(each.events) for each in corpus))
    parts = []
    for arrange, share in (SHARES if timed else UNTIMED_SHARES).items():
        examples = _examples(C3M(settings, network), arrange(corpus), len(network.evidence), tick)
        parts.append(examples._replace(weights=examples.weights * np.float32(share * scale)))
    return Examples.joined(parts)


def _examples(method: C3M, corpus: Corpus, columns: int, tick: Tick) -> Examples:
    """One for every pair of sides that the method compares, if both have a labelled article."""
    gold = [each.events[0] if each.events else None for each in corpus]
    gold_sizes, rows, outcomes = Counter(gold), [], []

    def gold_events(numbers: list[int]) -> Counter[Hashable]:
        return Counter([event for n in reversed(numbers) if (event := gold[n]) is not None])

    for document in arrangements.renumbered(corpus):
        tick()
        for compared in method.trace(document):
            if (guests := gold_events(compared.guests)) and (hosts := gold_events(compared.hosts)):
                rows.append(compared.evidence[:columns].astype(np.float32))
                outcomes.append(_outcome(guests, hosts, gold_sizes))
    matrix = np.array(rows, np.float32).reshape(-1, columns)
    return Examples(matrix, *np.array(outcomes, np.float32).reshape(-1, 2).T)


def _outcome(
    guests: Counter[Hashable], hosts: Counter[Hashable], gold_sizes: Counter[Hashable]
) -> tuple[float, float]:
    """The share of pairs that belong together, and the example's weight.

    B-cubed has more at stake between two large sides, and less in each of the many decisions
    about one large gold event.
    """
    pairs, articles = guests.total() * hosts.total(), guests.total() + hosts.total()
    together = sum(count * hosts[event] for event, count in guests.items())
    gold_size = gold_sizes[guests.most_common(1)[0][0]]
    return together / pairs, (2 * pairs / articles) ** 0.5 / max(gold_size / 4, 1) ** 0.25
