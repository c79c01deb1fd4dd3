"""Works out the evidence that `figures` names, for one guest and each of its candidate hosts."""

import math
from typing import Any

from newsfold.clustering.c3m.candidates import VECTOR_LENGTH
from newsfold.clustering.c3m.figures import BY_ENCODER
from newsfold.clustering.c3m.postings import (
    DEPTH,
    LONG,
    MEANING,
    NO_PUBLISHER,
    NONE,
    NUMBER,
    WINDOW,
    Arrays,
)
from newsfold.clustering.c3m.sides import (
    SAMPLE,
    UNIT,
    Evidence,
    add_shared,
    clear,
    reset,
    sample,
    summarise,
    worth_as_name,
)
from newsfold.clustering.c3m.weighing import RARITY_STEPS, STALENESS_STEPS, pace
from newsfold.kernels import Array, kernel

# The form of `cover`, which docs/methods.md explains.
NARROW_DISCOUNT = 0.65
LARGEST_BACKGROUND = 0.08
FOLLOW_UP_FACTOR = 0.72
USUAL_TERMS = 25
# Between two articles of an event. A side too small to show its own is taken to have it.
USUAL_LIKENESS = 0.3
# Equal times nearly always mean that only the date is known.
UNKNOWN_GAP_SECONDS = 2700
# As if each side had one more name, so that a single one does not decide.
UNSEEN_NAME = 3.0
COPY_PACES = 5
_TINY = 1e-9
_SQUARED_LENGTH = VECTOR_LENGTH**2

# The columns where a side's means of its articles' frozen figures begin, and those on meaning.
_GUEST_COLUMNS, _HOST_COLUMNS = (
    tuple(list(BY_ENCODER).index(f"{side}_{figure}") for figure in ("background", "meaning"))
    for side in ("guest", "host")
)


@kernel
def gather(arrays: Arrays, out: Evidence, latest: int, size: int, count: int) -> int:
    """Fill the first `count` rows, for a guest of `size` articles that ends with the slot `latest`.

    A lone guest is left out of its own event. Returns the first candidate that the guest is a copy
    of, or NONE.
    """
    own_row, copied = arrays.articles[latest].event, NONE
    for row in out.rows[:count]:
        host = arrays.events[row]
        if row == own_row or not host.summarised:
            hosts = out.hosts[: sample(arrays, out.hosts, host.latest, SAMPLE, latest)]
            clear(arrays, out, summarise(arrays, out, hosts, host))
            host.summarised = row != own_row
    guests = out.guests[: sample(arrays, out.guests, latest, min(size, SAMPLE), NONE)]
    # A guest of several articles is a whole event, which keeps the summary. Row 0 takes another's.
    guest = arrays.events[own_row if size > 1 else 0]
    terms, guest.summarised = summarise(arrays, out, guests, guest), True
    window = arrays.figures[latest][WINDOW]
    unit = pace(window)
    for candidate in range(count):
        host, figures, x = (
            arrays.events[out.rows[candidate]],
            out.matrix[candidate],
            out.named[candidate],
        )
        hosts = out.hosts[: sample(arrays, out.hosts, host.latest, SAMPLE, latest)]
        for column in range(len(figures)):
            figures[column] = 0
        _copy_means(figures, guest, _GUEST_COLUMNS)
        _copy_means(figures, host, _HOST_COLUMNS)
        _describe_sides(x, size, host.length - (out.rows[candidate] == own_row), window)
        x.depth, x.host_publishers = arrays.figures[latest][DEPTH], host.publishers
        shared = out.shared[: _compare_articles(arrays, out, x, guests, hosts)]
        gap = _compare_times(arrays, x, guests, hosts, host.time, unit)
        _compare_stems(out, x, shared, guest, host, len(guests), len(hosts), gap)
        _compare_sounds(out, x, shared, guest, host, len(guests), len(hosts))
        if copied == NONE and gap < COPY_PACES and min(x.guest_covered, x.host_covered) > 0.999:
            copied = candidate
        if len(out.meaning):
            _compare_meanings(arrays, out, x, guest, host, guests, hosts)
        for index in shared:
            reset(out.theirs[index])
    clear(arrays, out, terms)
    _note_rivals(out, count)
    return copied


