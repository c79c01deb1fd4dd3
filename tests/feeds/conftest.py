import pytest
from django.utils import timezone

from events.feeds.polling import poll_due_feeds
from events.models import Feed
from tests.feeds.server import Site


@pytest.fixture
def site(settings):
    """A server that feeds may be fetched from."""
    with Site() as site:
        settings.NEWSFOLD_PRIVATE_FEED_HOSTS = [site.host]
        yield site


@pytest.fixture
def follow(stream):
    return lambda url, **fields: Feed.objects.create(stream=stream, url=url, **fields)


def poll(*feeds):
    """Poll the feeds now, whenever they are due."""
    Feed.objects.filter(pk__in=[feed.pk for feed in feeds]).update(next_poll=timezone.now())
    poll_due_feeds()
    for feed in feeds:
        feed.refresh_from_db()
