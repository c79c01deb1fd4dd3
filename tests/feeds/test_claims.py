"""Claiming fetches nothing, so these feeds' hosts are never contacted."""

from datetime import timedelta

from django.utils import timezone

from events.feeds.claims import CLAIM, claim_due_feeds


def claimed(now, seconds=0):
    return [feed.url for feed in claim_due_feeds(now + timedelta(seconds=seconds))]


def test_one_host_is_asked_five_seconds_apart_and_twice_at_most(follow):
    urls = [follow(f"https://a.example/{number}").url for number in range(3)]
    other = follow("https://b.example/rss").url
    now = timezone.now()
    assert claimed(now) == [urls[0], other]
    assert claimed(now, 4) == []
    assert claimed(now, 5) == [urls[1]]
    assert claimed(now, 15) == []


def test_a_killed_workers_claim_runs_out(follow):
    url = follow("https://a.example/rss").url
    follow("https://b.example/rss", paused=True)
    now = timezone.now()
    assert [claimed(now), claimed(now, 30), claimed(now + CLAIM)] == [[url], [], [url]]
