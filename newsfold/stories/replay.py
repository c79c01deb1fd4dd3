"""Runs a method and the linker together, over articles held in memory."""

from collections.abc import Iterable, Iterator
from itertools import islice, tee

from newsfold.clustering.base import Method, OnlineMethod
from newsfold.clustering.grouping import Grouping
from newsfold.clustering.types import DAY, Document, Verdict
from newsfold.stories.linker import StoryLinker, as_decided
from newsfold.stories.types import Decided, StoryGrouping

# Each batch costs a little for every article that the linker holds.
BATCH = 2500


class StoryReplay:
    """Passes a method's verdicts on. Once they are all read, the stories are known."""

    def __init__(self, linker: StoryLinker) -> None:
        self._linker, self._stories = linker, StoryGrouping()
        self._days: set[int] = set()

    def story_of(self) -> dict[int, int]:
        """Each event's story, named by the lowest number among its events."""
        names = {story: min(events) for story, events in self._stories.events_of.items()}
        return {event: names[story] for event, story in self._stories.story_of.items()}

    def run_in_time_order(self, method: Method, documents: Iterable[Document]) -> Iterator[Verdict]:
        ours, theirs = tee(documents)
        verdicts = method.run_in_time_order(theirs)
        if isinstance(method, OnlineMethod):
            # The method is asked first, so that it still reads ahead and is run to its end.
            yield from self.follow((next(ours), verdict) for verdict in verdicts)
            return
        # Any other method may answer in any order, so its finished events are linked.
        grouping = Grouping()
        for verdict in verdicts:
            grouping.add(verdict)
            yield verdict
        final = grouping.final
        for _ in self.follow(as_decided((each for each in ours if each.number in final), final)):
            pass

    def follow(self, decided: Iterable[Decided]) -> Iterator[Verdict]:
        """Link articles that come in time order."""
        decided = iter(decided)
        while batch := list(islice(decided, BATCH)):
            self._prepare(batch)
            for (_, verdict), changes in zip(batch, self._linker.link(batch), strict=True):
                self._stories.add(verdict, changes)
                yield verdict

    def _prepare(self, batch: list[Decided]) -> None:
        oldest = batch[0][0].time // DAY - self._linker.reach_days
        for day in [day for day in self._days if day < oldest]:
            self._linker.forget(day)
            self._days.remove(day)
        if story_of := self._stories.story_of:
            for event in self._linker.unheld(batch) & story_of.keys():
                self._linker.hold(event, story_of[event])
        self._days.update(document.time // DAY for document, _ in batch)
