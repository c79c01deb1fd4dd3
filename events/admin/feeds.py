from typing import Any

from django.contrib import admin
from django.db.models import QuerySet
from django.http import HttpRequest

from events.feeds.subscribing import poll_soon, update_feed
from events.models import Feed


@admin.register(Feed)
class FeedAdmin(admin.ModelAdmin):
    list_display = ["__str__", "stream", "state", "last_success", "last_error", "full_text"]
    list_filter = ["stream", "paused", "full_text"]
    search_fields = ["title", "url"]
    readonly_fields = ["last_success", "last_failure", "last_error", "next_poll"]
    actions = ["poll_now", "pause"]

    def get_queryset(self, request: HttpRequest) -> QuerySet[Feed]:
        return super().get_queryset(request).defer("seen_entries", "seen_pages")

    def save_model(self, request: HttpRequest, feed: Feed, form: Any, change: bool) -> None:
        if change:
            update_feed(feed, form.changed_data)
        else:
            feed.save()

    @admin.action(description="Resume and poll now", permissions=["change"])
    def poll_now(self, request: HttpRequest, feeds: QuerySet[Feed]) -> None:
        poll_soon(feeds)

    @admin.action(description="Pause", permissions=["change"])
    def pause(self, request: HttpRequest, feeds: QuerySet[Feed]) -> None:
        feeds.update(paused=True)
