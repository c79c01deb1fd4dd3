"""The evidence that two groups of articles are one affair.

Changing the figures, or how one is worked out, needs a new fit of the scorer's "stories" network.
"""

import math

from newsfold.kernels import Array, kernel
from newsfold.stories.profiles import (
    EVENTS,
    KEYS,
    NAMES,
    PLAIN,
    SAMPLED,
    SOUNDS,
    VIEW_NAMES,
    VIEWS,
    WHOLE,
    Profile,
    cohesion,
    place_of,
)
from newsfold.stories.window import NONE, Window

RAISES, LOWERS, EITHER = 1, -1, 0
# The share of a story's name that is always enough.
MOST_ASKED = 0.85

_IN_EACH_VIEW = {
    "shared": RAISES,  # the product of the two vectors
    "broad": RAISES,  # their cosine without the one key that gives most
    "owned": EITHER,  # the product, as far as its keys are used nowhere else
    "vote": EITHER,  # how far the other uses of the smaller group's keys lie in the larger
    "smaller_norm": EITHER,
    "larger_norm": EITHER,
}
SHARED, BROAD, OWNED, VOTE, SMALLER_NORM, LARGER_NORM = range(0, 6 * VIEWS, VIEWS)
_OTHERS = {
    "cohesion": RAISES,  # of the shared names
    "smaller_size": EITHER,
    "larger_size": EITHER,
    "smaller_events": EITHER,
    "larger_events": EITHER,
    "gap": LOWERS,
    "same_language": EITHER,
    "same_publisher": LOWERS,
}
(
    SHARED_COHESION, SMALLER_SIZE, LARGER_SIZE,
    SMALLER_EVENTS, LARGER_EVENTS, GAP, SAME_LANGUAGE, SAME_PUBLISHER, FIGURES,
) = range(6 * VIEWS, 6 * VIEWS + 9)  # fmt: skip

# Each figure, with the direction in which it may move the score.
EVIDENCE = {
    f"{view}_{figure}": direction
    for figure, direction in _IN_EACH_VIEW.items()
    for view in VIEW_NAMES
} | _OTHERS


@kernel
def compare(window: Window, smaller: Profile, larger: Profile, figures: Array) -> None:
    for index in range(FIGURES):
        figures[index] = 0
    _sum_shared_keys(window, smaller, larger, figures)
    figures[SHARED_COHESION] /= figures[SHARED + NAMES] + 0.5
    for view in range(VIEWS):
        one, other, shared = smaller.norms[view], larger.norms[view], figures[SHARED + view]
        beside = max(shared - figures[BROAD + view], 0.0)
        figures[BROAD + view] = math.sqrt(beside / math.sqrt(one * other))
        figures[SHARED + view] = math.log(1 + shared)
        figures[OWNED + view] = math.log(1 + figures[OWNED + view])
        figures[VOTE + view] = math.sqrt(figures[VOTE + view] / one)
        figures[SMALLER_NORM + view] = math.log(1 + one)
        figures[LARGER_NORM + view] = math.log(1 + other)
    figures[SMALLER_SIZE] = window.logs[smaller.sizes[WHOLE]]
    figures[LARGER_SIZE] = window.logs[larger.sizes[WHOLE]]
    figures[SMALLER_EVENTS] = window.logs[smaller.sizes[EVENTS]]
    figures[LARGER_EVENTS] = window.logs[larger.sizes[EVENTS]]
    _compare_articles(window, smaller, larger, figures)


@kernel
def _sum_shared_keys(window: Window, smaller: Profile, larger: Profile, figures: Array) -> None:
    """BROAD is left holding the greatest part of SHARED."""
    for at in range(smaller.sizes[KEYS]):
        tally = smaller.tallies[at]
        there = place_of(window, larger, tally.key)
        if there == NONE:
            continue
        our_share = tally.having / smaller.sizes[SAMPLED]
        their_share = larger.tallies[there].having / larger.sizes[SAMPLED]
        ours, theirs = our_share * smaller.sizes[WHOLE], their_share * larger.sizes[WHOLE]
        key = window.by_key.keys[tally.key]
        owned = min((ours + theirs) / (key.uses + 1), 1.0)
        vote = min(theirs / (max(key.uses - ours, 0.0) + 2), 1.0)
        our_weights, their_weights = smaller.weights[at], larger.weights[there]
        for view in range(VIEWS):
            weight = our_weights[view]
            part = weight * their_weights[view]
            figures[SHARED + view] += part
            figures[BROAD + view] = max(figures[BROAD + view], part)
            figures[OWNED + view] += part * owned
            figures[VOTE + view] += weight * weight * vote
        figures[SHARED_COHESION] += our_weights[NAMES] * their_weights[NAMES] * cohesion(key)


@kernel
def _compare_articles(window: Window, smaller: Profile, larger: Profile, figures: Array) -> None:
    seconds, languages, publishers = 0, 0, 0
    for ours in smaller.sample[: smaller.sizes[SAMPLED]]:
        one = window.articles[ours]
        for theirs in larger.sample[: larger.sizes[SAMPLED]]:
            other = window.articles[theirs]
            seconds += abs(one.time - other.time)
            languages += one.language == other.language
            publishers += one.publisher != NONE and one.publisher == other.publisher
    pairs = smaller.sizes[SAMPLED] * larger.sizes[SAMPLED]
    figures[GAP] = math.log(1 + seconds / pairs / 3600)
    figures[SAME_LANGUAGE], figures[SAME_PUBLISHER] = languages / pairs, publishers / pairs


@kernel
def name_missing(window: Window, story: Profile, other: Profile) -> float:
    """How far the other group lacks the name that the story goes by.

    That is its heaviest name or two, or its heaviest words if it has no name. Stems follow
    inflection and sounds cross languages, so either will do. A story whose articles share no name
    asks for little.
    """
    least, each, their_each = 1.0, 1 / story.sizes[SAMPLED], 1 / other.sizes[SAMPLED]
    for by_sound in (False, True):
        total, usual, carried = 1e-30, 0.0, 0.0
        for at in range(story.sizes[KEYS]):
            tally, weights = story.tallies[at], story.weights[at]
            root = (weights[NAMES] + 0.25 * weights[PLAIN]) * ((weights[SOUNDS] > 0) == by_sound)
            cube, share = root * root * root, tally.having * each
            weight, there = cube * cube, place_of(window, other, tally.key)
            total, usual = total + weight, usual + weight * share
            if there != NONE:
                carried += weight * min(other.tallies[there].having * their_each / share, 1.0)
        asked = min(1.6 * usual / total - 0.2, MOST_ASKED)
        least = min(least, max(asked - carried / total, 0.0))
    return least
