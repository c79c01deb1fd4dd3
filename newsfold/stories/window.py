"""The articles within reach as arrays, and the kernels that keep them.

Articles are named by their position in order of arrival. Events and stories are named by slots,
which are the ranks of their numbers. Each story has a chain of its articles and each key a list, so
that reading the latest few costs the same however large the window is.
"""

from typing import Any, NamedTuple

import numpy as np

from newsfold.clustering.types import DAY
from newsfold.kernels import Array, kernel, prefetch
from newsfold.stories.mentions import (
    BEFORE_NAME,
    IN_CAPITALS,
    IS_SOUND,
    KEYS_USED,
    ONE,
    Index,
    add_use,
    fetch_mentions,
)

REACH_DAYS = 3
NONE = -1
# A name's cohesion is measured against its latest use that is this much older, so that reports of
# one event do not vouch for each other. The search for that use gives up after so many steps.
COHESION_GAP, COHESION_STEPS = 3 * 3600, 30
# Rarity counts so many more articles than there are, so that in a small stream the names of its
# one large story do not pass for common words.
UNSEEN = 400

SLOT = np.dtype(
    [
        ("number", "i8"),
        ("story", "i8"),  # this and the next describe an event, and the others a story
        ("event_size", "i8"),
        ("story_size", "i8"),
        ("newest", "i8"),
        ("merged_into", "i8"),
        ("corrected", "i8"),
    ]
)
NAME = np.dtype([("key", "u4"), ("use", "i4")])
# The keys' figures are those of the first COUNTED articles, as seen from the day SEEN_FROM.
SEEN_FROM, COUNTED, USES, OLD_USES = range(4)


class Window(NamedTuple):
    articles: Array
    by_key: Index
    totals: Array  # of the uses, and what they stand for
    in_language: Array  # how many articles are within reach
    slots: Array
    times: Array  # each article's, apart so that they stay in the processor's cache
    event_at: Array  # its event
    story_at: Array  # its story, or NONE while it is out of reach
    earlier: Array  # the article before it in its story
    logs: Array  # of the whole numbers
    names: Array  # room to work in


@kernel
def rarity(window: Window, key: int, language: int) -> float:
    total, uses = window.in_language[language], window.by_key.keys[key].uses
    return max(window.logs[total + UNSEEN] - window.logs[uses + 4] - 0.75, 0.0)


@kernel
def story_of(slots: Array, event: int) -> int:
    story = slots[event].story
    while slots[story].merged_into != NONE:
        story = slots[story].merged_into
    return story


@kernel
def look_from(window: Window, day: int, arrived: int) -> None:
    """Bring within reach those of the first `arrived` articles that lie near the day, and no other.

    The keys' figures cost most, so they are kept from one batch to the next while the day lasts.
    """
    totals = window.totals
    if totals[SEEN_FROM] != day or totals[COUNTED] == 0:
        totals[SEEN_FROM], totals[COUNTED], totals[USES], totals[OLD_USES] = day, 0, 0, 0
        for key in window.by_key.keys[: window.by_key.used[KEYS_USED]]:
            key.uses = key.old_uses = key.capitals = key.cohesion = key.pairs = 0
        for language in range(len(window.in_language)):
            window.in_language[language] = 0
    for slot in window.slots:
        slot.event_size, slot.story_size, slot.newest = 0, 0, NONE
    for position in range(arrived):
        window.story_at[position] = NONE
        if abs(window.times[position] // DAY - day) <= REACH_DAYS:
            admit(window, position)


@kernel
def admit(window: Window, position: int) -> None:
    """Bring an article within reach. It must be later than those that are."""
    slots, event = window.slots, window.event_at[position]
    if position >= window.totals[COUNTED]:
        _count_keys(window, position)
    story = story_of(slots, event)
    window.story_at[position], window.earlier[position] = story, slots[story].newest
    slots[story].newest = position
    slots[story].story_size += 1
    slots[event].event_size += 1


@kernel
def _count_keys(window: Window, position: int) -> None:
    article, index, totals = window.articles[position], window.by_key, window.totals
    old = article.time // DAY < totals[SEEN_FROM] - 1
    _measure_cohesion(window, article)
    for mention in index.mentions[article.start : article.stop]:
        key = index.keys[mention.key]
        add_use(index, key, 2 * position + (mention.flags & BEFORE_NAME > 0))
        key.old_uses += old
        key.capitals += mention.flags & IN_CAPITALS > 0
    window.in_language[article.language] += 1
    totals[COUNTED] = position + 1
    totals[USES] += 1
    totals[OLD_USES] += old


@kernel
def _measure_cohesion(window: Window, article: Any) -> None:
    """Note how like the article is to an earlier one with each of its names, that name aside.

    Articles that name a war or a burning town have much else in common. Those that name a company
    or a prime minister have little, and such a name makes no story.
    """
    index, rarities, names = window.by_key, window.by_key.scratch, 0
    own, compared, shared = index.mentions[article.start : article.stop], NONE, 0.0
    for mention in own:
        prefetch(index.keys, mention.key)
        prefetch(rarities, mention.key)
    for mention in own:
        key = index.keys[mention.key]
        prefetch(index.uses, key.start + key.uses)
        rarities[mention.key] = rarity(window, mention.key, article.language)
        window.names[names].key = mention.key
        names += (mention.flags & IN_CAPITALS > 0) & (key.uses > 0)
    for name in window.names[:names]:
        name.use = _older_use(window, index.keys[name.key], article.time)
        if name.use != NONE:
            fetch_mentions(index, window.articles[name.use >> 1])
    for name in window.names[:names]:
        if name.use == NONE:
            continue
        key, other = index.keys[name.key], window.articles[name.use >> 1]
        if name.use >> 1 != compared:
            compared, shared = name.use >> 1, 0.0
            for theirs in index.mentions[other.start : other.stop]:
                shared += rarities[theirs.key] * (
                    theirs.flags & (IS_SOUND | BEFORE_NAME) == IS_SOUND
                )
        beside = shared if name.use & 1 else max(shared - rarities[name.key], 0.0)
        lengths = len(own) + other.stop - other.start
        key.cohesion += int(ONE * min(12 * beside / (lengths + 40), 1.0))
        key.pairs += 1
    for mention in own:
        rarities[mention.key] = 0


@kernel
def _older_use(window: Window, key: Any, time: int) -> int:
    for step in range(key.uses):
        use = window.by_key.uses[key.start + key.uses - 1 - step]
        if step == COHESION_STEPS or abs(time - window.times[use >> 1]) >= COHESION_GAP:
            return use
    return NONE


@kernel
def rechain(window: Window, source: int, target: int) -> None:
    """Mend two stories' chains, after articles or events went from the first to the second."""
    slots, earlier = window.slots, window.earlier
    if source == target:
        return
    one, other = slots[source].newest, slots[target].newest
    slots[source].newest = slots[target].newest = NONE
    slots[source].story_size = slots[target].story_size = 0
    source_end = target_end = NONE
    while max(one, other) != NONE:
        if one < other:
            one, other = other, one
        article, one = one, earlier[one]
        story = story_of(slots, window.event_at[article])
        if story == source:
            end, source_end = source_end, article
        else:
            end, target_end = target_end, article
        if end == NONE:
            slots[story].newest = article
        else:
            earlier[end] = article
        window.story_at[article], earlier[article] = story, NONE
        slots[story].story_size += 1
