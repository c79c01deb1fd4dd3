from collections.abc import Iterable
from functools import partial
from typing import Any

from django import forms
from django.contrib import admin
from django.db import transaction
from django.db.models import QuerySet
from django.http import HttpRequest

from events.models import MuteRule
from events.store.muting import apply_mute_rules


class MuteRuleAdminForm(forms.ModelForm[MuteRule]):
    def clean(self) -> None:
        stream, publisher = self.cleaned_data.get("stream"), self.cleaned_data.get("publisher")
        if stream and publisher and publisher.stream_id != stream.pk:
            self.add_error("publisher", f"That publisher is not in {stream}.")


@admin.register(MuteRule)
class MuteRuleAdmin(admin.ModelAdmin[MuteRule]):
    form = MuteRuleAdminForm
    list_display = ["__str__", "publisher", "stream"]
    list_filter = ["stream"]
    list_select_related = ["publisher", "stream"]
    autocomplete_fields = ["publisher"]

    def save_model(self, request: HttpRequest, obj: MuteRule, form: Any, change: bool) -> None:
        super().save_model(request, obj, form, change)
        _apply_later([obj.stream_id, form.initial.get("stream") if change else obj.stream_id])

    def delete_model(self, request: HttpRequest, obj: MuteRule) -> None:
        self.delete_queryset(request, MuteRule.objects.filter(pk=obj.pk))

    def delete_queryset(self, request: HttpRequest, queryset: QuerySet[MuteRule]) -> None:
        streams = list(queryset.values_list("stream", flat=True))
        super().delete_queryset(request, queryset)
        _apply_later(streams)


def _apply_later(stream_ids: Iterable[int]) -> None:
    """The admin's own transaction would hold the intake's lock for the whole archive."""
    for stream_id in set(stream_ids):
        transaction.on_commit(partial(apply_mute_rules, stream_id))
