"""A group's profile: a sample of its articles within reach, and the weight of each key in it.

A group is an event, a story, or a story less one event.
"""

import math
from typing import Any, NamedTuple, Self

import numpy as np

from newsfold.kernels import Array, kernel, prefetch
from newsfold.stories.mentions import IN_TITLE, IS_SOUND, ONE, OPENING_TOKENS, fetch_mentions
from newsfold.stories.window import NONE, OLD_USES, USES, Window, rarity

SAMPLE = 20
# One large event must not stand for its whole story.
MOST_OF_ONE_EVENT = 8

# The ways in which keys are weighed. Each gives a vector.
VIEW_NAMES = ("words", "sounds", "names", "cohesive", "plain", "bursts", "titles")
WORDS, SOUNDS, NAMES, COHESIVE, PLAIN, BURSTS, TITLES = range(VIEWS := len(VIEW_NAMES))

# What the sample shows of one key.
_TALLY = np.dtype(
    [
        ("key", "u4"),
        ("having", "i4"),  # articles
        ("titled", "i4"),  # titles
        ("prominence", "i4"),
        ("language", "i4"),  # of the newest that has it
        ("flags", "i4"),
    ]
)
# The items of `Profile.sizes`: the group's articles, the sample's, its events and its keys.
WHOLE, SAMPLED, EVENTS, KEYS = range(4)


class Profile(NamedTuple):
    """The arrays are room to work in, reused for each group."""

    side: int  # its row of the index's `places`, which has one more than each key's place here
    sample: Array
    tallies: Array
    weights: Array  # for each tally, in each view
    norms: Array  # the summed squares in each view
    sizes: Array

    @classmethod
    def empty(cls, side: int) -> Self:
        room = SAMPLE * 2 * OPENING_TOKENS
        keys = np.zeros(room, _TALLY), np.zeros((room, VIEWS))
        return cls(
            side, np.zeros(SAMPLE, np.uint32), *keys, np.zeros(VIEWS), np.zeros(KEYS + 1, int)
        )


@kernel
def cohesion(key: Any) -> float:
    """From 0 to 1. A name that was seldom measured is taken for a rather loose one."""
    return (key.cohesion / ONE + 0.8) / (key.pairs + 4)


@kernel
def place_of(window: Window, profile: Profile, key: int) -> int:
    """Of the key among the profile's tallies, or NONE."""
    return window.by_key.places[profile.side][key] - 1


@kernel
def wipe(window: Window, profile: Profile) -> None:
    places = window.by_key.places[profile.side]
    for tally in profile.tallies[: profile.sizes[KEYS]]:
        places[tally.key] = tally.having = tally.titled = tally.prominence = 0
    profile.sizes[KEYS] = 0


@kernel
def draw_profile(
    window: Window, profile: Profile, story: int, event: int, inside: bool, size: int
) -> None:
    """Of the story's `size` articles that are inside the event, or else of those outside it."""
    event_at, sample, sizes = window.event_at, profile.sample, profile.sizes
    article, taken, events, passed = window.slots[story].newest, 0, 0, 0
    while article != NONE and taken < SAMPLE:
        if (event_at[article] == event) == inside:
            # The sample is spread over the days, so that a story cannot drift with its last hours.
            if passed * SAMPLE >= taken * size:
                seen = 0
                for other in sample[:taken]:
                    seen += event_at[other] == event_at[article]
                if inside or seen < MOST_OF_ONE_EVENT:
                    fetch_mentions(window.by_key, window.articles[article])
                    sample[taken] = article
                    taken += 1
                    events += seen == 0
            passed += 1
        article = window.earlier[article]
    wipe(window, profile)
    sizes[WHOLE], sizes[SAMPLED], sizes[EVENTS] = size, taken, events
    _count_keys(window, profile)
    _weigh_keys(window, profile)


@kernel
def _count_keys(window: Window, profile: Profile) -> None:
    places, found = window.by_key.places[profile.side], 0
    for position in profile.sample[: profile.sizes[SAMPLED]]:
        article = window.articles[position]
        for mention in window.by_key.mentions[article.start : article.stop]:
            # Arithmetic stands in for a branch that the processor could not foresee.
            new = places[mention.key] == 0
            found += new
            places[mention.key] += new * found
            prefetch(window.by_key.keys, mention.key)
            tally = profile.tallies[places[mention.key] - 1]
            tally.key, tally.flags = mention.key, mention.flags
            tally.language += new * (article.language - tally.language)
            tally.having += 1
            tally.titled += mention.flags & IN_TITLE
            tally.prominence += mention.prominence
    profile.sizes[KEYS] = found


@kernel
def _weigh_keys(window: Window, profile: Profile) -> None:
    old_share, each = window.totals[OLD_USES] / window.totals[USES], 1 / profile.sizes[SAMPLED]
    norms = profile.norms
    for view in range(VIEWS):
        norms[view] = 1e-12
    for at in range(profile.sizes[KEYS]):
        tally, weights = profile.tallies[at], profile.weights[at]
        key = window.by_key.keys[tally.key]
        # The root keeps the common names of a long affair from vanishing beside rare words.
        scale = math.sqrt(3 * rarity(window, tally.key, tally.language)) * each
        weight, in_capitals = scale * tally.prominence / ONE, key.capitals / (key.uses + 1)
        name = weight * (in_capitals * in_capitals)
        sound = weight * (tally.flags & IS_SOUND > 0)
        burst = max(1 - key.old_uses / (key.uses * old_share + 0.5), 0.0)
        cohesive, titles = 2 * name * cohesion(key), scale * tally.titled
        views = weight - sound, sound, name, cohesive, weight - name, weight * burst, titles
        for view in range(VIEWS):
            weights[view] = views[view]
            norms[view] += views[view] * views[view]
