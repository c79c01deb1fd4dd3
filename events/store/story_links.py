"""Writes what the linker made of a batch. Only the net change is written, so each row once."""

from collections.abc import Mapping, Sequence

from django.db.models import Q

from events.models import Event, Stream
from events.store.bulk import among
from events.store.stories import Transfer, log_transfers, open_stories, transfer
from newsfold.clustering.types import Merge, Verdict
from newsfold.stories.types import Link, StoryChange, StoryGrouping, StoryMerge

LinkedVerdict = tuple[Verdict, Sequence[StoryChange]]


class StoryBatch:
    """Make it before the verdicts are recorded, while merged events still have their numbers."""

    def __init__(
        self,
        stream: Stream,
        verdicts: Sequence[Verdict],
        changes: Sequence[Sequence[StoryChange]] = (),
    ) -> None:
        """With no changes, each new event is a story of its own."""
        linked = list(zip(verdicts, changes or [()] * len(verdicts), strict=True))
        self._stream = stream
        self._grouping = StoryGrouping()
        self._before: dict[int, tuple[int, int]] = {}  # each stored event's id and its story's
        self._story_ids: dict[int, int] = {}  # by number
        for number, pk, story_number, story in _events_at_stake(stream, linked):
            self._story_ids[story_number] = story
            self._grouping.place(number, story_number)
            self._before[number] = pk, story
        self._merged_into: dict[int, int] = {}
        for verdict, its_changes in linked:
            self._grouping.add(verdict, its_changes)
            self._merged_into |= {merge.source: merge.target for merge in _merges(verdict)}

    def open(self) -> dict[int, int]:
        """Make the new stories. Returns the id of each new event's story, by the event's number."""
        story_of = self._grouping.story_of
        new = story_of.keys() - self._before.keys()
        unknown = self._grouping.events_of.keys() - self._story_ids.keys()
        stored = self._stream.stories.filter(number__in=among(unknown - new))
        self._story_ids.update(stored.values_list("number", "pk"))  # type: ignore[arg-type]
        self._story_ids |= open_stories(self._stream, unknown - self._story_ids.keys())
        return {number: self._story_ids[story_of[number]] for number in sorted(new)}

    def save(self, opened: Mapping[int, int]) -> None:
        """Call it after `open` and the recording, with the new events' ids by number."""
        story_of, story_ids = self._grouping.story_of, self._story_ids
        changed = [
            Transfer(pk, story, target)
            for number, (pk, story) in self._before.items()
            if (target := story_ids[story_of[self._survivor(number)]]) != story
            or number in self._merged_into
        ]
        # The line that opens an event stands for its own story too.
        joined = [
            Transfer(pk, None, story_ids[story_of[number]])
            for number, pk in opened.items()
            if story_of.get(number, number) != number
        ]
        if changed or joined:
            log_transfers(self._stream, [*changed, *joined], transfer(changed) if changed else ())

    def _survivor(self, event: int) -> int:
        while event in self._merged_into:
            event = self._merged_into[event]
        return event


def _merges(verdict: Verdict) -> list[Merge]:
    return [change for change in verdict.changes if isinstance(change, Merge)]


def _events_at_stake(
    stream: Stream, linked: Sequence[LinkedVerdict]
) -> list[tuple[int, int, int, int]]:
    """The number and id of each stored event that the batch may change, and of its story."""
    changes = [change for _, some in linked for change in some]
    named = {verdict.event for verdict, _ in linked}
    named |= {n for v, _ in linked for merge in _merges(v) for n in (merge.source, merge.target)}
    named |= {change.event for change in changes if isinstance(change, Link)}
    ending = among(change.source for change in changes if isinstance(change, StoryMerge))
    fields = ("number", "pk", "story__number", "story")
    conditions = [Q(stream=stream, number__in=among(named))]
    if ending:
        conditions.append(Q(story__stream=stream, story__number__in=ending))
    found = (Event.objects.filter(condition).values_list(*fields) for condition in conditions)
    return sorted({row for rows in found for row in rows})
