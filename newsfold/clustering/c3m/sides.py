"""Adds up the terms of the two sides that the evidence compares.

Each side is seen through its latest SAMPLE articles, always in the same order, so the figures are
the same to the last bit however the window was loaded. What a side comes to by itself is kept with
its event, so that a comparison needs only the terms that the two share.
"""

from typing import Any, NamedTuple

import numpy as np

from newsfold.clustering.c3m.candidates import MOST_CANDIDATES
from newsfold.clustering.c3m.figures import BY_ENCODER
from newsfold.clustering.c3m.members import MOST_ENTRIES
from newsfold.clustering.c3m.postings import (
    IN_TITLE,
    LONG,
    NAME,
    NO_PUBLISHER,
    NONE,
    Arrays,
    fetch_entries,
)
from newsfold.clustering.c3m.weighing import RARITY_STEPS
from newsfold.clustering.vectors import SCALE
from newsfold.kernels import Array, kernel

SAMPLE = 32
# A product of two weights, times this, is on the scale of a cosine.
UNIT = 1 / SCALE**2

# One term's totals on one side.
_TOTALS = np.dtype(
    [("term", "u4"), ("is_stem", "?"), ("marks", "u1")]
    + [(name, "i4") for name in ("weight", "title", "holders", "named", "grade")],
    align=True,
)


class Evidence(NamedTuple):
    sees_publishers: int
    rows: Array  # of each candidate host among the events
    matrix: Array  # a row of figures for each
    named: Array  # the same figures, by name
    guests: Array  # the slots of the guest's sample
    hosts: Array
    ours: Array  # the guest's totals
    theirs: Array  # the host's, for the same terms
    shared: Array  # the indexes of those that the host has
    matches: Array  # room to work in
    meaning: Array  # the sum of the guest's vectors

    @classmethod
    def blank(cls, *, sees_publishers: bool) -> "Evidence":
        matrix, terms = np.zeros((MOST_CANDIDATES, len(BY_ENCODER))), SAMPLE * MOST_ENTRIES
        return cls(
            int(sees_publishers),
            np.zeros(MOST_CANDIDATES, np.int64),
            matrix,
            matrix.view([(name, "f8") for name in BY_ENCODER])[:, 0],
            np.zeros(SAMPLE, np.uint32),
            np.zeros(SAMPLE, np.uint32),
            np.zeros(terms, _TOTALS),
            np.zeros(terms, _TOTALS),
            np.zeros(terms + 1, np.uint32),
            np.zeros(MOST_ENTRIES, np.uint32),
            np.zeros(0, np.int32),
        )

    def with_dimensions(self, dimensions: int) -> "Evidence":
        return self._replace(meaning=np.zeros(dimensions, np.int32))


@kernel
def sample(arrays: Arrays, slots: Array, slot: int, most: int, left_out: int) -> int:
    """Write the chain of articles that ends with the slot, latest first. Returns how many."""
    count = 0
    while slot != NONE and count < most:
        article = arrays.articles[slot]
        if slot != left_out:
            fetch_entries(arrays, article.stems, article.tags)
            slots[count] = slot
            count += 1
        slot = article.previous
    return count


@kernel
def summarise(arrays: Arrays, out: Evidence, members: Array, summary: Any) -> int:
    """Leave the side's totals in `out.ours`, until `clear`. Returns the number of its terms.

    The summary has the squared lengths of its summed stems, titles, sounds and meanings, the worth
    of its names, its publishers for each article, and the means of their frozen figures.
    """
    terms = _add_up(arrays, out, members)
    stems, titles, sounds, names, meanings = 0, 0, 0, 0.0, 1
    for total in out.ours[:terms]:
        stems += total.weight * total.weight * total.is_stem
        titles += total.title * total.title * total.is_stem
        sounds += total.weight * total.weight * (not total.is_stem)
        if total.marks & (NAME | LONG) == NAME:
            names += worth_as_name(total, len(members), total.grade / total.holders)
    for figure in range(len(summary.means)):
        figures = 0.0
        for slot in members:
            figures += arrays.figures[slot][figure]
        summary.means[figure] = figures / len(members)
    for axis in range(len(out.meaning)):
        meanings += out.meaning[axis] * out.meaning[axis]
    summary.stems, summary.titles, summary.sounds = stems * UNIT, titles * UNIT, sounds * UNIT
    summary.names, summary.meanings = names, meanings
    summary.publishers = _publishers(arrays, members) / len(members) if out.sees_publishers else 1.0
    return terms


@kernel
def clear(arrays: Arrays, out: Evidence, terms: int) -> None:
    for total in out.ours[:terms]:
        arrays.scratch[total.term] = 0
        reset(total)


@kernel
def worth_as_name(total: Any, articles: int, grade: float) -> float:
    share = total.named / articles
    return grade / RARITY_STEPS * share * share


@kernel
def add_shared(
    arrays: Arrays, out: Evidence, article: Any, shared: int
) -> tuple[int, float, float]:
    """Add to the host's totals those of its article's entries that the guest has too.

    Returns the number of shared terms so far, and the products with the guest's stems and sounds.
    """
    # Here and in `_add_up`, arithmetic stands in for branches that the processor cannot foresee.
    entries, matches, stems, sounds = arrays.entries[article.stems : article.tags], 0, 0, 0
    for offset in range(len(entries)):
        out.matches[matches] = offset
        matches += arrays.scratch[entries[offset].term] != 0
    for offset in out.matches[:matches]:
        entry = entries[offset]
        index = arrays.scratch[entry.term] - 1
        ours, theirs = out.ours[index], out.theirs[index]
        out.shared[shared] = index
        shared += theirs.holders == 0
        _add(theirs, entry)
        stems += entry.weight * ours.weight * ours.is_stem
        sounds += entry.weight * ours.weight * (not ours.is_stem)
    return shared, stems * UNIT, sounds * UNIT


@kernel
def reset(total: Any) -> None:
    total.weight = total.title = total.holders = total.named = total.grade = total.marks = 0


@kernel
def _add_up(arrays: Arrays, out: Evidence, members: Array) -> int:
    terms = 0
    for axis in range(len(out.meaning)):
        out.meaning[axis] = 0
    for slot in members:
        article, vector = arrays.articles[slot], arrays.vectors[slot]
        entries, stems = (
            arrays.entries[article.stems : article.tags],
            article.sounds - article.stems,
        )
        for offset in range(len(entries)):
            entry = entries[offset]
            known = arrays.scratch[entry.term]
            terms += known == 0
            arrays.scratch[entry.term] = place = known + terms * (known == 0)
            total = out.ours[place - 1]
            total.term, total.is_stem = entry.term, offset < stems
            total.marks |= entry.marks
            _add(total, entry)
        for axis in range(len(out.meaning)):
            out.meaning[axis] += vector[axis]
    return terms


@kernel
def _add(total: Any, entry: Any) -> None:
    total.weight += entry.weight
    total.title += entry.weight * (entry.marks & IN_TITLE != 0)
    total.holders += 1
    total.named += entry.marks & NAME != 0
    total.grade += entry.grade


@kernel
def _publishers(arrays: Arrays, members: Array) -> int:
    """Each article without one counts as a publisher of its own."""
    count = 0
    for rank in range(len(members)):
        publisher, repeated = arrays.publishers[members[rank]], False
        for other in members[:rank]:
            repeated |= arrays.publishers[other] == publisher
        count += publisher == NO_PUBLISHER or not repeated
    return count
