"""Ranks a period's stories from its table, and makes objects only of those that are shown."""

from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Sequence

import numpy as np

from events.selectors.article_table import ArticleTable
from events.selectors.columns import Column, Mask, commonest, distinct_counts, highest, is_among
from events.selectors.coverage import Coverage, covering_articles, gather
from events.selectors.event_facts import EventFacts
from events.selectors.story_coverage import StoryCoverage


class StoryRanking:
    """Publishers with a report of their own decide, then developments. The rest breaks ties."""

    def __init__(
        self,
        table: ArticleTable,
        facts: EventFacts,
        stories: Column,
        admits_topic: Callable[[str], bool],
    ) -> None:
        """`stories` has one for each of the facts' events, which are the table's."""
        events = np.unique(table.events, return_inverse=True)[1]
        self._ids, story_of_event = np.unique(stories, return_inverse=True)
        self._table, self._topic_keys = table, facts.topic_keys
        # From here on a story goes by its place in `_ids`.
        self._story_of_row = rows = story_of_event[events]
        self._is_copy, size = facts.are_copies(table), len(self._ids)
        self._topics = commonest(rows, facts.topics[events], size)
        own, self._publishers, articles, latest = _weights(rows, table, self._is_copy, size)
        order = _descending(own, np.bincount(story_of_event), self._publishers, articles, latest)
        # An event with no story was merged a moment ago, and is left to the next reading.
        order = order[self._ids[order] > 0]
        sizes = zip(self._topic_keys, np.bincount(self._topics[order]).tolist(), strict=False)
        self.topic_counts = +Counter(dict(sizes))
        admitted = np.array(list(map(admits_topic, self._topic_keys)))
        self._order = order[admitted[self._topics[order]]]
        self.article_count = int(articles[self._order].sum())
        self.ids: list[int] = self._ids[self._order].tolist()

    def below(self, top: int) -> tuple[list[int], list[int]]:
        """The stories after the first so many: those with several publishers, and with one."""
        rest = self._order[top:]
        is_shared = self._publishers[rest] > 1
        return self._ids[rest[is_shared]].tolist(), self._ids[rest[~is_shared]].tolist()

    def holding(self, event_ids: Collection[int]) -> list[int]:
        """The stories of these events, in their order."""
        stories = self._story_of_row[is_among(self._table.events, event_ids)]
        return self._ids[self._order[is_among(self._order, stories)]].tolist()

    def coverage_of(self, story_ids: Sequence[int]) -> list[StoryCoverage]:
        places = np.searchsorted(self._ids, story_ids)
        rows = np.flatnonzero(is_among(self._story_of_row, places))
        table = self._table[rows]
        story_of = dict(zip(table.events.tolist(), self._story_of_row[rows].tolist(), strict=True))
        events: dict[int, Coverage] = defaultdict(dict)
        for event, articles in gather(covering_articles(table)).items():
            events[story_of[event]][event] = articles
        ids, event_of_row = np.unique(table.events, return_inverse=True)
        weights = _weights(event_of_row, table, self._is_copy[rows], len(ids))
        developments = defaultdict(list)
        for event in ids[_descending(*weights)].tolist():
            developments[story_of[event]].append(event)
        copies = set(table.ids[self._is_copy[rows]].tolist())
        topics = [self._topic_keys[topic] for topic in self._topics[places].tolist()]
        return [
            StoryCoverage(story, topic, events[place], developments[place], copies)
            for story, topic, place in zip(story_ids, topics, places.tolist(), strict=True)
        ]


def _weights(groups: Column, table: ArticleTable, is_copy: Mask, size: int) -> list[Column]:
    """Each group's publishers with a report of their own, publishers, articles and last number."""
    return [
        _publisher_counts(groups[~is_copy], table.publishers[~is_copy], size),
        _publisher_counts(groups, table.publishers, size),
        np.bincount(groups, minlength=size),
        highest(groups, table.numbers, size),
    ]


def _publisher_counts(groups: Column, publishers: Column, size: int) -> Column:
    """Articles with no publisher count as one, if there is no other."""
    return np.maximum(
        distinct_counts(groups, publishers, size), np.bincount(groups, minlength=size) > 0
    )


def _descending(*keys: Column) -> Column:
    """The first key matters most."""
    return np.lexsort(keys[::-1])[::-1]
