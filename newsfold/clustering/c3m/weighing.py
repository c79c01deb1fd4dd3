"""Turns an article's tokens into its frozen weights: one unit vector of stems, one of sounds."""

import math
from typing import Any, NamedTuple

import numpy as np

from newsfold.clustering.c3m.members import MOST_ENTRIES, MOST_STEMS, SOUNDED_WORDS, Batch
from newsfold.clustering.c3m.postings import (
    ARTICLES_USED,
    BACKGROUND,
    ENTRIES_USED,
    EVERY_ARTICLE,
    FRESHNESS,
    HABIT,
    IN_TITLE,
    LENGTH,
    LONG,
    NAME,
    NO_PUBLISHER,
    NUMBER,
    WINDOW,
    Arrays,
    fetch_term,
    holders,
    position_of_day,
    position_of_time,
    term_of,
)
from newsfold.clustering.types import DAY
from newsfold.clustering.vectors import LARGEST_COUNT, SCALE
from newsfold.kernels import Array, kernel, prefetch
from newsfold.text import sounds

TITLE_WEIGHT = 2
# An article without a title has this many of its first words taken for one.
USUAL_TITLE = 8
# News says first what matters most: a term counts half once three times this many came before it.
LEAD_TERMS = 30
# Added to each term's count of articles, or one chance rare word would decide.
SMOOTHING_ARTICLES = 3
SMOOTHING_SHARE = 0.015
# In a small or one-sided window a common term may well be one event's, so the background is
# reckoned as if the window had this many more articles.
UNSEEN_ARTICLES = 100
# A term that came from the same publisher in its latest uses is likely boilerplate.
HABIT_USES = 8
HABIT_DISCOUNT = 0.7
NAME_WEIGHT = 1.4
# An entry's grade is a byte.
RARITY_STEPS, STALENESS_STEPS = 16, 255
# Time runs slower in a quiet stream. The pace is PACE_SECONDS in a window of PACE_ARTICLES.
PACE_SECONDS = 4300
PACE_ARTICLES = 4000
OLD_PACES = 15

_ALL_LETTERS = (1 << sounds.LETTER_BITS * sounds.LETTERS) - 1
_TWO, _FOUR, _SIX = ((1 << sounds.LETTER_BITS * letters) - 1 for letters in (2, 4, 6))
_CAPITALISED, _NUMBER = sounds.CAPITALISED, sounds.NUMBER
# A sound's key is its remainder by this prime, which fits in four bytes and has no pattern of bits.
_SOUND_KEYS = 2_654_435_761

_DRAFT = np.dtype(
    [
        ("key", "i8"),
        ("weight", "f8"),  # before it is scaled
        ("term", "u4"),
        ("count", "i4"),
        ("marks", "i4"),
        ("grade", "i4"),
        ("stem", "i4"),  # the index of the stem that it first came from
    ],
    align=True,
)


class Weighing(NamedTuple):
    reach_days: int
    binary: int
    drafts: Array  # of the entries of the article weighed last

    @classmethod
    def of(cls, reach_days: int, *, binary: bool) -> "Weighing":
        return cls(reach_days, int(binary), np.zeros(MOST_ENTRIES, _DRAFT))


@kernel
def pace(articles: float) -> float:
    """The gap, in seconds, at which time begins to tell in a window of so many articles."""
    return PACE_SECONDS * (PACE_ARTICLES / articles) ** (1 / 3)


@kernel
def weigh(arrays: Arrays, work: Weighing, batch: Batch, arrival: Any, tokens: Array) -> None:
    """Write the entries and figures of the next slot, and the same entries in the batch.

    `tokens` alternates terms and sounds.
    """
    drafts, title = work.drafts, arrival.title or min(USUAL_TITLE, arrival.tokens)
    _fetch_terms(arrays, tokens, arrival.language)
    arrival.stems = _count_stems(arrays, drafts, tokens, title, arrival.language)
    arrival.size = _count_sounds(arrays, drafts, tokens, title, arrival.language, arrival.stems)
    _weigh_by_window(arrays, work, arrival)
    for start, stop in ((0, arrival.stems), (arrival.stems, arrival.size)):
        squares = 0.0
        for draft in drafts[start:stop]:
            squares += draft.weight * draft.weight
        for index in range(start, stop):
            draft, entry = drafts[index], arrays.entries[arrays.used[ENTRIES_USED] + index]
            entry.term, entry.marks, entry.grade = draft.term, draft.marks, draft.grade
            entry.weight = int(draft.weight * SCALE / math.sqrt(squares) + 0.5)
            at = arrival.first + index
            batch.keys[at], batch.counts[at] = draft.key, draft.count
            batch.weights[at], batch.marks[at] = entry.weight, entry.marks
            batch.grades[at] = entry.grade


