"""Reads the streams, and what has changed in one."""

from django.db.models import QuerySet
from django.http import HttpRequest
from ninja.errors import HttpError

from events.api import limits
from events.api.access import open_stream, open_streams
from events.api.paging import Limit, Number
from events.api.routing import StrictRouter
from events.api.schemas import Change, Changes, Problem, StreamOut
from events.models import Decision, Stream
from events.selectors.lookups import decisions_after

router = StrictRouter(tags=["Streams"])


@router.get("/streams", response=list[StreamOut])
def list_streams(request: HttpRequest) -> QuerySet[Stream]:
    """The streams that your token opens."""
    return open_streams(request)


@router.get("/streams/{stream}/changes", response={200: Changes, 410: Problem})
def list_changes(
    request: HttpRequest,
    stream: str,
    cursor: Number = 0,
    limit: Limit = limits.PAGE_SIZE,
    stories: bool = False,
) -> Changes:
    """What the method and people decided after `cursor`, in order. None is skipped or repeated.

    Changes to stories come only with `stories=true`.
    """
    found = open_stream(request, stream)
    if cursor > found.last_decision:
        raise HttpError(
            410, "The cursor is ahead of the stream. Was a backup restored? Start over."
        )
    lines = decisions_after(found, cursor, limit + 1, stories=stories)
    items, more = [_describe(line) for line in lines[:limit]], len(lines) > limit
    last = items[-1].number if items else cursor
    # At the end of the log, the cursor also passes the lines that were not asked for.
    return Changes(cursor=last if more else max(last, found.last_decision), more=more, items=items)


def _describe(line: Decision) -> Change:
    return Change(
        number=line.number,
        kind=line.kind,
        time=line.created,
        event=line.event_id,
        source=line.source_id,
        articles=[line.article_id] if line.article_id else (line.detail or {}).get("articles", []),
        by_person=line.by_person,
        story=line.story_id,
        source_story=line.source_story_id,
        events=(line.detail or {}).get("events", []),
    )
