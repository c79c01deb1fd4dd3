from collections.abc import Iterable

from django import template
from django.utils.html import format_html_join
from django.utils.safestring import SafeString

from events.models import Stream
from events.store import unindexed
from events.templatetags.news import query
from newsfold.text.query_matching import MarkedText

register = template.Library()


@register.filter
def marks(passage: MarkedText) -> SafeString:
    """The passage's text, escaped, with each match in a `mark` element."""
    mark = (SafeString("<mark>"), SafeString("</mark>"))
    pieces = ((text, *(mark if is_marked else ("", ""))) for text, is_marked in passage.pieces())
    return format_html_join("", "{1}{0}{2}", pieces)


@register.simple_tag(takes_context=True)
def narrowed_to(context: template.Context, name: str, value: object, by: str = "") -> str:
    """This search's address with one more filter, and perhaps with results by something else."""
    return query(context, **{name: value, "part": ""}, **({"by": by} if by else {}))


@register.simple_tag(takes_context=True)
def without(context: template.Context, names: Iterable[str]) -> str:
    return query(context, **dict.fromkeys(names, ""))


@register.inclusion_tag("parts/unindexed.html")
def unindexed_notice(stream: Stream) -> dict[str, int]:
    return {"articles": unindexed.count(stream)}
