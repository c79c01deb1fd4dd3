"""The articles of a large import, which get their events first and their search entries after."""

from collections.abc import Sequence

from django.db.models import F, Max, Min, Q, QuerySet, Sum

from events.models import Article, Stream, UnindexedRange
from events.store import search_index
from events.store.locks import taking_in


def put_off(stream: Stream, article_ids: Sequence[int]) -> None:
    """Call in the transaction that stores them."""
    if article_ids:
        stream.unindexed.create(first=article_ids[0], last=article_ids[-1])


def index_oldest(stream_id: int) -> bool:
    """Index one range. Returns whether there was one."""
    with taking_in(stream_id):  # or an edit could replace an entry at the same time
        if oldest := UnindexedRange.objects.filter(stream=stream_id).order_by("first").first():
            # Not by stream as well: without statistics, PostgreSQL would read the whole stream.
            within = Article.objects.filter(pk__range=(oldest.first, oldest.last))
            ids = [pk for pk, stream in within.values_list("pk", "stream") if stream == stream_id]
            search_index.renew(ids)
            oldest.delete()
    return oldest is not None


def waiting_streams() -> QuerySet[Stream]:
    return Stream.objects.filter(pk__in=UnindexedRange.objects.values("stream"))


def count(stream: Stream) -> int:
    """At most this many of the stream's articles cannot be found yet."""
    return stream.unindexed.aggregate(ids=Sum(F("last") - F("first") + 1, default=0))["ids"]


def is_indexed(stream: Stream) -> Q:
    """A condition on article ids. It leaves out every one that may have no entry."""
    ends = stream.unindexed.aggregate(low=Min("first"), high=Max("last"))
    return Q() if ends["low"] is None else Q(pk__lt=ends["low"]) | Q(pk__gt=ends["high"])
