from typing import Any

from django import template
from django.conf import settings

from events.models import Stream

register = template.Library()


@register.inclusion_tag("parts/masthead.html", takes_context=True)
def masthead(context: template.Context) -> dict[str, Any]:
    """The page's own stream leads the navigation; failing that, a real one before the demo."""
    request, user = context.get("request"), context.get("user")
    may_read = user is not None and (user.is_authenticated or settings.NEWSFOLD_PUBLIC)
    streams = list(Stream.objects.order_by("fictional", "created")) if may_read else []
    own = context.get("stream")
    return {
        "request": request,
        "user": user,
        "perms": context.get("perms"),
        "csrf_token": context.get("csrf_token"),
        "streams": streams,
        "current": own if isinstance(own, Stream) else next(iter(streams), None),
    }


@register.inclusion_tag("parts/nav_link.html", takes_context=True)
def nav_link(context: template.Context, label: str, *parts: str) -> dict[str, Any]:
    address = "".join(parts)
    path = context["request"].path
    # A stream's address is also the start of its other pages' addresses.
    rest = path.removeprefix(address)
    here = rest != path and (label != "News" or not rest[:1].isalpha())
    return {"label": label, "address": address, "here": here}
