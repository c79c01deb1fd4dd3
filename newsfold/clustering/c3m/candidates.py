"""Finds an article's nearest articles, and through them the few events that are worth scoring.

Only the entries nearest in time are read, which bounds the cost however dense the stream is.
"""

from typing import Any, NamedTuple

import numpy as np

from newsfold.clustering.c3m.events import has_publisher
from newsfold.clustering.c3m.postings import (
    DEPTH,
    FOREIGN,
    FOREIGN_MEANING,
    FOURTH,
    LIKE_OLD,
    LIKE_OWN,
    MEANING,
    NO_PUBLISHER,
    TENTH,
    WINDOW,
    Arrays,
    fetch_entries,
    holders,
    position,
    position_of_time,
    short_language,
)
from newsfold.clustering.c3m.weighing import OLD_PACES, pace
from newsfold.clustering.vectors import SCALE
from newsfold.kernels import Array, kernel, prefetch
from newsfold.kernels.ranking import keep_largest

# An encoder's vector is stored as signed bytes, at this length.
VECTOR_LENGTH = 400

# Neighbours are found in four ways, and listed apart.
BY_STEMS, BY_SOUNDS, BY_MEANING, BY_FOREIGN_MEANING = range(4)
WAYS = 4
# For each way: the article's heaviest terms that are looked up, the articles read under each on
# either side in time, the neighbours kept, the events taken from them, and the least likeness.
KEY_TERMS = (12, 16, 0, 0)
READ = (16, 32, 2000, 2000)
NEIGHBOURS = (20, 12, 10, 10)
EVENTS = (4, 3, 2, 3)
LEAST_LIKENESS = (0.06, 0.07, 0.35, 0.35)
MOST_CANDIDATES = sum(EVENTS)
# The nearest few neighbours may move to the event that the article joined.
MOVABLE = (3, 1, 0, 1)
LEAST_LIKENESS_TO_MOVE = (0.12, 0.12, 0.5, 0.5)

DEPTH_ARTICLES = 100
CLOSE_COVER = 0.2


class Neighbours(NamedTuple):
    slots: Array  # a row for each way, nearest first
    likeness: Array
    counts: Array
    key_terms: Array
    key_weights: Array
    seen: Array


def no_neighbours() -> Neighbours:
    shape, keys = (WAYS, max(NEIGHBOURS)), max(KEY_TERMS)
    seen = np.zeros(keys * (2 * READ[BY_SOUNDS] + 1), np.uint32)
    lists = np.zeros(shape, np.int64), np.zeros(shape), np.zeros(WAYS, np.int64)
    return Neighbours(*lists, np.zeros(keys, np.int64), np.zeros(keys), seen)


@kernel
def find_neighbours(arrays: Arrays, near: Neighbours, slot: int, life: int) -> None:
    """List the posted article's neighbours within `life` seconds, and complete its figures."""
    article, time = arrays.articles[slot], arrays.times[slot]
    everyone = arrays.terms[arrays.entries[article.tags].term]
    own_language = arrays.terms[arrays.entries[article.tags + 1].term]
    first = position_of_time(arrays, everyone, time - life)
    stop = position_of_time(arrays, everyone, time + life + 1)
    mixed = stop - first > holders(arrays, own_language, time - life, time + life + 1)
    for way in range(WAYS):
        near.counts[way] = 0
        if way == BY_STEMS or (way == BY_SOUNDS and mixed):
            _search(arrays, near, slot, way, life)
    own = position(arrays, everyone, slot)
    if len(arrays.vectors[slot]):
        read = READ[BY_MEANING]
        _compare_vectors(arrays, near, slot, max(first, own - read), min(stop, own + read + 1))
    _note_ordinariness(arrays, near, slot)
    first, deep = max(first, own - DEPTH_ARTICLES), 0
    for other in arrays.postings[first:own]:
        deep += arrays.figures[other][FOURTH] > CLOSE_COVER
    arrays.figures[slot][DEPTH] = (deep + 0.5) / (own - first + 5)


@kernel
def find_candidates(
    arrays: Arrays, near: Neighbours, slot: int, life: int, strict: int, rows: Array
) -> int:
    """Write the rows of the neighbours' first few events that may take the article."""
    count = 0
    for way in range(WAYS):
        wanted = count + EVENTS[way]
        for rank in range(near.counts[way]):
            if count == wanted or near.likeness[way][rank] < LEAST_LIKENESS[way]:
                break
            row = arrays.articles[near.slots[way][rank]].event
            event = arrays.events[row]
            new = event.length > 0 and abs(event.time - arrays.times[slot]) <= life
            for earlier in range(count):
                new &= rows[earlier] != row
            if new and not (strict and has_publisher(arrays, event, arrays.publishers[slot])):
                rows[count] = row
                count += 1
    return count


@kernel
def find_movable(arrays: Arrays, near: Neighbours, row: int, slots: Array) -> int:
    """Write the nearest neighbours that are in an event other than this one, each once."""
    count = 0
    for way in range(WAYS):
        for rank in range(min(near.counts[way], MOVABLE[way])):
            slot = near.slots[way][rank]
            event = arrays.articles[slot].event
            new = event != row and arrays.events[event].length > 0
            for earlier in range(count):
                new &= slots[earlier] != slot
            if new and near.likeness[way][rank] >= LEAST_LIKENESS_TO_MOVE[way]:
                slots[count] = slot
                count += 1
    return count