@kernel
def _copy_means(row: Array, side: Any, columns: tuple[int, ...]) -> None:
    for figure in range(MEANING):
        row[columns[0] + figure] = side.means[figure]
    for figure in range(2):
        row[columns[1] + figure] = side.means[MEANING + figure]


@kernel
def _describe_sides(x: Any, guest_size: int, host_size: int, window: float) -> None:
    x.guest_like_own, x.host_like_own = math.sqrt(x.guest_like_own), math.sqrt(x.host_like_own)
    x.guest_background = math.sqrt(x.guest_background)
    x.host_background = math.sqrt(x.host_background)
    x.guest_size, x.host_size = math.log(min(guest_size, 64)), math.log(min(host_size, 64))
    x.host_share = math.sqrt(min(host_size / (window + 5), 1.0))
    x.window = math.log(min(window, 4000.0))


@kernel
def _compare_articles(arrays: Arrays, out: Evidence, x: Any, guests: Array, hosts: Array) -> int:
    """The figures that come from the host's articles one by one. Returns the terms shared."""
    shared, foreign, languages, publishers = 0, 0, 0, 0
    for slot in hosts:
        article, publisher = arrays.articles[slot], arrays.publishers[slot]
        shared, cover, sound = add_shared(arrays, out, article, shared)
        same_language, same_publisher = 0, 0
        for guest in guests:
            same_language += arrays.articles[guest].language == article.language
            same_publisher += arrays.publishers[guest] == publisher
        if publisher == NO_PUBLISHER or not out.sees_publishers:
            same_publisher = 0
        if same_language:
            cover = math.sqrt(cover / same_language)
            x.best_cover = max(x.best_cover, cover)
            x.latest_cover = x.latest_cover if languages else cover
            if not same_publisher:
                x.best_independent_cover = max(x.best_independent_cover, cover)
        if 2 * same_language < len(guests):
            x.best_foreign_sound = max(x.best_foreign_sound, math.sqrt(sound / len(guests)))
            x.mean_foreign_sound += sound / len(guests)
            foreign += 1
        languages += same_language
        publishers += same_publisher
    pairs = len(guests) * len(hosts)
    x.same_language, x.same_publisher = languages / pairs, publishers / pairs
    x.mean_foreign_sound = math.sqrt(x.mean_foreign_sound / max(foreign, 1))
    return shared


@kernel
def _compare_times(
    arrays: Arrays, x: Any, guests: Array, hosts: Array, seed_time: int, unit: float
) -> float:
    """Returns the gap between the two sides' nearest articles, in paces."""
    now = arrays.times[guests[0]]
    gap, guest_sum, host_sum, squares = abs(arrays.times[hosts[0]] - now), 0, 0, 0.0
    for guest in guests:
        guest_sum += arrays.times[guest] - now
    for host in hosts:
        offset = arrays.times[host] - now
        host_sum += offset
        squares += float(offset) * float(offset)
        for guest in guests:
            gap = min(gap, abs(arrays.times[guest] - arrays.times[host]))
    paces, mean = (gap if gap else UNKNOWN_GAP_SECONDS) / unit, host_sum / len(hosts)
    x.same_time, x.nearest_gap = gap == 0, math.log(0.2 + paces)
    x.mean_gap = math.log(1 + abs(mean - guest_sum / len(guests)) / unit)
    x.seed_gap = math.log(1 + abs(seed_time - now) / unit)
    x.host_duration = math.log(1 + math.sqrt(max(squares / len(hosts) - mean * mean, 0.0)) / unit)
    return paces


