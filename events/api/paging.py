"""Paging within the API's limits."""

from collections.abc import Callable
from typing import Annotated, Any

from django.db.models import QuerySet
from django.http import HttpRequest
from ninja import Field, Schema

from events.api.limits import LARGEST_PAGE, PAGE_SIZE

# A database's integers end here, and a larger one would be an error instead of "not found".
Number = Annotated[int, Field(ge=0, lt=2**62)]
Limit = Annotated[int, Field(ge=1, le=LARGEST_PAGE)]


class Paging(Schema):
    limit: Limit = PAGE_SIZE
    offset: Number = 0

    def page(
        self,
        request: HttpRequest,
        rows: QuerySet[Any] | list[Any],
        describe: Callable[[Any], list[Any]],
    ) -> dict[str, Any]:
        count = len(rows) if isinstance(rows, list) else rows.count()
        end = self.offset + self.limit
        query = request.GET.copy()
        query["offset"] = str(end)
        following = request.build_absolute_uri(f"?{query.urlencode()}") if end < count else None
        return {"count": count, "next": following, "items": describe(rows[self.offset : end])}
