"""A story's articles within one period, and where the story began."""

from collections.abc import Container, Iterable
from dataclasses import dataclass
from datetime import datetime
from functools import cached_property
from itertools import chain
from typing import NamedTuple

from django.db.models import Count, Min

from events.models import Membership
from events.selectors.coverage import Coverage, CoveringArticle
from events.store.bulk import among


class StoryOrigin(NamedTuple):
    time: datetime
    number: int
    events: int  # This counts those of its whole life.


@dataclass(eq=False)
class StoryCoverage:
    id: int
    topic: str
    events: Coverage
    developments: list[int]  # These are its events, the most reported first.
    copies: Container[int]  # These articles repeat another publisher's.

    @cached_property
    def articles(self) -> list[CoveringArticle]:
        return list(chain.from_iterable(self.events.values()))

    @property
    def own_articles(self) -> list[CoveringArticle]:
        return [row for row in self.articles if row.id not in self.copies]


def story_origins(story_ids: Iterable[int]) -> dict[int, StoryOrigin]:
    rows = (
        Membership.objects.filter(event__story__in=among(story_ids))
        .values_list("event__story")
        .annotate(Min("time"), Min("number"), Count("event", distinct=True))
    )
    return {row[0]: StoryOrigin._make(row[1:]) for row in rows}