@kernel
def _weigh_by_window(arrays: Arrays, work: Weighing, arrival: Any) -> None:
    time, first_day = arrival.time, arrival.time // DAY - work.reach_days
    start, stop = first_day * DAY, (first_day + 2 * work.reach_days + 1) * DAY
    every_article = arrays.terms[term_of(arrays, EVERY_ARTICLE)]
    in_language = arrays.terms[term_of(arrays, EVERY_ARTICLE ^ arrival.language)]
    everyone = holders(arrays, every_article, start, stop) + 1
    own_language = holders(arrays, in_language, start, stop) + 1
    hours = int(OLD_PACES * pace(float(everyone)))
    lately = max(time - hours, start), min(time + hours, stop)
    recent_share = (holders(arrays, every_article, lately[0], lately[1]) + 1) / everyone
    usual_freshness = recent_share**0.25
    squares, background, habitual, fresh = 1e-12, 0.0, 0.0, 0.0
    for index in range(arrival.size):
        draft = work.drafts[index]
        term, is_stem = arrays.terms[draft.term], index < arrival.stems
        arrays.scratch[draft.term] = 0
        articles, first = (
            own_language if is_stem else everyone,
            position_of_day(arrays, term, first_day),
        )
        others = position_of_time(arrays, term, stop) - first
        habit = _habit(arrays, first, position_of_time(arrays, term, time + 1), arrival.publisher)
        weight = 1.0 if work.binary else draft.weight * (1 + math.log(draft.count))
        weight *= 1 - HABIT_DISCOUNT * habit
        weight /= math.sqrt(others + SMOOTHING_ARTICLES + SMOOTHING_SHARE * articles)
        draft.weight = weight * (NAME_WEIGHT if draft.marks & (NAME | NUMBER) else 1.0)
        if is_stem:
            recent = (holders(arrays, term, lately[0], lately[1]) + 1) / (others + 1.5)
            draft.grade = int(STALENESS_STEPS * max(1 - recent / usual_freshness, 0.0))
            fresh += weight * weight * (recent - recent_share)
            squares += weight * weight
            background += weight * weight * others
            habitual += weight * weight * habit
        else:
            draft.grade = int(RARITY_STEPS * math.log((articles + 20) / (others + 1)))
    figures = arrays.figures[arrays.used[ARTICLES_USED]]
    figures[BACKGROUND] = background / squares / (own_language + UNSEEN_ARTICLES)
    figures[HABIT] = habitual / squares
    figures[FRESHNESS] = fresh / squares
    figures[LENGTH] = math.log(1 + arrival.stems)
    figures[WINDOW] = everyone


@kernel
def _fetch_terms(arrays: Arrays, tokens: Array, language: int) -> None:
    """Waiting for memory is most of the cost of a look-up, so all of them wait at once."""
    for step in range(2):
        for token in range(min(len(tokens) // 2, MOST_STEMS)):
            fetch_term(arrays, tokens[2 * token] ^ language, step)
            if token < SOUNDED_WORDS:
                fetch_term(arrays, tokens[2 * token + 1] & _FOUR, step)
                fetch_term(arrays, (tokens[2 * token + 1] & _SIX) % _SOUND_KEYS, step)


@kernel
def _count_stems(arrays: Arrays, drafts: Array, tokens: Array, title: int, language: int) -> int:
    """A stem is a term of its own in each language, so its rarity is counted within that."""
    size = 0
    for token in range(len(tokens) // 2):
        if size == MOST_STEMS:
            break
        key, marks = tokens[2 * token], IN_TITLE if token < title else 0
        size = _count(arrays, drafts, size, key, language, marks, size, size)
    return size


@kernel
def _count_sounds(
    arrays: Arrays, drafts: Array, tokens: Array, title: int, language: int, stems: int
) -> int:
    """A word is known by its first four folded letters and by its first six; a number, whole."""
    capitals = 0
    for token in range(min(title, len(tokens) // 2)):
        capitals += tokens[2 * token + 1] & _CAPITALISED != 0
    # A title that capitalises every word says nothing of which are names.
    title_case = title > 2 and capitals > 0.8 * title
    size, words = stems, 0
    for token in range(len(tokens) // 2):
        sound = tokens[2 * token + 1]
        letters, marks = sound & _ALL_LETTERS, IN_TITLE if token < title else 0
        if letters <= _TWO and not (letters and sound & (_CAPITALISED | _NUMBER)):
            continue
        stem = arrays.scratch[term_of(arrays, tokens[2 * token] ^ language)] - 1
        words += 1
        if words > SOUNDED_WORDS or stem < 0:
            break
        if sound & _NUMBER:
            marks |= NUMBER
        elif sound & _CAPITALISED and not (title_case and token < title):
            marks |= NAME
        key = letters % _SOUND_KEYS if marks & NUMBER else letters & _FOUR
        size = _count(arrays, drafts, size, key, 0, marks, words, stem)
        if letters > _FOUR and not marks & NUMBER:
            key = (letters & _SIX) % _SOUND_KEYS
            size = _count(arrays, drafts, size, key, 0, marks | LONG, words, stem)
    return size


@kernel
def _count(
    arrays: Arrays, drafts: Array, size: int, key: int, salt: int, marks: int, rank: int, stem: int
) -> int:
    """Count one occurrence, in a new entry if it is the first. Returns the number of entries."""
    term, times = term_of(arrays, key ^ salt), TITLE_WEIGHT if marks & IN_TITLE else 1
    if arrays.scratch[term]:
        draft = drafts[arrays.scratch[term] - 1]
        draft.count = min(draft.count + times, LARGEST_COUNT)
        # A name is capitalised wherever it stands.
        draft.marks &= marks | ~NAME
        return size
    end = arrays.terms[term].start + arrays.terms[term].length
    prefetch(arrays.postings, end)
    prefetch(arrays.postings, end - HABIT_USES)
    draft, arrays.scratch[term] = drafts[size], size + 1
    draft.key, draft.term, draft.count, draft.marks, draft.stem = key, term, times, marks, stem
    draft.weight = 1 / math.sqrt(1 + rank / LEAD_TERMS)
    return size + 1


@kernel
def _habit(arrays: Arrays, first: int, stop: int, publisher: int) -> float:
    """The share of the latest of these postings that are the publisher's, held back."""
    if publisher == NO_PUBLISHER:
        return 0.0
    first, own = max(first, stop - HABIT_USES), 0
    for place in range(first, stop):
        own += arrays.publishers[arrays.postings[place]] == publisher
    return own / (stop - first + 2)
