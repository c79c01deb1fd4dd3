from datetime import datetime, time, tzinfo
from typing import Any

from django import template
from django.template.defaultfilters import pluralize
from django.utils import timezone
from django.utils.formats import date_format
from django.utils.html import format_html
from django.utils.safestring import SafeString
from langcodes import Language, tag_is_valid

from events.models import Stream
from events.selectors.languages import languages_wanting_an_encoder
from events.selectors.periods import Period
from events.store.methods import method_problem
from newsfold.intake.addresses import web_address

register = template.Library()
register.filter("web_address", web_address)


@register.inclusion_tag("parts/paused.html")
def paused_notices(stream: Stream | None = None) -> dict[str, list[tuple[Stream, str]]]:
    """Says why this stream, or any, cannot be clustered, as when its plug-in has gone."""
    streams = [stream] if stream else Stream.objects.all()
    reasons = ((each, method_problem(each.settings) or each.encoder_error) for each in streams)
    return {"paused": [(each, why) for each, why in reasons if why]}


@register.filter
def counted(number: int, noun: str) -> str:
    """`noun` may give its plural after a comma: "copy,copies"."""
    return f"{number:,} {pluralize(number, noun) if ',' in noun else noun + pluralize(number)}"


@register.filter
def moment(value: datetime, period: Period | None = None) -> str:
    """A time in the page's zone, without what goes without saying in `period`."""
    return moment_in(timezone.get_current_timezone(), value, period)


def moment_in(zone: tzinfo, value: datetime, period: Period | None) -> str:
    local = value.astimezone(zone)
    # Publishers that give only a date are stored at midnight.
    clock = "" if local.time() == time.min else f"{local.hour:02}:{local.minute:02}"
    year = (period.start.astimezone(zone) if period else datetime.now(zone)).year
    day = f"{local.day} {local:%b}" + ("" if local.year == year else f" {local.year}")
    same_day = period and period.day == local.date()
    text = clock if clock and same_day else ", ".join(filter(None, (day, clock)))
    return SafeString(f'<time datetime="{local.isoformat("T", "minutes")}">{text}</time>')


@register.filter
def clock(value: datetime) -> str:
    """The time of day alone, for a list that is headed by its day."""
    local = timezone.localtime(value)
    text = "" if local.time() == time.min else f"{local:%H:%M}"
    return format_html('<time datetime="{}">{}</time>', local.isoformat("T", "minutes"), text)


@register.filter
def days_until(start: datetime, end: datetime) -> str:
    """A span of days in the page's zone, which names a month or a year once where it can."""
    first, last = timezone.localdate(start), timezone.localdate(end)
    if first >= last:
        return date_format(last, "j F Y")
    opening = "j F Y" if first.year != last.year else "j F" if first.month != last.month else "j"
    return f"{date_format(first, opening)} to {date_format(last, 'j F Y')}"


@register.filter
def language_label(code: str) -> str:
    """A language's name in English."""
    return Language.get(code).display_name() if tag_is_valid(code) else code or "Unknown"


@register.simple_tag(takes_context=True)
def query(context: template.Context, **changes: object) -> str:
    """This page's address with some parameters changed; a blank value drops one."""
    request = context["request"]
    parameters = request.GET.copy()
    # They belong to one part of a page, or to one request for it.
    for name in ("page", "rest", "version", *changes):
        parameters.pop(name, None)
    for name, value in changes.items():
        if value not in ("", None):
            parameters.setlist(name, value if isinstance(value, list) else [str(value)])
    return f"{request.path}?{parameters.urlencode()}".removesuffix("?")


@register.inclusion_tag("parts/encoder_advice.html", takes_context=True)
def encoder_advice(context: template.Context, stream: Stream | None = None) -> dict[str, Any]:
    """Suggests the encoder for this stream, or any, to those who may turn it on."""
    if not context["request"].user.has_perm("events.change_stream"):
        return {}
    streams = [stream] if stream else Stream.objects.all()
    wanting = ((each, languages_wanting_an_encoder(each)) for each in streams)
    return {"advised": [(each, names) for each, names in wanting if names]}
