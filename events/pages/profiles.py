"""An event's profile: the heaviest terms of its articles' mean vector, at unit length."""

import math
from collections import defaultdict
from collections.abc import Iterable
from operator import itemgetter

import regex

from events.text.analysis import term_id

Profile = dict[int, float]

PROFILE_TERMS = 40
# The start of a capitalised word that opens no sentence; the end may be an inflection.
_NAME = regex.compile(r"(?<=[^.!?:] )\p{Lu}\w{1,4}")


def profile_of(vectors: Iterable[Profile]) -> Profile:
    sums: defaultdict[int, float] = defaultdict(float)
    for vector in vectors:
        for term, weight in vector.items():
            sums[term] += weight
    heaviest = sorted(sums.items(), key=itemgetter(1), reverse=True)[:PROFILE_TERMS]
    length = math.hypot(*(weight for _, weight in heaviest)) or 1.0
    return {term: weight / length for term, weight in heaviest}


def cosine(one: Profile, other: Profile) -> float:
    return sum([one[term] * other[term] for term in one.keys() & other.keys()])


def names_in(title: str, opening: str) -> Profile:
    """The people, places and bodies that an article seems to name."""
    in_title = _NAME.findall(title)
    capitalises_every_word = 2 * len(in_title) > title.count(" ")
    names = _NAME.findall(opening) + ([] if capitalises_every_word else in_title)
    return {term_id(name.casefold()): 1.0 for name in names}
