from collections.abc import Iterable
from datetime import datetime, tzinfo
from html import escape
from typing import Any

from django import template
from django.utils import timezone
from django.utils.html import format_html
from django.utils.safestring import SafeString

from events.pages.addresses import Address
from events.pages.sparklines import HEIGHT, TimeAxis, outline
from events.selectors.period_cards import Line
from events.selectors.periods import Period
from events.templatetags.news import moment_in

PUBLISHERS_NAMED = 12

register = template.Library()


@register.simple_tag
def changed(address: Address, **changes: Any) -> Address:
    return address.changed(**changes)


@register.simple_tag
def moved(address: Address, path: str, period: str = "") -> Address:
    """Another page, with the reader's choices taken along."""
    return address.at(path, period)


@register.filter
def worded(lines: Iterable[Line], period: Period) -> list[tuple[Line, SafeString, SafeString]]:
    """Each with its link and its facts. A template would take long over a week's thousand."""
    zone = timezone.get_current_timezone()
    return [(line, headline_link(line), line_facts(line, period, zone)) for line in lines]


@register.filter
def headline_link(line: Line) -> SafeString:
    attributes = f'href="/events/{line.id:d}/" dir="auto" lang="{escape(line.language)}"'
    return SafeString(f"<a {attributes}>{escape(line.headline)}</a>")


@register.filter
def line_facts(line: Line, period: Period, zone: tzinfo | None = None) -> SafeString:
    """Who carries a development, and since when."""
    names, first = line.publishers, line.first_reported
    named = escape(", ".join(names[:PUBLISHERS_NAMED]))
    if len(names) > 1:
        carriers = f'<span title="{named}">{len(names)} publishers</span>'
    else:
        carriers = named and f"<bdi>{named}</bdi>"
    since = "since " if first < period.start else ""
    moment = moment_in(zone or timezone.get_current_timezone(), first, period)
    return SafeString(f"{carriers} <span>{since}{moment}</span>")


@register.simple_tag
def sparkline(times: Iterable[datetime], axis: TimeAxis) -> str:
    if not any(counts := axis.counts(times)):
        return ""
    return format_html(
        '<svg class="sparkline" viewBox="0 0 {} {}" preserveAspectRatio="none" role="img">'
        '<title>Articles over time, {} at the peak</title><path d="{}"/></svg>',
        *(axis.bars, HEIGHT, max(counts), outline(counts)),
    )
