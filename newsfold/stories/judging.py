"""Scores a group of articles against the stories that it may belong to."""

import math
from typing import NamedTuple, Self

import numpy as np

from newsfold.kernels import Array, kernel
from newsfold.scorer.kernels import Weights, log_odds_of
from newsfold.stories.candidates import Search, find_candidates
from newsfold.stories.evidence import FIGURES, compare, name_missing
from newsfold.stories.profiles import SAMPLE, SAMPLED, WHOLE, Profile, draw_profile
from newsfold.stories.window import NONE, Window

# A candidate is scored if the search gave it this much, and this share of what it gave the best.
FAINTEST, SHARE_OF_BEST = 0.2, 0.4
# A group of so many articles has a name, and what lacks that name loses log odds. One day's labels
# cannot teach this, yet without it one fire's story gathers every fire of the week.
ESTABLISHED, NAME_PENALTY = 16, 5.0
# Below these log odds the name is not worth looking for.
HOPELESS = -2.0

# The items of `Judge.counters`. OLDEST is the number of the first article within reach.
CHANGES, TRACED, OLDEST = range(3)

_CHANGE = np.dtype(
    # Its event is NONE where a whole story merges.
    [*((name, "i8") for name in ("article", "event", "source", "target")), ("score", "f8")]
)


class Trace(NamedTuple):
    """The comparisons that were made, for fitting."""

    evidence: Array
    samples: Array  # of the two groups, padded with NONE
    sizes: Array  # of the two groups


class Judge(NamedTuple):
    """The scorer's weights, the room that judging needs, and what it finds."""

    network: Weights
    group: Profile
    story: Profile
    search: Search
    figures: Array
    changes: Array
    trace: Trace  # kept while there is room
    counters: Array

    @classmethod
    def of(cls, network: Weights, slots: int, changes: int, traced: int) -> Self:
        """With room for so many changes, and for so many comparisons in the trace."""
        trace = Trace(
            np.empty((traced, FIGURES), np.float32),
            np.full((traced, 2, SAMPLE), NONE, np.int32),
            np.empty((traced, 2), np.int32),
        )
        room = Profile.empty(0), Profile.empty(1), Search.empty(slots), np.zeros(FIGURES)
        return cls(network, *room, np.empty(changes, _CHANGE), trace, np.zeros(OLDEST + 1, int))


@kernel
def is_old(window: Window, judge: Judge, story: int) -> bool:
    """Whether the story began before the days within reach, so that its size there says little."""
    return abs(window.slots[story].number) < judge.counters[OLDEST]


@kernel
def _is_established(window: Window, judge: Judge, story: int, size: int) -> bool:
    return size >= ESTABLISHED or is_old(window, judge, story)


@kernel
def best_story(window: Window, judge: Judge, own: int, event: int) -> tuple[int, float]:
    """The best other story for one event of the story `own`, or for all of it if that is NONE."""
    slots, search = window.slots, judge.search
    size = slots[own].story_size if event == NONE else slots[event].event_size
    draw_profile(window, judge.group, own, event, event != NONE, size)
    established = size >= ESTABLISHED or (event == NONE and is_old(window, judge, own))
    best, best_score = NONE, -math.inf
    for index in range(find_candidates(window, judge.group, own, search)):
        story = search.stories[index]
        if search.scores[index] <= max(FAINTEST, SHARE_OF_BEST * search.scores[0]):
            break
        if not (slots[own].corrected and slots[story].corrected):
            score = _score(window, judge, story, event, slots[story].story_size, established)
            if score > best_score:
                best, best_score = story, score
    return best, best_score


@kernel
def score_staying(window: Window, judge: Judge, own: int, event: int) -> float:
    """The score of the event that `best_story` was last asked about, with the rest of its story."""
    rest = window.slots[own].story_size - window.slots[event].event_size
    return _score(window, judge, own, event, rest, judge.group.sizes[WHOLE] >= ESTABLISHED)


@kernel
def _score(
    window: Window, judge: Judge, story: int, event: int, size: int, established: bool
) -> float:
    """The log odds that the group belongs with the story's `size` articles outside the event."""
    group, other = judge.group, judge.story
    draw_profile(window, other, story, event, False, size)
    smaller, larger = (group, other) if group.sizes[WHOLE] <= size else (other, group)
    compare(window, smaller, larger, judge.figures)
    if judge.counters[TRACED] < len(judge.trace.evidence):
        _trace(judge)
    score, missing = log_odds_of(judge.figures, judge.network), 0.0
    if score > HOPELESS:
        if established:
            missing = name_missing(window, group, other)
        if _is_established(window, judge, story, size):
            missing = max(missing, name_missing(window, other, group))
    return score - NAME_PENALTY * missing


@kernel
def _trace(judge: Judge) -> None:
    trace, row = judge.trace, judge.counters[TRACED]
    judge.counters[TRACED] += 1
    for index in range(FIGURES):
        trace.evidence[row][index] = judge.figures[index]
    for profile in (judge.group, judge.story):
        trace.sizes[row][profile.side] = profile.sizes[WHOLE]
        for index in range(profile.sizes[SAMPLED]):
            trace.samples[row][profile.side][index] = profile.sample[index]
