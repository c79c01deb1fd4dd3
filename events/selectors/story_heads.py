"""Names stories in one line each, without describing every event of theirs as their cards do."""

from collections.abc import Sequence
from datetime import datetime
from typing import NamedTuple

import numpy as np
from django.db.models.functions import Coalesce

from events.models import Event, Membership, Story
from events.selectors.columns import (
    Among,
    Microseconds,
    distinct_counts,
    highest,
    moments,
    read_columns,
)
from events.selectors.descriptions import DescribedEvent, described_events
from events.selectors.timing import first_reports
from events.store.bulk import among


class StoryHead(NamedTuple):
    id: int
    main: DescribedEvent  # This is the development with most publishers, and then articles.
    began: datetime

    def get_absolute_url(self) -> str:
        return Story(pk=self.id).get_absolute_url()


class _Reach(NamedTuple):
    began: datetime
    event: int
    publishers: int
    articles: int


def story_heads(story_ids: Sequence[int], language: str = "") -> list[StoryHead]:
    """In the order given. A story that has ended is left out."""
    story_of = dict(Event.objects.filter(story__in=among(story_ids)).values_list("pk", "story"))
    began: dict[int, datetime] = {}
    main: dict[int, _Reach] = {}
    for reach in sorted(_reaches(list(story_of))):
        story = story_of[reach.event]
        began.setdefault(story, reach.began)
        main[story] = max(main.get(story, reach), reach, key=lambda r: (r.publishers, r.articles))
    described = described_events([reach.event for reach in main.values()], language=language)
    return [
        StoryHead(story, described[main[story].event], began[story])
        for story in story_ids
        if story in main and main[story].event in described
    ]


def _reaches(event_ids: Sequence[int]) -> list[_Reach]:
    rows = read_columns(
        Membership.objects.filter(Among("event", event_ids)),
        events="event",
        publishers=Coalesce("publisher", 0),
        times=Microseconds("time"),
    )
    ids, events, sizes = np.unique(rows["events"], return_inverse=True, return_counts=True)
    publishers = distinct_counts(events, rows["publishers"], len(ids))
    opened, firsts = moments(-highest(events, -rows["times"], len(ids))), first_reports(event_ids)
    figures = zip(opened, ids.tolist(), publishers.tolist(), sizes.tolist(), strict=True)
    return [
        _Reach(firsts[event][0].time if firsts.get(event) else moment, event, *counts)
        for moment, event, *counts in figures
    ]
