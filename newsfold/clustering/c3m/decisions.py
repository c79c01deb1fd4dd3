"""The kernel that decides a batch: each article joins the event that scores best, or seeds one."""

import math
from typing import Any, NamedTuple

import numpy as np

from newsfold.clustering.c3m.candidates import (
    MOST_CANDIDATES,
    MOVABLE,
    Neighbours,
    find_candidates,
    find_movable,
    find_neighbours,
    no_neighbours,
)
from newsfold.clustering.c3m.events import has_publisher, merge_into, open_event, put_in, take_out
from newsfold.clustering.c3m.evidence import gather
from newsfold.clustering.c3m.figures import BY_ENCODER
from newsfold.clustering.c3m.members import Batch
from newsfold.clustering.c3m.postings import FIGURES, NONE, Arrays, new_slot, post
from newsfold.clustering.c3m.sides import SAMPLE, Evidence, sample
from newsfold.clustering.c3m.weighing import Weighing, weigh
from newsfold.kernels import Array, OuterKernel, kernel
from newsfold.kernels.ranking import keep_largest
from newsfold.scorer.kernels import Weights, log_odds_of

# The next two are log-odds from the bar.
MERGE_MARGIN = 2.0  # within which a runner-up makes a merge worth scoring
MOVE_MARGIN = 0.5  # by which another event must beat an article's own, so that none swings
# A scorer learns that near-identical items are templates. The very same words, sent again soon
# after, are a copy.
COPY_LOG_ODDS = 3.0
SHARED_TERMS = 5

# An article is scored with its candidates, its event with the others, and each movable one twice.
MOST_COMPARISONS = 2 * MOST_CANDIDATES + 2 * sum(MOVABLE)
_MOST_CHANGES = 1 + sum(MOVABLE)

_ANSWER = np.dtype(
    [
        ("event", "i8"),
        ("log_odds", "f8"),  # of the event joined or the best one declined, or minus infinity
        ("runner_up", "i8"),
        ("runner_up_log_odds", "f8"),
        ("shared", "i8"),  # how many terms
    ]
)
_CHANGE = np.dtype(
    [
        ("index", "i8"),  # in the batch, of the article that it follows
        ("article", "i8"),  # the one moved, or NONE for a merge
        ("source", "i8"),
        ("target", "i8"),
        ("log_odds", "f8"),
    ]
)
_COMPARISON = np.dtype([("log_odds", "f8"), ("guests", "i8"), ("hosts", "i8")])
CHANGES, COMPARISONS, COMPARED = range(3)


class Judge(NamedTuple):
    """The rules, and the room that deciding needs."""

    life: int
    strict: int
    bar: Array  # one number: the log-odds needed
    network: Weights
    near: Neighbours
    rows: Array  # of the events last ranked, likeliest first
    log_odds: Array
    found: Array
    parts: Array

    @classmethod
    def of(cls, network: Weights, life: int, bar: float, *, strict: bool) -> "Judge":
        ranking = np.zeros(MOST_CANDIDATES, np.int64), np.zeros(MOST_CANDIDATES)
        # Several sounds may come from one stem.
        found = np.zeros(2 * SHARED_TERMS, np.int64), np.zeros(2 * SHARED_TERMS)
        return cls(life, int(strict), np.array([bar]), network, no_neighbours(), *ranking, *found)


class Outcome(NamedTuple):
    answers: Array  # with none, the articles are only weighed and counted
    shared: Array  # a row of terms for each answer
    changes: Array
    counters: Array
    # The comparisons are kept while there is room: each one's evidence, and its articles' numbers.
    comparisons: Array
    evidence: Array
    compared: Array

    @classmethod
    def blank(cls, answers: int, comparisons: int = 0, articles: int = 0) -> "Outcome":
        """With room to keep so many comparisons, among so many articles."""
        return cls(
            np.zeros(answers, _ANSWER),
            np.zeros((answers, SHARED_TERMS), np.int64),
            np.empty(answers * _MOST_CHANGES, _CHANGE),
            np.zeros(COMPARED + 1, np.int64),
            np.empty(comparisons, _COMPARISON),
            np.empty((comparisons, len(BY_ENCODER))),
            np.empty(comparisons * articles, np.int64),
        )


