"""The window's arrays: articles with their weighed terms, and each term's articles in time order.

An article is known by its slot, and an event by its row. Slots, rows and term ids depend on the
order of loading, so nothing may be decided by comparing them.
"""

from typing import Any, NamedTuple

import numpy as np

from newsfold.clustering.types import DAY
from newsfold.kernels import Array, kernel, prefetch
from newsfold.kernels.arrays import CACHE_LINE, zeros_together
from newsfold.kernels.hashing import cell_of

NONE = -1
NO_PUBLISHER = -(1 << 63)
# What an article's entry is marked with.
IN_TITLE, NAME, NUMBER, LONG = 1, 2, 4, 8
# Two pseudo-terms end each article's entries: one that all hold, and one for its language.
EVERY_ARTICLE = 0x5DEECE66D
TAGS = 2

# What is worked out for an article on arrival, and frozen with its weights.
BACKGROUND = 0  # the cover that it can expect from an unrelated article
LENGTH = 1  # the logarithm of its number of stems
HABIT = 2  # how much of its weight is in words that its publisher keeps using
LIKE_OLD = 3  # its best cover by an article from well before
LIKE_OWN = 4  # its cover by its own publisher's articles
TENTH = 5  # its cover by its tenth neighbour
FOREIGN = 6  # its likeness in sound to its sixth neighbour in another language
FOURTH = 7  # its cover by its fourth neighbour
FRESHNESS = 8  # how much more its stems were used lately than the window's other days would have it
MEANING = 9  # the encoder's cosine with its tenth neighbour in its own language
FOREIGN_MEANING = 10  # and with its tenth in another
DEPTH = 11  # the share of the latest articles that had four close neighbours
WINDOW = 12  # the number of articles in its window
FIGURES = 13

# A stem's `grade` is how much of its use was old, and a sound's how rare.
ENTRY = np.dtype([("term", "u4"), ("weight", "u2"), ("marks", "u1"), ("grade", "u1")])
_ENTRIES_A_LINE = CACHE_LINE // ENTRY.itemsize
MIXED = 0
TERM = np.dtype(
    [
        ("key", "i8"),
        ("start", "i4"),  # of its block of postings
        ("length", "i4"),
        ("room", "i4"),
        ("day", "i4"),  # the last that `position_of_day` was asked about
        ("before", "i4"),  # how many of its articles came before that day
        ("language", "i4"),  # the one that all its articles are in, or MIXED
    ],
    align=True,
)
ARTICLE = np.dtype(
    [
        ("language", "i8"),
        ("event", "i8"),  # its event's row
        ("previous", "i8"),  # the slot of the event's article before it, or NONE
        ("stems", "i4"),  # where its entries begin
        ("sounds", "i4"),
        ("tags", "i4"),
        ("posted", "?"),  # whether it is listed under its terms
        ("counted", "?"),  # whether its day is loaded
    ],
    align=True,
)
# What one side of a comparison comes to by itself: see `sides.summarise`.
SUMMARY = [
    (name, "f8") for name in ("stems", "titles", "sounds", "names", "publishers", "meanings")
]
# An event that ends keeps its row, with no length. Row 0 is such a one, for articles in no event.
EVENT = np.dtype(
    [
        ("number", "i8"),
        ("time", "i8"),
        ("latest", "i8"),  # the slot of its highest-numbered article
        ("length", "i8"),
        ("corrected", "?"),
        ("summarised", "?"),
        *SUMMARY,
        ("means", "f8", (DEPTH,)),  # of the frozen figures before that one
    ],
    align=True,
)
ARTICLES_USED, ENTRIES_USED, TERMS_USED, EVENTS_USED, POSTINGS_USED = range(5)


class Arrays(NamedTuple):
    used: Array
    # What the inner loops read is kept apart from `articles`, so that it stays in the cache.
    numbers: Array
    times: Array
    publishers: Array
    votes: Array  # zero between calls
    articles: Array
    figures: Array
    vectors: Array
    entries: Array
    terms: Array
    scratch: Array  # a number for each term, zero between calls
    table: Array  # a hash table from a term's key to one more than its id
    postings: Array
    events: Array


def allocate(room: list[int], dimensions: int) -> Arrays:
    articles, entries, terms, events = room
    arrays = Arrays(
        *zeros_together(
            (POSTINGS_USED + 1, "i8"),
            *[(articles, "i8")] * 4,
            (articles, ARTICLE),
            ((articles, FIGURES), "f8"),
            ((articles, dimensions), "i1"),
            (entries, ENTRY),
            (terms, TERM),
            (terms, "u2"),
            (1 << (2 * terms).bit_length(), "u4"),
            # A full list moves to a block twice its size, so all take under four times their sum.
            (4 * entries, "u4"),
            (events, EVENT),
        )
    )
    arrays.used[EVENTS_USED] = 1
    return arrays


