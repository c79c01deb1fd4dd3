"""The events in memory. Each is a chain of its articles, from the highest number down."""

from typing import Any

from newsfold.clustering.c3m.postings import EVENTS_USED, NO_PUBLISHER, NONE, Arrays
from newsfold.kernels import kernel


@kernel
def open_event(arrays: Arrays, slot: int) -> None:
    row = arrays.used[EVENTS_USED]
    arrays.used[EVENTS_USED] += 1
    event = arrays.events[row]
    event.number, event.time, event.latest = arrays.numbers[slot], arrays.times[slot], NONE
    put_in(arrays, row, slot, NONE)


@kernel
def put_in(arrays: Arrays, row: int, slot: int, later: int) -> None:
    """Its place is sought from the event's article `later`, or from its latest if that is NONE."""
    event, article = arrays.events[row], arrays.articles[slot]
    earlier = event.latest if later == NONE else arrays.articles[later].previous
    while earlier != NONE and arrays.numbers[earlier] > arrays.numbers[slot]:
        later, earlier = earlier, arrays.articles[earlier].previous
    article.event, article.previous = row, earlier
    if later == NONE:
        event.latest = slot
    else:
        arrays.articles[later].previous = slot
    event.length += 1
    event.summarised = False


@kernel
def take_out(arrays: Arrays, slot: int) -> None:
    article = arrays.articles[slot]
    event = arrays.events[article.event]
    if event.latest == slot:
        event.latest = article.previous
    else:
        later = arrays.articles[event.latest]
        while later.previous != slot:
            later = arrays.articles[later.previous]
        later.previous = article.previous
    event.length -= 1
    event.summarised = False


@kernel
def merge_into(arrays: Arrays, source: int, target: int) -> None:
    event, later = arrays.events[source], NONE
    while event.length:
        slot = event.latest
        take_out(arrays, slot)
        put_in(arrays, target, slot, later)
        later = slot


@kernel
def has_publisher(arrays: Arrays, event: Any, publisher: int) -> bool:
    member = event.latest
    while member != NONE and publisher != NO_PUBLISHER:
        if arrays.publishers[member] == publisher:
            return True
        member = arrays.articles[member].previous
    return False
