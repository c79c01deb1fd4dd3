"""A story's articles within one period, and where the story began."""

from collections.abc import Container, Iterable
from datetime import datetime
from functools import cached_property
from itertools import chain
from operator import attrgetter
from typing import NamedTuple

from django.db.models import Count, Min

from events.models import Membership
from events.selectors.coverage import Coverage, CoveringArticle, publisher_count
from events.store.bulk import among

_NUMBER = attrgetter("number")


class StoryOrigin(NamedTuple):
    time: datetime
    number: int
    events: int  # This counts those of its whole life.


class StoryCoverage:
    def __init__(self, story: int, topic: str, events: Coverage, copies: Container[int]) -> None:
        """`copies` are the articles that repeat another publisher's."""
        self.id, self.topic, self.events, self._copies = story, topic, events, copies
        self.articles = list(chain.from_iterable(events.values()))

    @property
    def own_articles(self) -> list[CoveringArticle]:
        return self._own(self.articles)

    @cached_property
    def developments(self) -> list[int]:
        """Its events, the most reported first."""
        return sorted(self.events, key=lambda pk: self._weight(self.events[pk]), reverse=True)

    def _own(self, rows: list[CoveringArticle]) -> list[CoveringArticle]:
        return [row for row in rows if row.id not in self._copies]

    def _weight(self, rows: list[CoveringArticle]) -> tuple[int, int, int, int]:
        own = self._own(rows)
        publishers = publisher_count(rows)
        own_publishers = publishers if len(own) == len(rows) else len(own) and publisher_count(own)
        return own_publishers, publishers, len(rows), max(map(_NUMBER, rows))


def story_origins(story_ids: Iterable[int]) -> dict[int, StoryOrigin]:
    rows = (
        Membership.objects.filter(event__story__in=among(story_ids))
        .values_list("event__story")
        .annotate(Min("time"), Min("number"), Count("event", distinct=True))
    )
    return {row[0]: StoryOrigin._make(row[1:]) for row in rows}