@OuterKernel
def decide_batch(
    count: int,
    arrays: Arrays,
    batch: Batch,
    work: Weighing,
    out: Evidence,
    judge: Judge,
    outcome: Outcome,
) -> int:
    token, first = 0, 0
    for index in range(count):
        arrival = batch.arrivals[index]
        arrival.first = first
        weigh(arrays, work, batch, arrival, batch.tokens[token : token + 2 * arrival.tokens])
        token, first = token + 2 * arrival.tokens, first + arrival.size
        slot = new_slot(arrays, arrival)
        post(arrays, slot)
        find_neighbours(arrays, judge.near, slot, judge.life)
        for figure in range(FIGURES):
            batch.figures[index][figure] = arrays.figures[slot][figure]
        if len(outcome.answers):
            _decide(arrays, work, out, judge, outcome, index, slot)
    return 0


@kernel
def _decide(
    arrays: Arrays,
    work: Weighing,
    out: Evidence,
    judge: Judge,
    outcome: Outcome,
    index: int,
    slot: int,
) -> None:
    count = find_candidates(arrays, judge.near, slot, judge.life, judge.strict, out.rows)
    _rank(arrays, out, judge, outcome, slot, 1, count)
    answer, row = outcome.answers[index], judge.rows[0]
    answer.log_odds = judge.log_odds[0] if count else -math.inf
    joins = 1 if count and answer.log_odds >= judge.bar[0] else 0
    answer.runner_up_log_odds = -math.inf
    if count > joins:
        answer.runner_up = arrays.events[judge.rows[joins]].number
        answer.runner_up_log_odds = judge.log_odds[joins]
    if not joins:
        open_event(arrays, slot)
        answer.event = arrays.numbers[slot]
        return
    put_in(arrays, row, slot, NONE)
    answer.event = arrays.events[row].number
    answer.shared = _shared_terms(arrays, work, out, judge, slot, outcome.shared[index])
    if not arrays.events[row].corrected:
        if count > 1 and judge.log_odds[1] >= judge.bar[0] - MERGE_MARGIN:
            _merge(arrays, out, judge, outcome, index, row, count - 1)
        _move_neighbours(arrays, out, judge, outcome, index, slot)


@kernel
def _rank(
    arrays: Arrays,
    out: Evidence,
    judge: Judge,
    outcome: Outcome,
    latest: int,
    size: int,
    count: int,
) -> None:
    """Rank the first `count` of the evidence's events as hosts of a guest, as `gather` takes it."""
    if not count:
        return
    copied = gather(arrays, out, latest, size, count)
    for candidate in range(count):
        log_odds = log_odds_of(out.matrix[candidate], judge.network)
        if outcome.counters[COMPARISONS] < len(outcome.comparisons):
            _keep_comparison(arrays, out, outcome, candidate, latest, size, log_odds)
        if candidate == copied:
            log_odds = max(log_odds, COPY_LOG_ODDS)
        keep_largest(judge.rows, judge.log_odds, candidate, count, out.rows[candidate], log_odds)


@kernel
def _merge(
    arrays: Arrays, out: Evidence, judge: Judge, outcome: Outcome, index: int, row: int, others: int
) -> None:
    """Fold the event and the likeliest of the runners-up into the earlier of the two."""
    event = arrays.events[row]
    for rank in range(others):
        out.rows[rank] = judge.rows[rank + 1]
    _rank(arrays, out, judge, outcome, event.latest, event.length, others)
    for rank in range(others):
        if judge.log_odds[rank] < judge.bar[0]:
            return
        other = arrays.events[judge.rows[rank]]
        is_earlier = (event.time, event.number) < (other.time, other.number)
        target, source = (row, judge.rows[rank]) if is_earlier else (judge.rows[rank], row)
        slot, allowed = arrays.events[source].latest, not other.corrected
        while allowed and slot != NONE:
            allowed = _may_take(arrays, judge, arrays.events[target], slot)
            slot = arrays.articles[slot].previous
        if allowed:
            merge_into(arrays, source, target)
            _note(arrays, outcome, index, NONE, source, target, judge.log_odds[rank])
            return


