"""Lists each article's keys once, as its mentions. A key is a term or a sound."""

from typing import Any, NamedTuple

import numpy as np

from newsfold.kernels import Array, OuterKernel, kernel, prefetch
from newsfold.kernels.arrays import CACHE_LINE, zeros_together
from newsfold.kernels.hashing import cell_of
from newsfold.text.sounds import CAPITALISED, LETTER_BITS

# The title and the opening say what an article is about; the rest is background.
OPENING_TOKENS = 48
# Inflection changes the ends of words, so sounds are compared by their first letters.
SOUND_MASK = (1 << 5 * LETTER_BITS) - 1
# Weights and cohesion are kept in whole numbers, with this for one.
ONE = 256
# BEFORE_NAME marks the first words of a name, which add nothing to its last.
IN_TITLE, IN_CAPITALS, IS_SOUND, BEFORE_NAME = 1, 2, 4, 8
# New arrays are this much larger than what they take over, and have this much room besides.
GROWTH, SPARE_MENTIONS = 1.5, 32_768

ARTICLE = np.dtype(
    [
        ("number", "i8"),
        ("time", "i8"),
        ("publisher", "i8"),
        ("event", "i8"),
        ("language", "i4"),
        ("title", "i4"),  # how many of its tokens are the title's
        ("start", "i4"),  # of its mentions
        ("stop", "i4"),
    ]
)
MENTION = np.dtype([("key", "u4"), ("prominence", "u2"), ("flags", "u2")])
_MENTIONS_A_LINE = CACHE_LINE // MENTION.itemsize
# What the articles within reach show of a key.
KEY = np.dtype(
    [
        ("uses", "i4"),
        ("old_uses", "i4"),  # from before yesterday
        ("capitals", "i4"),
        ("start", "i4"),  # of its block of `Index.uses`
        ("room", "i4"),
        ("cohesion", "i4"),  # the summed likeness of pairs of articles that have it in capitals
        ("pairs", "i4"),
        ("unused", "i4"),  # two keys then fill a line of the processor's cache
    ]
)
MENTIONS_USED, KEYS_USED, USES_USED = range(3)


class Index(NamedTuple):
    """Keys are numbered from 1 as they are loaded, so their order must decide nothing."""

    used: Array
    mentions: Array
    keys: Array
    # Each key's articles in order: twice the position, and one more where it is BEFORE_NAME.
    uses: Array
    values: Array  # of the keys
    table: Array  # a hash table from a key's value to its number
    scratch: Array  # a number for each key, zero between calls
    places: Array  # two more rows of such numbers, for `profiles`


def empty_index(mentions: int = 0, keys: int = 1) -> Index:
    index = Index(
        *zeros_together(
            (USES_USED + 1, "i8"),
            (mentions, MENTION),
            (keys, KEY),
            # A full block moves to one twice its size, so all take under four times their sum.
            (4 * mentions, "u4"),
            (keys, "i8"),
            (1 << (2 * keys).bit_length(), "u4"),
            (keys, "f8"),
            ((2, keys), "u2"),
        )
    )
    index.used[KEYS_USED] = 1
    return index


def with_room(index: Index, articles: Array, mentions: int) -> Index:
    """The same index if it has room, or else a new one with only these articles' mentions."""
    if (index.used[:USES_USED] + mentions <= (len(index.mentions), len(index.keys))).all():
        return index
    kept, spare = int((articles["stop"] - articles["start"]).sum()), mentions + SPARE_MENTIONS
    keys = min(kept, index.used[KEYS_USED])
    new = empty_index(int(GROWTH * kept) + spare, int(GROWTH * keys) + spare)
    if len(articles):
        _copy_mentions(len(articles), articles, index, new, np.zeros(len(index.keys), np.uint32))
    return new


@OuterKernel
def _copy_mentions(count: int, articles: Array, old: Index, new: Index, new_keys: Array) -> int:
    for article in articles[:count]:
        start = stop = new.used[MENTIONS_USED]
        for mention in old.mentions[article.start : article.stop]:
            if not new_keys[mention.key]:
                new_keys[mention.key] = _key_of(new, old.values[mention.key])
            new.mentions[stop] = mention
            new.mentions[stop].key = new_keys[mention.key]
            stop += 1
        article.start, article.stop, new.used[MENTIONS_USED] = start, stop, stop
    return 0


@OuterKernel
def find_mentions(count: int, articles: Array, tokens: Array, index: Index) -> int:
    """Each article's `start` and `stop` come as those of its tokens, and leave as its mentions'."""
    for article in articles[:count]:
        own = tokens[2 * article.start : 2 * article.stop]
        for at in range(len(own)):
            prefetch(index.table, cell_of(_value(own, at)) & (len(index.table) - 1))
        article.start = index.used[MENTIONS_USED]
        article.stop = index.used[MENTIONS_USED] = _list_keys(index, article, own)
        for mention in index.mentions[article.start : article.stop]:
            index.scratch[mention.key] = 0
    return 0


@kernel
def _list_keys(index: Index, article: Any, tokens: Array) -> int:
    size, stop, cased = len(tokens) // 2, article.start, False
    for token in range(size):
        cased |= tokens[2 * token + 1] & CAPITALISED > 0
    for at in range(2 * size):
        token, sound = at // 2, tokens[at | 1]
        flags = IN_TITLE if token < article.title else 0
        # In a script without capitals, the title's words stand in for names.
        flags |= IN_CAPITALS if sound & CAPITALISED or (flags and not cased) else 0
        if sound & CAPITALISED and token + 1 != size and token + 1 != article.title:
            flags |= BEFORE_NAME if tokens[2 * token + 3] & CAPITALISED else 0
        flags |= IS_SOUND if at & 1 else 0
        key = _key_of(index, _value(tokens, at))
        if index.scratch[key]:
            index.mentions[int(index.scratch[key]) - 1].flags &= flags | IN_TITLE
        else:
            mention = index.mentions[stop]
            mention.key, mention.flags = key, flags
            mention.prominence = _prominence(token - article.title)
            index.scratch[key] = stop = stop + 1
    return stop


@kernel
def _value(tokens: Array, at: int) -> int:
    """Terms and sounds come in turn. A token without a sound has its term for one."""
    if at & 1:
        return ~(tokens[at] & SOUND_MASK if tokens[at] else tokens[at - 1])
    return tokens[at]


@kernel
def _key_of(index: Index, value: int) -> int:
    table, mask = index.table, len(index.table) - 1
    cell = cell_of(value) & mask
    while table[cell] and index.values[table[cell]] != value:
        cell = (cell + 1) & mask
    if not table[cell]:
        table[cell], index.values[index.used[KEYS_USED]] = index.used[KEYS_USED], value
        index.used[KEYS_USED] += 1
    return table[cell]


@kernel
def add_use(index: Index, key: Any, use: int) -> None:
    if key.uses == key.room:
        block, key.room = index.used[USES_USED], max(1, 2 * key.room)
        index.used[USES_USED] += key.room
        for offset in range(key.uses):
            index.uses[block + offset] = index.uses[key.start + offset]
        key.start = block
    index.uses[key.start + key.uses] = use
    key.uses += 1


@kernel
def fetch_mentions(index: Index, article: Any) -> None:
    for mention in range(article.start, article.stop + _MENTIONS_A_LINE - 1, _MENTIONS_A_LINE):
        prefetch(index.mentions, mention)


@kernel
def _prominence(place_in_text: int) -> int:
    """The title counts one and a half times, and the text's fortieth word half."""
    return 3 * ONE // 2 if place_in_text < 0 else 40 * ONE // (40 + place_in_text)
