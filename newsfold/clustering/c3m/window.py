"""The articles and events in memory: making room for new ones, and taking stored ones back.

Every look-up is bounded by an article's own time, so it does not matter which other days are in the
arrays. A forgotten day therefore stays in them until the room is needed, or until it is loaded
again without some of its articles.
"""

from collections.abc import Sequence
from itertools import count as count_from

import numpy as np

from newsfold.clustering.c3m import members, postings
from newsfold.clustering.c3m.events import put_in
from newsfold.clustering.c3m.meanings import Meanings, compared_part
from newsfold.clustering.c3m.members import Batch
from newsfold.clustering.c3m.postings import (
    ARTICLES_USED,
    ENTRIES_USED,
    EVENTS_USED,
    FIGURES,
    NONE,
    POSTINGS_USED,
    TAGS,
    TERMS_USED,
    Arrays,
    new_slot,
    post,
    term_of,
)
from newsfold.clustering.types import DAY, Document, HeldEvent, Member
from newsfold.kernels import Array, OuterKernel, kernel

# New arrays are this much larger than what they take over, and have this much room besides.
GROWTH = 1.5
# A small window gets more, up to room for so many articles, since it is likely still filling.
EARLY_GROWTH, EARLY_ROOM = 4, 20_000
SPARE_ARTICLES, SPARE_ENTRIES = 512, 65_536
# Stored articles and events wait for the next decision, or until there are so many.
MOST_WAITING = 2000


