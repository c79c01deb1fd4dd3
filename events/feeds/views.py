from collections import Counter
from datetime import datetime, timedelta

from django.contrib import messages
from django.contrib.auth.decorators import permission_required
from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.template.defaultfilters import pluralize
from django.utils import timezone
from django.views.decorators.http import require_POST, require_safe

from events.feeds.forms import AddFeedsForm, FeedForm
from events.feeds.recording import GAPS_KEPT
from events.feeds.status import HOURS_SHOWN, feed_statuses, paces
from events.feeds.subscribing import SubscriptionReport, poll_soon, subscribe, update_feed
from events.feeds.subscription_lists import STARTER_LISTS, ListedFeed, write_opml
from events.models import BriefingTemplate, Feed, Gap, Pending
from events.pipeline.tasks import cluster_pending
from events.selectors.alerts import outbox_state
from events.selectors.health import (
    current_health,
    is_clustering,
    streams_being_described,
    streams_being_indexed,
    streams_being_linked,
)
from events.store import pending
from newsfold.intake.incoming import IntakeError

ROWS_SHOWN = 20


@require_safe
@permission_required("events.view_feed", raise_exception=True)
def feed_list(request: HttpRequest) -> HttpResponse:
    return render(request, "feeds/list.html", _feeds_context())


@require_safe
@permission_required("events.view_feed", raise_exception=True)
def status(request: HttpRequest) -> HttpResponse:
    now, health = timezone.now(), current_health()
    gaps = Gap.objects.select_related("feed__stream").defer(
        "feed__seen_entries", "feed__seen_pages"
    )
    set_aside = Pending.objects.filter(set_aside=True).select_related("article", "stream")
    context = {
        "describing": streams_being_described(),
        "indexing": streams_being_indexed(),
        "linking": streams_being_linked(),
        "outbox": outbox_state(),
        "failing_templates": BriefingTemplate.objects.exclude(failed=None).count(),
        "health": health,
        "clustering": is_clustering(),
        "worker_seen": _before(health.worker_seen_seconds_ago),
        "oldest_pending": _before(health.oldest_pending_seconds),
        "unanalysed": Pending.objects.filter(set_aside=False, analysed=False).count(),
        "paces": paces(now),
        "hours_shown": HOURS_SHOWN,
        "gaps": gaps.filter(end__gt=now - GAPS_KEPT).order_by("-end")[:ROWS_SHOWN],
        "set_aside": set_aside.order_by("-pk")[:ROWS_SHOWN],
    }
    return render(request, "feeds/status.html", context | _feeds_context())


@permission_required("events.add_feed", raise_exception=True)
def add_feeds(request: HttpRequest) -> HttpResponse:
    sent = (request.POST, request.FILES) if request.method == "POST" else ()
    form = AddFeedsForm(*sent, may_add_stream=request.user.has_perm("events.add_stream"))
    if form.is_valid():
        try:
            with transaction.atomic():
                result = subscribe(form.chosen_stream(), form.subscriptions(), **form.options())
        except IntakeError as error:
            form.add_error(None, str(error))
        else:
            _report(request, result)
            return redirect("feeds:list")
    context = {
        "form": form,
        "starter_lists": STARTER_LISTS,
        "ticked": request.POST.getlist("starters"),
    }
    return render(request, "feeds/add.html", context)


@permission_required("events.change_feed", raise_exception=True)
def edit_feed(request: HttpRequest, pk: int) -> HttpResponse:
    feed = get_object_or_404(Feed, pk=pk)
    name = str(feed)
    sent = request.POST if request.method == "POST" else None
    form = FeedForm(sent, instance=feed, label_suffix="")
    if form.is_valid():
        update_feed(feed, form.changed_data)
        messages.success(request, f"Saved {feed}.")
        return redirect("feeds:list")
    return render(request, "feeds/edit.html", {"form": form, "feed": feed, "name": name})


@require_POST
@permission_required("events.change_feed", raise_exception=True)
def poll_feed(request: HttpRequest, pk: int) -> HttpResponse:
    feed = get_object_or_404(Feed, pk=pk)
    poll_soon(Feed.objects.filter(pk=pk))
    messages.success(request, f"{feed} will be polled in a moment.")
    return redirect("feeds:list")


@require_POST
@permission_required("events.delete_feed", raise_exception=True)
def remove_feed(request: HttpRequest, pk: int) -> HttpResponse:
    feed = get_object_or_404(Feed, pk=pk)
    feed.delete()
    messages.success(request, f"No longer following {feed}. Its articles stay.")
    return redirect("feeds:list")


@require_safe
@permission_required("events.view_feed", raise_exception=True)
def export_opml(request: HttpRequest) -> HttpResponse:
    feeds = Feed.objects.only("url", "title").order_by("pk")
    if stream := request.GET.get("stream"):
        feeds = feeds.filter(stream__name=stream)
    document = write_opml("Newsfold", [ListedFeed(feed.url, str(feed)) for feed in feeds])
    headers = {"Content-Disposition": 'attachment; filename="newsfold.opml"'}
    return HttpResponse(document, content_type="text/x-opml; charset=utf-8", headers=headers)


@require_POST
@permission_required("events.add_article", raise_exception=True)
def retry_set_aside(request: HttpRequest) -> HttpResponse:
    count = pending.retry(Pending.objects.all())
    cluster_pending.wake()
    messages.success(request, f"Trying {count:,} article{pluralize(count)} again.")
    return redirect("feeds:status")


def _feeds_context() -> dict[str, object]:
    now = timezone.now()
    statuses = feed_statuses(now)
    return {
        "now": now,
        "any_due": any(feed.next_poll <= now and not feed.paused for feed, *_ in statuses),
        "statuses": statuses,
        "states": dict(Counter(status.state for status in statuses)),
        "feed_streams": sorted({status.feed.stream.name for status in statuses}),
    }


def _before(seconds: int | None) -> datetime | None:
    return None if seconds is None else timezone.now() - timedelta(seconds=seconds)


def _report(request: HttpRequest, result: SubscriptionReport) -> None:
    known = f" Already followed: {result.known:,}." if result.known else ""
    messages.success(request, f"Added {result.added:,} feed{pluralize(result.added)}.{known}")
    if result.refused:
        examples = ", ".join(address[:80] for address in result.refused[:3])
        count = len(result.refused)
        messages.warning(request, f"Left out {count:,} with no usable http(s) address: {examples}")
