"""Finds the few stories that a group of articles is worth comparing with."""

from typing import NamedTuple, Self

import numpy as np

from newsfold.kernels import Array, kernel, prefetch
from newsfold.kernels.ranking import keep_largest
from newsfold.stories.profiles import KEYS, NAMES, SOUNDS, WORDS, Profile
from newsfold.stories.window import Window

CANDIDATES = 3
# So many of the group's keys are followed, each through so many of its latest uses.
SEARCH_KEYS, SEARCH_DEPTH = 12, 48


class Search(NamedTuple):
    """Room for finding candidates, which end up in `stories` with their `scores`."""

    stories: Array
    scores: Array
    keys: Array
    key_scores: Array
    met: Array
    sums: Array  # for each slot; all zero between searches
    damping: Array  # for each size of story

    @classmethod
    def empty(cls, slots: int) -> Self:
        return cls(
            np.zeros(CANDIDATES, np.int64),
            np.zeros(CANDIDATES),
            np.zeros(SEARCH_KEYS, np.int64),
            np.zeros(SEARCH_KEYS),
            np.zeros(SEARCH_KEYS * SEARCH_DEPTH + 1, np.uint32),
            np.zeros(slots),
            np.array([size**0.7 for size in range(SEARCH_DEPTH + 1)]),
        )


@kernel
def find_candidates(window: Window, group: Profile, own: int, search: Search) -> int:
    """The other stories that lately used most of the group's heaviest keys. Returns how many."""
    index, sums, keys = window.by_key, search.sums, 0
    for at in range(group.sizes[KEYS]):
        tally, weights = group.tallies[at], group.weights[at]
        weight = weights[WORDS] + 0.6 * weights[SOUNDS] + 0.7 * weights[NAMES]
        if weight > 0 and index.keys[tally.key].uses > tally.having:
            keys = keep_largest(
                search.keys, search.key_scores, keys, SEARCH_KEYS, tally.key, weight
            )
    for rank in range(keys):
        key = index.keys[search.keys[rank]]
        for back in range(0, min(key.uses, SEARCH_DEPTH), 16):
            prefetch(index.uses, key.start + key.uses - 1 - back)
    met, total, count = 0, 1e-9, 0
    for rank in range(keys):
        weight = search.key_scores[rank] * search.key_scores[rank]
        total += weight
        key, steps = index.keys[search.keys[rank]], 0
        at = key.start + key.uses
        while at > key.start and steps < SEARCH_DEPTH:
            at -= 1
            story = window.story_at[index.uses[at] >> 1]
            if story != own:
                search.met[met] = story
                met += sums[story] == 0
                sums[story] += weight
                steps += 1
    for story in search.met[:met]:
        size = min(window.slots[story].story_size, SEARCH_DEPTH)
        score, sums[story] = sums[story] / total / search.damping[size], 0
        count = keep_largest(search.stories, search.scores, count, CANDIDATES, story, score)
    return count