@kernel
def _compare_stems(
    out: Evidence, x: Any, shared: Array, guest: Any, host: Any, guests: int, hosts: int, gap: float
) -> None:
    product, product_square = 0.0, 0.0
    for index in shared:
        ours, theirs = out.ours[index], out.theirs[index]
        if ours.is_stem:
            part = ours.weight * theirs.weight * UNIT
            product += part
            product_square += part * part
            x.staleness += part * _mean_grade(ours, theirs)
            x.guest_covered += ours.weight * ours.weight * UNIT
            x.host_covered += theirs.weight * theirs.weight * UNIT
            x.title_cosine += ours.title * theirs.title * UNIT
            x.guest_title_covered += ours.title * ours.title * UNIT
            x.host_title_covered += theirs.title * theirs.title * UNIT
    guest_square, host_square = guest.stems + _TINY, host.stems + _TINY
    guest_title, host_title = guest.titles + _TINY, host.titles + _TINY
    pairs = max(x.same_language * guests * hosts, 1.0)
    lengths = math.sqrt(guest_square * host_square)
    background = min(x.guest_background * x.guest_background, LARGEST_BACKGROUND)
    cover = max(product - NARROW_DISCOUNT * math.sqrt(product_square) - background * pairs, 0.0)
    cover /= pairs**0.43 * lengths**0.35 * guests**0.3 * (1 + gap) ** 0.28
    cover *= (USUAL_TERMS / math.exp(x.guest_length)) ** 0.2
    # Square roots spread out the small values, among which most decisions fall.
    x.cover = math.sqrt(cover * (FOLLOW_UP_FACTOR if x.same_publisher else 1.0))
    x.mean_cover, x.cosine = math.sqrt(product / pairs), math.sqrt(product / lengths)
    x.title_cosine = math.sqrt(x.title_cosine / math.sqrt(guest_title * host_title))
    x.narrowness = math.sqrt(product_square) / (product + _TINY)
    x.staleness /= STALENESS_STEPS * (product + _TINY)
    x.relative_cover = _relative(
        product / (guests * hosts), guests, guest_square, hosts, host_square
    )
    x.guest_covered /= guest_square
    x.host_covered /= host_square
    x.guest_title_covered /= guest_title
    x.host_title_covered /= host_title
    x.guest_tightness = math.sqrt(guest_square) / guests
    x.host_tightness = math.sqrt(host_square) / hosts


@kernel
def _compare_sounds(
    out: Evidence, x: Any, shared: Array, guest: Any, host: Any, guests: int, hosts: int
) -> None:
    """A side's missing names are all of its own, less those that prove to be shared."""
    product, guest_names, host_names = 0.0, UNSEEN_NAME, UNSEEN_NAME
    guest_missing, host_missing = guest.names, host.names
    for index in shared:
        ours, theirs = out.ours[index], out.theirs[index]
        if ours.is_stem:
            continue
        grade, spread = _mean_grade(ours, theirs), ours.holders * theirs.holders / (guests * hosts)
        product += ours.weight * theirs.weight * UNIT
        _note_shared(x, ours, theirs, math.sqrt(spread) * grade / RARITY_STEPS)
        if not ours.marks & LONG and ours.named + theirs.named:
            guest_names += worth_as_name(ours, guests, grade)
            host_names += worth_as_name(theirs, hosts, grade)
            guest_missing -= worth_as_name(ours, guests, ours.grade / ours.holders)
            host_missing -= worth_as_name(theirs, hosts, theirs.grade / theirs.holders)
    guest_square, host_square = guest.sounds + _TINY, host.sounds + _TINY
    x.relative_sound = _relative(
        product / (guests * hosts), guests, guest_square, hosts, host_square
    )
    x.sound_cosine = math.sqrt(product / math.sqrt(guest_square * host_square))
    guest_missing, host_missing = max(guest_missing, 0.0), max(host_missing, 0.0)
    x.guest_names_missing = guest_missing / (guest_names + guest_missing)
    x.host_names_missing = host_missing / (host_names + host_missing)
    x.shared_names = math.log(1 + x.shared_names / 4)
    x.shared_numbers = math.log(1 + x.shared_numbers / 4)
    x.shared_words = math.log(1 + x.shared_words / 4)
    x.shared_long_words = math.log(1 + x.shared_long_words / 4)
    x.shared_in_titles = math.log(1 + x.shared_in_titles / 4)


