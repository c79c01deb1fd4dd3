"""How a search's matches divide by publisher, language, topic and name.

Each count is of articles, and equals the count of the search that the value narrows it to.
"""

from collections import Counter
from collections.abc import Mapping
from itertools import islice
from typing import NamedTuple

import numpy as np
from django.db.models import Count

from events.models import Article, EventDescription, Stream
from events.selectors.columns import Among, Column, distinct, look_up, read_groups, tally
from events.selectors.event_facts import descriptions_of
from events.selectors.match_counts import MatchTable
from events.selectors.search import Filters, matches
from events.store.bulk import among
from events.store.search_index import languages_in
from newsfold.text.language import language_name
from newsfold.text.query import Query, words_query
from newsfold.text.topics import TOPICS

MOST_NAMES = 8
# Names are drawn from the events with the most matches. Their counts cover every match.
EVENTS_FOR_NAMES = 200


class FacetValue(NamedTuple):
    value: int | str  # This is the filter's value or, for a name, the narrowed query.
    label: str
    articles: int


def publisher_facet(stream: Stream, table: MatchTable, most: int | None = None) -> list[FacetValue]:
    counts = dict(islice(table.per_publisher().items(), most))
    names = dict(stream.publishers.filter(pk__in=among(counts)).values_list("pk", "name"))
    return [FacetValue(pk, names[pk], count) for pk, count in counts.items() if pk in names]


def language_facet(stream: Stream, table: MatchTable) -> list[FacetValue]:
    if len(codes := languages_in(stream)) == 1:
        counts = {codes[0]: len(table)}
    else:
        articles = Article.objects.filter(Among("pk", table.articles))
        counts = dict(articles.values_list("language").annotate(Count("pk")))
    return _commonest_first(counts, {code: language_name(code) for code in counts if code})


def topic_facet(table: MatchTable) -> list[FacetValue]:
    described = descriptions_of(distinct(table.events)).filter(is_latest=True)
    return topic_shares(
        table, {key: ids for (key,), ids in read_groups(described, "event", "topic")}
    )


def topic_shares(table: MatchTable, events_by_topic: Mapping[str, Column]) -> list[FacetValue]:
    events, sizes = np.unique(table.events, return_counts=True)
    counts = {key: int(look_up(events, sizes, ids).sum()) for key, ids in events_by_topic.items()}
    return _commonest_first(counts, TOPICS)


def name_facet(
    stream: Stream, table: MatchTable, query: Query | None, filters: Filters
) -> list[FacetValue]:
    """Names that some of the matching articles mention. One that all do would narrow nothing."""
    values: dict[str, FacetValue] = {}
    for name in _leading_names(table):
        if len(values) < MOST_NAMES and (words := words_query(name)):
            narrowed = query & words if query else words
            if 0 < (count := matches(stream, narrowed, filters).count()) < len(table):
                values[narrowed.text] = FacetValue(narrowed.text, name, count)
    return sorted(values.values(), key=lambda value: -value.articles)


def _leading_names(table: MatchTable) -> list[str]:
    sizes = dict(islice(tally(table.events).items(), EVENTS_FOR_NAMES))
    described = EventDescription.objects.filter(event__in=among(sizes), is_latest=True)
    names_of = dict(described.values_list("event", "names"))
    weights, spellings = Counter[str](), dict[str, str]()
    for event, size in sizes.items():
        for key, spelling in names_of.get(event, ()):
            weights[key] += size
            spellings.setdefault(key, spelling)
    return [spellings[key] for key, _ in weights.most_common(MOST_NAMES + MOST_NAMES // 2)]


def _commonest_first(counts: Mapping[str, int], labels: Mapping[str, str]) -> list[FacetValue]:
    values = (FacetValue(key, labels[key], n) for key, n in counts.items() if n and key in labels)
    return sorted(values, key=lambda value: (-value.articles, value.label))