@kernel
def fetch_term(arrays: Arrays, key: int, step: int) -> None:
    """Step 0 fetches what step 1 reads, and step 1 what `term_of` will."""
    cell = cell_of(key) & (len(arrays.table) - 1)
    if step == 0:
        prefetch(arrays.table, cell)
    else:
        prefetch(arrays.terms, arrays.table[cell] - 1)
        prefetch(arrays.scratch, arrays.table[cell] - 1)


@kernel
def fetch_entries(arrays: Arrays, start: int, stop: int) -> None:
    for index in range(start, stop + _ENTRIES_A_LINE - 1, _ENTRIES_A_LINE):
        prefetch(arrays.entries, index)


@kernel
def short_language(language: int) -> int:
    """A language's key as `TERM` holds it, which is never MIXED."""
    return language >> 32 | 1


@kernel
def term_of(arrays: Arrays, key: int) -> int:
    """The id of the term with this key, which is new if the key is."""
    mask = len(arrays.table) - 1
    cell = cell_of(key) & mask
    while arrays.table[cell]:
        if arrays.terms[arrays.table[cell] - 1].key == key:
            return arrays.table[cell] - 1
        cell = (cell + 1) & mask
    term = arrays.used[TERMS_USED]
    arrays.used[TERMS_USED] += 1
    arrays.table[cell] = term + 1
    arrays.terms[term].key = key
    return term


@kernel
def position_of_time(arrays: Arrays, term: Any, time: int) -> int:
    """Where the term's articles from this time onwards begin in `postings`."""
    postings, times = arrays.postings, arrays.times
    low, size = term.start, term.length
    if size == 0 or times[postings[low + size - 1]] < time:
        return low + size
    while size > 1:
        half = size >> 1
        low += half * (times[postings[low + half - 1]] < time)
        size -= half
    return low


@kernel
def position_of_day(arrays: Arrays, term: Any, day: int) -> int:
    """Every article of a day asks where its window begins, so the term keeps the last answer."""
    if term.day != day:
        term.day, term.before = day, position_of_time(arrays, term, day * DAY) - term.start
    return term.start + term.before


@kernel
def position(arrays: Arrays, term: Any, slot: int) -> int:
    """Where the article stands among the term's, or would. Equal times go by number."""
    postings, times, numbers = arrays.postings, arrays.times, arrays.numbers
    low, high = term.start, term.start + term.length
    # It is nearly always the latest, so the search begins at the end.
    middle = high - 1
    while low < high:
        other = postings[middle]
        if other == slot:
            return middle
        if (times[other], numbers[other]) < (times[slot], numbers[slot]):
            low = middle + 1
        else:
            high = middle
        middle = (low + high) >> 1
    return low


@kernel
def holders(arrays: Arrays, term: Any, start: int, stop: int) -> int:
    """How many articles from the time `start` up to `stop` hold the term."""
    return position_of_time(arrays, term, stop) - position_of_time(arrays, term, start)


@kernel
def new_slot(arrays: Arrays, arrival: Any) -> int:
    """Give an article a slot, with the entries that were just written after those in use."""
    slot, first = arrays.used[ARTICLES_USED], arrays.used[ENTRIES_USED]
    article = arrays.articles[slot]
    arrays.numbers[slot], arrays.times[slot] = arrival.number, arrival.time
    arrays.publishers[slot], article.language = arrival.publisher, arrival.language
    article.stems, article.sounds, article.tags = first, first + arrival.stems, first + arrival.size
    arrays.entries[article.tags].term = term_of(arrays, EVERY_ARTICLE)
    arrays.entries[article.tags + 1].term = term_of(arrays, EVERY_ARTICLE ^ article.language)
    arrays.used[ARTICLES_USED] += 1
    arrays.used[ENTRIES_USED] = article.tags + TAGS
    return slot


@kernel
def post(arrays: Arrays, slot: int) -> None:
    """List the article under each of its terms."""
    article, postings = arrays.articles[slot], arrays.postings
    article.posted = article.counted = True
    language = short_language(article.language)
    for entry in arrays.entries[article.stems : article.tags + TAGS]:
        term = arrays.terms[entry.term]
        if term.length == term.room:
            block, term.room = arrays.used[POSTINGS_USED], max(1, 2 * term.room)
            arrays.used[POSTINGS_USED] += term.room
            for offset in range(term.length):
                postings[block + offset] = postings[term.start + offset]
            term.start = block
        place = position(arrays, term, slot)
        for later in range(term.start + term.length, place, -1):
            postings[later] = postings[later - 1]
        postings[place] = slot
        term.language = language if term.length == 0 or term.language == language else MIXED
        term.length += 1
        term.before += arrays.times[slot] < term.day * DAY
