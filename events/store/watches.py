"""A watch's writes that name events. They take the stream's lock, so no prune comes between."""

from collections.abc import Collection
from dataclasses import dataclass, field

from django.contrib.auth.models import User
from django.utils import timezone

from events.models import Article, Event, Hit, ListedArticle, OwedAlert, Story, Subject, Watch
from events.store.bulk import among, insert_rows
from events.store.locks import deciding


@dataclass
class NewMatches:
    """What one look has found."""

    events: list[int] = field(default_factory=list)
    announced: set[int] = field(default_factory=set)  # These of the events are news.
    articles: list[int] = field(default_factory=list)


def record_listing(watch: Watch, listing: NewMatches, position: int, **fields: bool) -> None:
    """Write the hits, the alerts owed and the position together, unless another look came first."""
    with deciding(watch.stream_id):
        unmoved = Watch.objects.filter(pk=watch.pk, position=watch.position)
        if unmoved.update(position=position, **fields):
            hits = _add_hits(watch, listing.events)
            _add_articles(watch, listing.articles)
            _owe_alerts(watch, [hit for hit in hits if hit.event_id in listing.announced])


def skip_lines(watch_ids: Collection[int], after: int, until: int) -> None:
    """Move on the watches that these lines of the log did not concern."""
    if watch_ids:
        Watch.objects.filter(pk__in=among(watch_ids), position=after).update(position=until)


def save_search(watch: Watch) -> tuple[Watch, bool]:
    """The owner's watch of this search, and whether it is new."""
    with deciding(watch.stream_id) as stream:
        same = stream.watches.filter(
            user=watch.user,
            query=watch.query,
            publisher=watch.publisher,
            min_publishers=watch.min_publishers,
        )
        if known := same.first():
            return known, False
        watch.save()
        return watch, True


def watch_subject(user: User, subject: Subject, min_publishers: int) -> tuple[Watch, bool]:
    """The user's watch of this subject, and whether it is new."""
    with deciding(subject.stream_id) as stream:
        same = {"user": user, "subject": subject, "min_publishers": min_publishers}
        if known := stream.watches.filter(**same).first():
            return known, False
        return stream.watches.create(name=subject.name, query=subject.query, **same), True


def copy_query(subject: Subject) -> list[Watch]:
    """Give the subject's watches its query, and return those that had another.

    A watch whose owner can no longer see the subject keeps its query, as a search of its own.
    """
    with deciding(subject.stream_id) as stream:
        watches = stream.watches.filter(subject=subject)
        if not subject.is_shared:
            watches.exclude(user=subject.owner_id).update(subject=None)
        changed = list(watches.exclude(query=subject.query).values_list("pk", flat=True))
        watches.update(query=subject.query)
        return list(stream.watches.filter(pk__in=changed))


def watch_for_more(user: User, event: Event, name: str) -> Watch | None:
    """The user's watch for more like this event, or None if the event has just been pruned."""
    with deciding(event.stream_id) as stream:
        if not stream.events.filter(pk=event.pk).exists():
            return None
        watches = stream.watches.filter(user=user)
        known = (w for w in watches if w.event and w.event.current() == event)
        return next(known, None) or stream.watches.create(user=user, event=event, name=name)


def follow_story(user: User, story: Story, name: str) -> Watch | None:
    """The user's watch of this story, or None if the story has just been pruned."""
    with deciding(story.stream_id) as stream:
        if not stream.stories.filter(pk=story.pk).exists():
            return None
        watches = stream.watches.filter(user=user)
        known = (w for w in watches if w.story and w.story.current() == story)
        return next(known, None) or stream.watches.create(user=user, story=story, name=name)


def delete_watch(watch: Watch) -> None:
    with deciding(watch.stream_id):
        watch.delete()


def _add_hits(watch: Watch, event_ids: Collection[int]) -> list[Hit]:
    events = Event.objects.filter(pk__in=among(event_ids))
    left = events.exclude(pk__in=watch.hits.values("event")).order_by("time", "pk")
    now = timezone.now()
    hits = [Hit(watch=watch, event_id=pk, listed=now) for pk in left.values_list("pk", flat=True)]
    return Hit.objects.bulk_create(hits)


def _add_articles(watch: Watch, article_ids: Collection[int]) -> None:
    ids = among(article_ids)
    known = watch.listed_articles.filter(article__in=ids).values("article")
    left = Article.objects.filter(pk__in=ids).exclude(pk__in=known).values_list("pk", flat=True)
    insert_rows(ListedArticle, [{"watch": watch.pk, "article": pk} for pk in left])


def _owe_alerts(watch: Watch, hits: Collection[Hit]) -> None:
    receiving = watch.subscriptions.filter(
        stopped=False, destination__confirmed=True, destination__user__is_active=True
    )
    now = timezone.now()
    # The lock keeps an alert from being owed to a subscription that is being stopped or removed.
    for subscription in receiving.select_for_update(of=["self"]) if hits else ():
        due = subscription.next_sending(now)
        OwedAlert.objects.bulk_create(
            OwedAlert(subscription=subscription, hit=hit, due=due) for hit in hits
        )
