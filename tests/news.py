"""Model-written articles for tests, and the real path from them to stored events."""

from datetime import UTC, datetime, timedelta

from events.intake.incoming import Incoming
from events.store.articles import store_articles
from events.store.step import Clusterer

START = datetime(2026, 3, 2, 8, tzinfo=UTC)


def article(title, publisher="a.example", minutes=0, text="", **fields):
    fields.setdefault("published", START + timedelta(minutes=minutes))
    return Incoming(title=title, text=text, publisher=publisher, **fields)


def cluster_all(clusterer=None):
    assert not (clusterer or Clusterer()).drain(600)


def publish(stream, *articles):
    """Store and cluster the articles, and return their ids."""
    stored = store_articles(stream, articles)
    cluster_all()
    return [result.article_id for result in stored]


def partition(event_of):
    """A mapping from article to event, as a set of events, to compare groupings."""
    events = {}
    for member, event in event_of.items():
        events.setdefault(event, set()).add(member)
    return set(map(frozenset, events.values()))
