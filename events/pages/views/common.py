from collections.abc import Callable, Iterable, Sequence
from functools import wraps
from typing import Any, TypeVar, cast

from django.contrib.auth.models import User
from django.core.paginator import Page, Paginator
from django.db.models import QuerySet
from django.http import Http404, HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import get_object_or_404, redirect
from django.template import Engine, RequestContext
from django.utils import timezone
from django.utils.translation.trans_real import parse_accept_lang_header

from events.models import Event, Story, Stream
from events.selectors.addresses import stream_named
from newsfold.text.language import language_code

# An id with more digits could overflow the database's integers.
ID_DIGITS = 18

View = Callable[..., HttpResponseBase]
Item = TypeVar("Item")


def stream_view(view: View) -> View:
    """Hands the view its stream for the name in its address, and runs it in the stream's zone."""

    @wraps(view)
    def with_stream(request: HttpRequest, stream: str, **arguments: Any) -> HttpResponseBase:
        if (found := stream_named(stream)) is None:
            raise Http404("There is no such stream.")
        if found.name != stream and request.method in ("GET", "HEAD"):
            # The redirect is temporary, because another stream may take the old name.
            old = Stream(name=stream).get_absolute_url()
            return redirect(request.get_full_path().replace(old, found.get_absolute_url(), 1))
        with timezone.override(found.zone):
            return view(request, found, **arguments)

    return with_stream


def event_view(view: View) -> View:
    """Hands the view its event for the id in its address, and runs it in the stream's zone."""

    @wraps(view)
    def with_event(request: HttpRequest, event: int, **arguments: Any) -> HttpResponseBase:
        found = get_object_or_404(Event.objects.select_related("stream"), pk=event)
        with timezone.override(found.stream.zone):
            return view(request, found, **arguments)

    return with_event


def story_view(view: View) -> View:
    """Hands the view its story for the id in its address, and runs it in the stream's zone."""

    @wraps(view)
    def with_story(request: HttpRequest, story: int, **arguments: Any) -> HttpResponseBase:
        found = get_object_or_404(Story.objects.select_related("stream"), pk=story)
        with timezone.override(found.stream.zone):
            return view(request, found, **arguments)

    return with_story


def render_page(
    request: HttpRequest, template: str, context: dict[str, Any], status: int = 200
) -> HttpResponse:
    """As Django's `render`, which leaves the context in a cycle of references.

    The thousands of objects behind a large page would then wait for the garbage collector, and
    hold up some later request for a tenth of a second.
    """
    page = RequestContext(request)
    with page.push(context):
        return HttpResponse(Engine.get_default().get_template(template).render(page), status=status)


def user_of(request: HttpRequest) -> User:
    """For views that the login middleware keeps from anonymous visitors."""
    return cast(User, request.user)


def reader_language(request: HttpRequest) -> str:
    """The language that the reader's browser asks for first, or "" if it names none."""
    asked = parse_accept_lang_header(request.headers.get("Accept-Language", ""))
    return language_code(asked[0][0]) if asked else ""


def page_of(
    request: HttpRequest, items: Sequence[Item] | QuerySet[Any, Item], size: int
) -> Page[Item]:
    return Paginator(items, size).get_page(request.GET.get("page"))


def ids_in(values: Iterable[str]) -> list[int]:
    """The values that can be ids, each once."""
    digits = (value for value in values if value.isdecimal() and len(value) <= ID_DIGITS)
    return list(dict.fromkeys(map(int, digits)))
