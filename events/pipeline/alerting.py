"""The alert stage: each watch follows its stream's log, and lists the events that now qualify.

Only an arrival or a gathering of articles makes a watch look at an event. A split, a re-clustering
or an upgrade brings no news, so it lists nothing.
"""

import logging
import time
from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from datetime import datetime, timedelta

from django.db.models import F, Q

from events.models import Stream, Subject, Watch
from events.selectors.watches import (
    LoggedChanges,
    WatchedArticle,
    changed_events,
    changes_between,
    earlier_events,
    listed_among,
    watched_articles,
)
from events.store import descriptions
from events.store.pending import DATABASE_TROUBLE
from events.store.watches import NewMatches, copy_query, record_listing, skip_lines

LINES_A_STEP = 5000
# An event whose latest match was older than this when it arrived is listed, but sends no alert.
# Age is not counted from now, so that a worker that was down for days loses nothing.
NEWS_FOR = timedelta(days=2)

logger = logging.getLogger(__name__)


def check_watches(seconds_allowed: float) -> bool:
    """Give each watch that is behind a step, the furthest first. Returns whether more waits."""
    deadline = time.monotonic() + seconds_allowed
    more = False
    for (stream, position), watches in _behind().items():
        if time.monotonic() > deadline:
            return True
        more |= _step(stream, position, watches, deadline)
    return more


def look_back(watch: Watch) -> None:
    """List the stored events that qualify, with no alert. A new or changed watch starts so."""
    if (position := watch.position) is None:
        position = Stream.objects.get(pk=watch.stream_id).last_decision
    is_incomplete = watch.stream.unindexed.exists()
    listing = _listing(watch, earlier_events(watch, position), {})
    record_listing(watch, listing, position, looks_again=is_incomplete)


def follow_subject(subject: Subject) -> None:
    """After a subject is edited, its watches seek what it now says, and send nothing old."""
    for watch in copy_query(subject):
        look_back(watch)


def qualifies(articles: Sequence[WatchedArticle], publishers_needed: int) -> bool:
    """Whether these matches make an event worth listing, if it has not been listed itself.

    One made mostly of articles that were listed with another event needs enough new publishers.
    """
    unlisted = [article for article in articles if not article.is_listed]
    counted = articles if 2 * len(unlisted) > len(articles) else unlisted
    publishers = {article.publisher for article in counted} - {None}
    # Articles of unknown publishers come from one at least.
    return max(len(publishers), bool(counted)) >= publishers_needed


def _behind() -> dict[tuple[Stream, int | None], list[Watch]]:
    behind = Q(position=None) | Q(position__lt=F("stream__last_decision")) | Q(looks_again=True)
    # A watch waits for the index, or it would pass over matches that cannot be found yet.
    watches = Watch.objects.filter(behind, stream__unindexed=None).select_related("stream")
    groups = defaultdict(list)
    for watch in watches.order_by(F("position").asc(nulls_first=True), "pk"):
        # An event has a topic only once it is described.
        if not ("topic:" in watch.query.lower() and descriptions.is_behind(watch.stream)):
            groups[watch.stream, watch.position].append(watch)
    return groups


def _step(stream: Stream, position: int | None, watches: list[Watch], deadline: float) -> bool:
    """Returns whether more waits. A watch that fails stays behind, for the next sweep."""
    after = stream.last_decision if position is None else position
    until = min(after + LINES_A_STEP, stream.last_decision)
    changes, done = changes_between(stream, after, until), []
    while watches and time.monotonic() <= deadline:
        if _guarded_look(watch := watches.pop(0), changes, until):
            done.append(watch.pk)
    skip_lines(done, after, until)
    return bool(watches or (done and until < stream.last_decision))


def _guarded_look(watch: Watch, changes: LoggedChanges, until: int) -> bool:
    try:
        _look(watch, changes, until)
    except DATABASE_TROUBLE:
        raise
    except Exception:
        logger.exception("The watch %d failed; the others go on", watch.pk)
        return False
    return True


def _look(watch: Watch, changes: LoggedChanges, until: int) -> None:
    if watch.position is None or watch.looks_again:
        look_back(watch)
    if watch.position is not None and (changed := changed_events(watch, changes)):
        record_listing(watch, _listing(watch, changed, changed), until)


def _listing(
    watch: Watch, event_ids: Collection[int], changed: Mapping[int, datetime]
) -> NewMatches:
    listing, listed = NewMatches(), listed_among(watch, event_ids)
    for event, articles in watched_articles(watch, event_ids).items():
        if event not in listed:
            if not qualifies(articles, watch.min_publishers):
                continue
            listing.events.append(event)
            if event in changed and articles[-1].time >= changed[event] - NEWS_FOR:
                listing.announced.add(event)
        listing.articles += (article.id for article in articles if not article.is_listed)
    return listing
