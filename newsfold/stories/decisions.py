"""The kernel that follows a batch of verdicts and links their events."""

from typing import Any

import numpy as np

from newsfold.clustering.types import DAY
from newsfold.kernels import Array, OuterKernel, kernel
from newsfold.stories.judging import CHANGES, OLDEST, Judge, best_story, is_old, score_staying
from newsfold.stories.profiles import wipe
from newsfold.stories.window import NONE, Window, admit, look_from, rechain, story_of

# One of a method's merges or moves.
REVISION = np.dtype(
    [
        ("after", "i8"),  # the article whose verdict had it
        ("source", "i8"),
        ("target", "i8"),
        ("moved", "i8"),  # an article's position, or one of the next two
        ("before", "i8"),  # room for the target's story
    ]
)
WHOLE_EVENT, NOT_LOADED = -1, -2
# An event leaves its story for one that scores this much more, so that none swings. A story of
# its own scores ALONE.
MARGIN, ALONE = 0.5, -0.3
MOST_MERGES = 2


@OuterKernel
def link_batch(count: int, window: Window, judge: Judge, revisions: Array) -> int:
    """Decide after each of the last `count` articles, in turn."""
    articles, slots, revised = window.articles, window.slots, 0
    first = len(articles) - count
    for article in range(first, len(articles)):
        day = articles[article].time // DAY
        if article == first or day != articles[article - 1].time // DAY:
            look_from(window, day, article)
            oldest = 0
            while oldest < article and window.story_at[oldest] == NONE:
                oldest += 1
            judge.counters[OLDEST] = articles[oldest].number
        admit(window, article)
        start = revised
        while revised < len(revisions) and revisions[revised].after == article:
            revised += 1
        if revised > start:
            _revise(window, judge, article, revisions[start:revised])
        _reconsider(window, judge, article, revised > start)
    for event in range(len(slots)):
        if slots[event].story != NONE:
            slots[event].story = story_of(slots, event)
    wipe(window, judge.group)
    wipe(window, judge.story)
    return 0


@kernel
def _reconsider(window: Window, judge: Judge, article: int, revised: bool) -> None:
    slots, event = window.slots, window.event_at[article]
    story, event_size = slots[story_of(slots, event)], slots[event].event_size
    due, story_is_due = revised or _is_milestone(event_size), _is_milestone(story.story_size)
    if due and event_size < story.story_size and not story.corrected:
        _reconsider_event(window, judge, article, event)
    if due or story_is_due:
        for _ in range(MOST_MERGES):
            if not _reconsider_story(window, judge, article, story_of(slots, event)):
                break


@kernel
def _is_milestone(size: int) -> bool:
    """Whether it is 1, 2, 3, 4, 6, 8, 12, 16, 24 and so on, or a multiple of 32."""
    return size % 32 == 0 or size // (size & -size) <= 3


@kernel
def _reconsider_event(window: Window, judge: Judge, article: int, event: int) -> None:
    """An event that has grown may prove to belong in another story, or in none."""
    own = story_of(window.slots, event)
    best, score = best_story(window, judge, own, event)
    if score <= 0:
        # This is the slot of the article's spare story: see `StoryLinker._slots`.
        best, score = len(window.articles) - 1 - article, ALONE
    if score > score_staying(window, judge, own, event) + MARGIN:
        window.slots[event].story = best
        rechain(window, own, best)
        _note(judge, article, event, own, best, score)


@kernel
def _reconsider_story(window: Window, judge: Judge, article: int, own: int) -> bool:
    """Of two that merge, a corrected story lives on, or else an old one, or else the larger."""
    best, score = best_story(window, judge, own, NONE)
    if score <= 0:
        return False
    stays = _standing(window, judge, own) > _standing(window, judge, best)
    source, target = (best, own) if stays else (own, best)
    window.slots[source].merged_into = target
    rechain(window, source, target)
    _note(judge, article, NONE, source, target, score)
    return True


@kernel
def _standing(window: Window, judge: Judge, story: int) -> tuple[int, bool, int]:
    slot = window.slots[story]
    return slot.corrected, is_old(window, judge, story), slot.story_size


@kernel
def _revise(window: Window, judge: Judge, article: int, revisions: Array) -> None:
    """Follow one verdict's merges and moves."""
    slots = window.slots
    for revision in revisions:
        revision.before = story_of(slots, revision.target)
    for revision in revisions:
        _follow(window, article, revision)
    for row in range(len(revisions)):
        target, before = revisions[row].target, revisions[row].before
        news = slots[target].story != NONE and story_of(slots, target) != before
        for other in revisions[:row]:
            news &= other.target != target
        if news:
            _note(judge, article, target, before, story_of(slots, target), 0.0)


@kernel
def _follow(window: Window, article: int, revision: Any) -> None:
    """A corrected story keeps an event that is merged."""
    slots, source, target, moved = window.slots, revision.source, revision.target, revision.moved
    left, joined = story_of(slots, source), story_of(slots, target)
    for other in range(article + 1) if moved == WHOLE_EVENT else range(max(moved, 0), moved + 1):
        if window.event_at[other] == source:
            window.event_at[other] = target
            slots[source].event_size -= window.story_at[other] != NONE
            slots[target].event_size += window.story_at[other] != NONE
    if moved == WHOLE_EVENT:
        slots[source].story = NONE
        if slots[left].corrected > slots[joined].corrected:
            slots[target].story = left
    rechain(window, left, joined)


@kernel
def _note(judge: Judge, article: int, event: int, source: int, target: int, score: float) -> None:
    change = judge.changes[judge.counters[CHANGES]]
    judge.counters[CHANGES] += 1
    change.article, change.event, change.score = article, event, score
    change.source, change.target = source, target
