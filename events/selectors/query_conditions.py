"""Turns a query into a condition on memberships. Users' words reach SQL only as parameters."""

from collections.abc import Callable, Sequence
from functools import cached_property, reduce
from itertools import filterfalse
from operator import and_, or_

from django.db import connection
from django.db.models import Q
from django.db.models.expressions import RawSQL

from events.models import Stream
from events.selectors.columns import IdRange
from events.selectors.descriptions import events_on_topic
from events.store import search_index, unindexed
from events.store.bulk import among
from newsfold.text.query import (
    AllOf,
    AnyOf,
    Condition,
    FromPublisher,
    InLanguage,
    Not,
    OnTopic,
)


class QueryConditions:
    def __init__(self, stream: Stream, ids: IdRange | None = None) -> None:
        """With `ids`, its conditions hold true only of the articles in that range."""
        self.stream, self._ids = stream, ids

    def of(self, condition: Condition) -> Q:
        match condition:
            case _ if search_index.can_answer(condition):
                return Q(article__in=self._found_in_index(condition))
            case AllOf(parts):
                return reduce(and_, map(self.of, _gathered(parts, AllOf, search_index.can_narrow)))
            case AnyOf(parts):
                return reduce(or_, map(self.of, _gathered(parts, AnyOf, search_index.can_answer)))
            case Not(part):
                # An article that has no entry yet would seem to lack every word.
                return ~self.of(part) & self._is_indexed
            case FromPublisher():
                # Both halves are needed for a negation to keep articles that have no publisher.
                named = among(self.publishers_called(condition) or [0])
                return Q(publisher__isnull=False) & Q(publisher__in=named)
            case InLanguage(code):
                return Q(article__language=code)
            case OnTopic(key):
                return Q(event__in=events_on_topic(self.stream, key))
        raise TypeError(condition)

    def publishers_called(self, term: FromPublisher) -> set[int]:
        return {pk for pk, name in self._publisher_names if term.is_among([name])}

    def _found_in_index(self, condition: Condition) -> RawSQL:
        """PostgreSQL reads each match's entry, but can skip those whose ids are out of range."""
        found = search_index.satisfying(condition, self._stemmings)
        if self._ids is None or connection.vendor != "postgresql":
            return found
        within = f"SELECT article_id FROM ({found.sql}) AS found WHERE article_id BETWEEN %s AND %s"
        return RawSQL(within, [*found.params, *self._ids])

    @cached_property
    def _is_indexed(self) -> Q:
        return unindexed.is_indexed(self.stream)

    @cached_property
    def _publisher_names(self) -> list[tuple[int, str]]:
        aliases = self.stream.aliases.values_list("publisher", "name")
        return [*self.stream.publishers.values_list("pk", "name"), *aliases]

    @cached_property
    def _stemmings(self) -> list[search_index.Stemming]:
        return search_index.stemmings(self.stream)


def _gathered(
    parts: Sequence[Condition], kind: type[AllOf | AnyOf], fits: Callable[[Condition], bool]
) -> Sequence[Condition]:
    """The parts, with those that one search of the index can answer together made one."""
    together = kind(tuple(filter(fits, parts)))
    if not (together.parts and search_index.can_answer(together)):
        return parts
    return [together, *filterfalse(fits, parts)]