class Window:
    def __init__(self, reach_days: int, *, encoded: bool) -> None:
        self.arrays = postings.allocate([0, 0, 0, 1], 0)
        self._meanings, self._encoded = Meanings(reach_days), encoded
        self._reach_days = reach_days
        self._forgotten: set[int] = set()  # days whose articles may still be listed under terms
        self._to_count: list[Member] = []
        self._to_hold: dict[int, HeldEvent] = {}
        # By number. Only stored articles and events need them, so they are filled in late.
        self._slots: dict[int, int] = {}
        self._rows: dict[int, int] = {}
        self._rows_listed = 1

    def make_way_for(self, documents: Sequence[Document]) -> tuple[Batch, list[bytes]]:
        """A kernel must then give them the next slots. Returns their batch and their meanings."""
        self.take_back()
        if self._forgotten:
            self._drop_deleted({document.time // DAY for document in documents})
        batch, meanings = members.batch_to_weigh(documents), [b""] * len(documents)
        if self._encoded:
            places = batch.arrivals[["time", "language"]].tolist()
            meanings = [
                self._meanings.admit(document.features.vector, time // DAY, language)
                for document, (time, language) in zip(documents, places, strict=True)
            ]
        self._make_room(len(documents), len(batch.keys), len(documents), meanings)
        self._write_vectors(meanings)
        return batch, meanings

    def count(self, member: Member) -> None:
        self._to_count.append(member)
        if len(self._to_count) >= MOST_WAITING:
            self.take_back()

    def hold(self, event: HeldEvent) -> None:
        # Of two events that claim an article, the later has it.
        self._to_hold.pop(event.number, None)
        held = HeldEvent(event.number, event.time, tuple(event.members), event.corrected)
        self._to_hold[event.number] = held
        if len(self._to_hold) >= MOST_WAITING:
            self.take_back()

    def forget(self, day: int) -> None:
        self.take_back()
        self._meanings.forget(day)
        articles, events = self._in_use()
        articles["counted"][self.arrays.times[: len(articles)] // DAY == day] = False
        events["length"][events["time"] // DAY == day] = 0
        self._forgotten.add(day)

    def _drop_deleted(self, days: set[int]) -> None:
        """The days around these are loaded, so what is not counted again has been deleted."""
        near = {
            day for day in self._forgotten for own in days if abs(day - own) <= self._reach_days
        }
        if near:
            self._forgotten -= near
            articles, _ = self._in_use()
            uncounted = self.arrays.times[: len(articles)][
                articles["posted"] & ~articles["counted"]
            ]
            if near.intersection((uncounted // DAY).tolist()):
                self._renew(np.zeros(4, int), 0)

    def _in_use(self) -> tuple[Array, Array]:
        arrays, used = self.arrays, self.arrays.used
        return arrays.articles[: used[ARTICLES_USED]], arrays.events[: used[EVENTS_USED]]

    def take_back(self) -> None:
        """Put in the arrays what waits from `count` and `hold`."""
        counted, held = self._to_count, list(self._to_hold.values())
        if not (counted or held):
            return
        self._to_count, self._to_hold = [], {}
        for member in counted if self._encoded else ():
            language, meaning = members.language_and_meaning(member)
            self._meanings.count(meaning, member.time // DAY, language)
        in_events = [member for event in held for member in event.members]
        batch = self._unpack_missing([*counted, *in_events], len(held))
        events = self.arrays.events
        events["length"][[self._rows.get(event.number, 0) for event in held]] = 0
        rows = events[self.arrays.used[EVENTS_USED] :][: len(held)]
        for field in ("number", "time", "corrected"):
            rows[field] = [getattr(event, field) for event in held]
        # A list grows cheaply only at its end.
        counted.sort(key=lambda member: (member.time, member.number))
        slots = self._slots_of(counted), self._slots_of(in_events)
        sizes = np.array([len(event.members) for event in held], int)
        _restore(len(counted) + len(in_events), self.arrays, batch, *slots, sizes)

    def _slots_of(self, stored: list[Member]) -> Array:
        return np.array([self._slots[member.number] for member in stored], int)

    def _unpack_missing(self, wanted: list[Member], events: int) -> Batch:
        """Name the slots that they will have. Making room may drop some that had one."""
        moved = True
        while moved:
            self._list_numbers()
            missing = {each.number: each for each in wanted if each.number not in self._slots}
            batch, meanings = members.batch_of(list(missing.values()))
            moved = self._make_room(len(missing), len(batch.keys), events, meanings)
        self._write_vectors(meanings)
        self._slots.update(zip(missing, count_from(len(self._slots))))
        return batch

    def _list_numbers(self) -> None:
        (articles, events), first = self._in_use(), len(self._slots)
        self._slots.update(
            zip(self.arrays.numbers[first : len(articles)].tolist(), count_from(first))
        )
        numbers = events["number"][self._rows_listed :].tolist()
        self._rows.update(zip(numbers, count_from(self._rows_listed)))
        self._rows_listed = len(events)

    def _write_vectors(self, meanings: list[bytes]) -> None:
        if self._encoded:
            for slot, meaning in enumerate(meanings, self.arrays.used[ARTICLES_USED]):
                self.arrays.vectors[slot, : len(meaning) // 2] = compared_part(meaning)

    def _make_room(self, articles: int, entries: int, events: int, meanings: list[bytes]) -> bool:
        """Returns whether it took new arrays, and so new slots and rows."""
        old, dimensions = self.arrays, max(map(len, meanings), default=0) // 2
        # Weighing may also look up one stem that it does not keep.
        entries += (TAGS + 1) * articles
        wanted = np.array([articles, entries, entries, events])
        room = len(old.articles), len(old.entries), len(old.terms), len(old.events)
        if (old.used[:POSTINGS_USED] + wanted <= room).all() and dimensions <= old.vectors.shape[1]:
            return False
        self._renew(wanted, dimensions)
        return True

    def _renew(self, wanted: Array, dimensions: int) -> None:
        spare = wanted + np.array([SPARE_ARTICLES, SPARE_ENTRIES, SPARE_ENTRIES, SPARE_ARTICLES])
        self.arrays = _compacted(self.arrays, spare, max(dimensions, self.arrays.vectors.shape[1]))
        self._slots, self._rows, self._rows_listed, self._forgotten = {}, {}, 1, set()


def _compacted(old: Arrays, spare: Array, dimensions: int) -> Arrays:
    """New arrays with the loaded days' articles, and the live events with theirs."""
    articles, events = old.articles[: old.used[ARTICLES_USED]], old.events[: old.used[EVENTS_USED]]
    live = events["length"] > 0
    kept = np.flatnonzero(articles["counted"] | live[articles["event"]])
    entries = int((articles["tags"][kept] + TAGS - articles["stems"][kept]).sum())
    # Stored events come after their articles, so each of those may yet need a row.
    event_rows = max(len(kept), live.sum())
    sizes = np.array([len(kept), entries, min(entries, old.used[TERMS_USED]), event_rows])
    growth = max(GROWTH, min(EARLY_GROWTH, EARLY_ROOM / max(len(kept), 1)))
    new = postings.allocate(((growth * sizes).astype(int) + spare).tolist(), dimensions)
    for name in ("numbers", "times", "publishers", "articles", "figures"):
        getattr(old, name).take(kept, axis=0, out=getattr(new, name)[: len(kept)], mode="clip")
    new.vectors[: len(kept), : old.vectors.shape[1]] = old.vectors[kept]
    # The last cell answers for NONE.
    slot_of, row_of = np.full(len(articles) + 1, NONE), live.cumsum() * live
    slot_of[kept] = np.arange(len(kept))
    moved, rows = new.articles[: len(kept)], new.events[1 : 1 + live.sum()]
    moved["previous"], moved["event"] = slot_of[moved["previous"]], row_of[moved["event"]]
    rows[:] = events[live]
    rows["latest"] = slot_of[rows["latest"]]
    new.used[ARTICLES_USED], new.used[EVENTS_USED] = len(kept), 1 + len(rows)
    if len(kept):
        _copy_entries(len(kept), new, old.entries, old.terms, np.zeros(len(old.terms), np.int32))
    return new


@OuterKernel
def _copy_entries(count: int, new: Arrays, entries: Array, terms: Array, new_ids: Array) -> int:
    """Complete the articles that were copied to `new`, which still point to their old entries."""
    for article in new.articles[:count]:
        shift = new.used[ENTRIES_USED] - article.stems
        for index in range(article.stems, article.tags + TAGS):
            old = entries[index]
            if not new_ids[old.term]:
                new_ids[old.term] = term_of(new, terms[old.term].key) + 1
            new.entries[index + shift] = old
            new.entries[index + shift].term = new_ids[old.term] - 1
            new.terms[new_ids[old.term] - 1].room += article.counted
        article.stems += shift
        article.sounds += shift
        article.tags += shift
        new.used[ENTRIES_USED] = article.tags + TAGS
    for term in new.terms[: new.used[TERMS_USED]]:
        term.start, term.room = new.used[POSTINGS_USED], int(GROWTH * term.room)
        new.used[POSTINGS_USED] += term.room
    for slot in range(count):
        new.articles[slot].posted = False
        if new.articles[slot].counted:
            post(new, slot)
    return 0


@OuterKernel
def _restore(
    _: int, arrays: Arrays, batch: Batch, counted: Array, held: Array, sizes: Array
) -> int:
    """Add the batch, and count some slots. The next rows of events take `sizes` of `held` each."""
    for index in range(len(batch.arrivals)):
        _add_stored(arrays, batch, index)
    for slot in counted:
        arrays.articles[slot].counted = True
        if not arrays.articles[slot].posted:
            post(arrays, slot)
    first = 0
    for size in sizes:
        row = arrays.used[EVENTS_USED]
        arrays.used[EVENTS_USED] += 1
        arrays.events[row].latest = NONE
        for slot in held[first : first + size]:
            put_in(arrays, row, slot, NONE)
        first += size
    return 0


@kernel
def _add_stored(arrays: Arrays, batch: Batch, index: int) -> None:
    arrival = batch.arrivals[index]
    for offset in range(arrival.size):
        entry, at = arrays.entries[arrays.used[ENTRIES_USED] + offset], arrival.first + offset
        salt = arrival.language if offset < arrival.stems else 0
        entry.term, entry.weight = term_of(arrays, batch.keys[at] ^ salt), batch.weights[at]
        entry.marks, entry.grade = batch.marks[at], batch.grades[at]
    figures = arrays.figures[new_slot(arrays, arrival)]
    for figure in range(FIGURES):
        figures[figure] = batch.figures[index][figure]