@kernel
def _search(arrays: Arrays, near: Neighbours, slot: int, way: int, life: int) -> None:
    """Those that hold most of the article's key terms are then ranked by their whole cover."""
    entries, keys = arrays.entries[_entries(arrays, slot, way)], 0
    for entry in entries:
        arrays.scratch[entry.term] = entry.weight
        if _has_company(arrays, arrays.terms[entry.term], slot, life):
            keys = keep_largest(
                near.key_terms, near.key_weights, keys, KEY_TERMS[way], entry.term, entry.weight
            )
    slots, likeness, most, count = near.slots[way], near.likeness[way], NEIGHBOURS[way], 0
    for other in near.seen[: _vote(arrays, near, slot, way, keys, life)]:
        count = keep_largest(slots, likeness, count, most, other, arrays.votes[other])
        arrays.votes[other] = 0
        prefetch(arrays.articles, other)
    for other in slots[:count]:
        theirs = _entries(arrays, other, way)
        fetch_entries(arrays, theirs.start, theirs.stop)
    for rank in range(count):
        cover = 0
        for entry in arrays.entries[_entries(arrays, slots[rank], way)]:
            cover += entry.weight * arrays.scratch[entry.term]
        likeness[rank] = cover / (SCALE * SCALE)
    for rank in range(count):
        # The list is sorted anew in place, which only ever moves the items before this one.
        keep_largest(slots, likeness, rank, most, slots[rank], likeness[rank])
    near.counts[way] = count
    for entry in entries:
        arrays.scratch[entry.term] = 0


@kernel
def _entries(arrays: Arrays, slot: int, way: int) -> slice:
    article = arrays.articles[slot]
    if way == BY_STEMS:
        return slice(article.stems, article.sounds)
    return slice(article.sounds, article.tags)


@kernel
def _has_company(arrays: Arrays, term: Any, slot: int, life: int) -> bool:
    """Whether another article within `life` seconds holds the term too."""
    own, time, postings = position(arrays, term, slot), arrays.times[slot], arrays.postings
    if own > term.start and time - arrays.times[postings[own - 1]] <= life:
        return True
    return own + 1 < term.start + term.length and arrays.times[postings[own + 1]] - time <= life


@kernel
def _vote(arrays: Arrays, near: Neighbours, slot: int, way: int, keys: int, life: int) -> int:
    """Each key term votes for the articles that hold it. Returns how many `seen` then lists."""
    seen, language, time = 0, arrays.articles[slot].language, arrays.times[slot]
    for key in range(keys):
        term, weight = arrays.terms[near.key_terms[key]], int(near.key_weights[key])
        if way == BY_SOUNDS and term.language == short_language(language):
            continue
        own = position(arrays, term, slot)
        stop = min(term.start + term.length, own + READ[way] + 1)
        for other in arrays.postings[max(term.start, own - READ[way]) : stop]:
            counts = (other != slot) & (abs(arrays.times[other] - time) <= life)
            if way == BY_SOUNDS:
                counts &= arrays.articles[other].language != language
            # Arithmetic stands in for branches, which the processor could not foresee here.
            near.seen[seen] = other
            seen += counts & (arrays.votes[other] == 0)
            arrays.votes[other] += counts * (weight * weight + 1)
    return seen


@kernel
def _compare_vectors(arrays: Arrays, near: Neighbours, slot: int, first: int, stop: int) -> None:
    """Every one is compared, since an approximate index would depend on the order of loading."""
    ours = arrays.vectors[slot]
    for other in arrays.postings[first:stop]:
        if other == slot:
            continue
        theirs, product = arrays.vectors[other], 0
        for axis in range(len(ours)):
            product += ours[axis] * theirs[axis]
        # The cast lets the compiler add narrow numbers, many at a time.
        cosine = int(np.int32(product)) / (VECTOR_LENGTH * VECTOR_LENGTH)
        foreign = arrays.articles[other].language != arrays.articles[slot].language
        way = BY_FOREIGN_MEANING if foreign else BY_MEANING
        near.counts[way] = keep_largest(
            near.slots[way], near.likeness[way], near.counts[way], NEIGHBOURS[way], other, cosine
        )


@kernel
def _note_ordinariness(arrays: Arrays, near: Neighbours, slot: int) -> None:
    """An article like old ones, or its publisher's own, or very many, is likely routine."""
    figures, publisher = arrays.figures[slot], arrays.publishers[slot]
    old = OLD_PACES * pace(figures[WINDOW])
    for rank in range(near.counts[BY_STEMS]):
        other, cover = near.slots[BY_STEMS][rank], near.likeness[BY_STEMS][rank]
        if abs(arrays.times[other] - arrays.times[slot]) > old:
            figures[LIKE_OLD] = max(figures[LIKE_OLD], cover)
        if publisher != NO_PUBLISHER and arrays.publishers[other] == publisher:
            figures[LIKE_OWN] += cover / 4
    for figure, way, rank in (
        (FOURTH, BY_STEMS, 3),
        (TENTH, BY_STEMS, 9),
        (FOREIGN, BY_SOUNDS, 5),
        (MEANING, BY_MEANING, 9),
        (FOREIGN_MEANING, BY_FOREIGN_MEANING, 9),
    ):
        figures[figure] = near.likeness[way][rank] if near.counts[way] > rank else 0.0