@kernel
def _mean_grade(ours: Any, theirs: Any) -> float:
    return (ours.grade + theirs.grade) / (ours.holders + theirs.holders)


@kernel
def _relative(
    across: float, guests: int, guest_square: float, hosts: int, host_square: float
) -> float:
    """The mean likeness across the two sides, against that within each.

    Two parts of one event come near 1, however large and varied they are.
    """
    within = 1.0
    for size, square in ((guests, guest_square), (hosts, host_square)):
        within *= (max(square - size, 0.0) + 2 * USUAL_LIKENESS) / (size * (size - 1) + 2)
    return min(math.sqrt(across / math.sqrt(within)), 1.5)


@kernel
def _note_shared(x: Any, ours: Any, theirs: Any, worth: float) -> None:
    if ours.title and theirs.title:
        x.shared_in_titles += worth
    if ours.marks & NUMBER:
        x.shared_numbers += worth
    elif ours.marks & LONG:
        x.shared_long_words += worth
    elif ours.named and theirs.named:
        x.shared_names += worth
        x.rarest_shared_name = max(x.rarest_shared_name, worth)
    else:
        x.shared_words += worth


@kernel
def _compare_meanings(
    arrays: Arrays, out: Evidence, x: Any, guest: Any, host: Any, guests: Array, hosts: Array
) -> None:
    foreign = 0
    for slot in hosts:
        vector, product, same_language = arrays.vectors[slot], 0, 0
        for axis in range(len(vector)):
            product += out.meaning[axis] * vector[axis]
        for other in guests:
            same_language += arrays.articles[other].language == arrays.articles[slot].language
        cosine = product / _SQUARED_LENGTH / len(guests)
        x.mean_meaning += cosine / len(hosts)
        x.best_meaning = max(x.best_meaning, cosine)
        if 2 * same_language < len(guests):
            x.mean_foreign_meaning += cosine
            foreign += 1
        else:
            x.mean_own_meaning += cosine
    x.mean_foreign_meaning /= max(foreign, 1)
    x.mean_own_meaning /= max(len(hosts) - foreign, 1)
    ours, theirs = guest.meanings / _SQUARED_LENGTH, host.meanings / _SQUARED_LENGTH
    x.host_meaning_tightness = math.sqrt(theirs) / len(hosts)
    x.relative_meaning = _relative(max(x.mean_meaning, 0.0), len(guests), ours, len(hosts), theirs)
    x.meaning = x.mean_meaning / (math.sqrt(ours) / len(guests) * x.host_meaning_tightness)


@kernel
def _note_rivals(out: Evidence, count: int) -> None:
    """An article that several events cover alike shares only their subject."""
    for candidate in range(count):
        x = out.named[candidate]
        for other in range(count):
            if other == candidate:
                continue
            rival = out.named[other]
            x.second_rival_cover = max(x.second_rival_cover, min(x.rival_cover, rival.cover))
            x.rival_cover = max(x.rival_cover, rival.cover)
            x.rival_best_cover = max(x.rival_best_cover, rival.best_cover)
            x.rival_cosine = max(x.rival_cosine, rival.cosine)
            x.rival_foreign_sound = max(x.rival_foreign_sound, rival.best_foreign_sound)
            x.second_rival_meaning = max(
                x.second_rival_meaning, min(x.rival_meaning, rival.meaning)
            )
            x.rival_meaning = max(x.rival_meaning, rival.meaning)
            x.rival_foreign_meaning = max(x.rival_foreign_meaning, rival.mean_foreign_meaning)
