from typing import Any

from django.contrib import admin
from django.http import HttpRequest


class LargeTableAdmin(admin.ModelAdmin[Any]):
    """Stays quick with very many rows, which only Newsfold's own code may write."""

    list_per_page = 50
    show_full_result_count = False
    show_facets = admin.ShowFacets.NEVER
    ordering = ["-pk"]

    def has_add_permission(self, request: HttpRequest) -> bool:
        return False

    def has_change_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False

    def has_delete_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False