@kernel
def _move_neighbours(
    arrays: Arrays, out: Evidence, judge: Judge, outcome: Outcome, index: int, slot: int
) -> None:
    """The new article may show that its nearest neighbours were put in the wrong event."""
    target = arrays.articles[slot].event
    for neighbour in judge.found[: find_movable(arrays, judge.near, target, judge.found)]:
        row, number = arrays.articles[neighbour].event, arrays.numbers[neighbour]
        source = arrays.events[row]
        # An event out of reach may or may not be in memory, so it must be left alone.
        within_reach = abs(source.time - arrays.times[slot]) <= judge.life
        stays = source.corrected or number == source.number or source.length == 1
        if (
            within_reach
            and not stays
            and _may_take(arrays, judge, arrays.events[target], neighbour)
        ):
            out.rows[0], out.rows[1] = target, row
            _rank(arrays, out, judge, outcome, neighbour, 1, 2)
            needed = max(judge.bar[0], judge.log_odds[1] + MOVE_MARGIN)
            if judge.rows[0] == target and judge.log_odds[0] >= needed:
                take_out(arrays, neighbour)
                put_in(arrays, target, neighbour, NONE)
                _note(arrays, outcome, index, number, row, target, judge.log_odds[0])


@kernel
def _may_take(arrays: Arrays, judge: Judge, event: Any, slot: int) -> bool:
    if judge.strict and has_publisher(arrays, event, arrays.publishers[slot]):
        return False
    return abs(arrays.times[slot] - event.time) <= judge.life


@kernel
def _shared_terms(
    arrays: Arrays, work: Weighing, out: Evidence, judge: Judge, slot: int, terms: Array
) -> int:
    """Write the terms that add most to the article's likeness to its event's earlier articles.

    Those in another language are compared by sound, which is then named by the article's own word.
    """
    article, drafts = arrays.articles[slot], work.drafts
    size = article.tags - article.stems
    for index in range(size):
        arrays.scratch[drafts[index].term], drafts[index].weight = index + 1, 0
    for member in out.hosts[: sample(arrays, out.hosts, article.previous, SAMPLE, NONE)]:
        other = arrays.articles[member]
        own = other.language == article.language
        start, stop = (other.stems, other.sounds) if own else (other.sounds, other.tags)
        for entry in arrays.entries[start:stop]:
            if arrays.scratch[entry.term]:
                drafts[arrays.scratch[entry.term] - 1].weight += entry.weight
    kept, count = 0, 0
    for index in range(size):
        arrays.scratch[drafts[index].term] = 0
        part = drafts[index].weight * arrays.entries[article.stems + index].weight
        if part > 0:
            kept = keep_largest(judge.found, judge.parts, kept, len(judge.found), index, part)
    for index in judge.found[:kept]:
        key, new = drafts[drafts[index].stem].key, count < SHARED_TERMS
        for earlier in range(count):
            new &= terms[earlier] != key
        if new:
            terms[count] = key
            count += 1
    return count


@kernel
def _note(
    arrays: Arrays,
    outcome: Outcome,
    index: int,
    article: int,
    source: int,
    target: int,
    odds: float,
) -> None:
    change = outcome.changes[outcome.counters[CHANGES]]
    outcome.counters[CHANGES] += 1
    change.index, change.article, change.log_odds = index, article, odds
    change.source, change.target = arrays.events[source].number, arrays.events[target].number


@kernel
def _keep_comparison(
    arrays: Arrays,
    out: Evidence,
    outcome: Outcome,
    candidate: int,
    latest: int,
    size: int,
    odds: float,
) -> None:
    at, host = outcome.counters[COMPARISONS], arrays.events[out.rows[candidate]]
    outcome.counters[COMPARISONS] += 1
    for column in range(len(out.matrix[candidate])):
        outcome.evidence[at][column] = out.matrix[candidate][column]
    kept, free = outcome.comparisons[at], outcome.counters[COMPARED]
    kept.log_odds = odds
    kept.guests = _list_numbers(arrays, outcome.compared, free, latest, size, NONE)
    free += kept.guests
    kept.hosts = _list_numbers(arrays, outcome.compared, free, host.latest, host.length, latest)
    outcome.counters[COMPARED] = free + kept.hosts


@kernel
def _list_numbers(
    arrays: Arrays, numbers: Array, first: int, slot: int, most: int, left_out: int
) -> int:
    count = 0
    while slot != NONE and count < most:
        numbers[first + count] = arrays.numbers[slot]
        count += slot != left_out
        slot = arrays.articles[slot].previous
    return count
