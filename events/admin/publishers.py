from typing import Any

from django import forms
from django.contrib import admin
from django.http import HttpRequest

from events.models import Alias, Publisher


class AliasForm(forms.ModelForm[Alias]):
    class Meta:
        model = Alias
        fields = ["name", "publisher"]

    def clean(self) -> None:
        name, publisher = self.cleaned_data.get("name"), self.cleaned_data.get("publisher")
        if name and publisher:
            self.cleaned_data["name"] = name = name.casefold()
            self.instance.stream_id = publisher.stream_id
            others = Alias.objects.filter(stream=publisher.stream_id).exclude(pk=self.instance.pk)
            if taken := others.filter(name=name).first():
                raise forms.ValidationError(
                    f"That already names {taken.publisher}. Merge them on the publishers page."
                )


@admin.register(Alias)
class AliasAdmin(admin.ModelAdmin[Alias]):
    form = AliasForm
    list_display = ["name", "publisher", "stream"]
    list_filter = ["stream"]
    list_select_related = ["publisher", "stream"]
    autocomplete_fields = ["publisher"]
    search_fields = ["name"]


@admin.register(Publisher)
class PublisherAdmin(admin.ModelAdmin[Publisher]):
    """Publishers come from articles, and go only by being merged."""

    list_display = ["name", "stream"]
    list_filter = ["stream"]
    list_select_related = ["stream"]
    readonly_fields = ["stream", "known_as"]
    search_fields = ["name"]

    def known_as(self, publisher: Publisher) -> str:
        return ", ".join(publisher.aliases.values_list("name", flat=True))

    def has_add_permission(self, request: HttpRequest) -> bool:
        return False

    def has_delete_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False
