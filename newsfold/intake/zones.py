"""Reads the zones that date parsers miss or get wrong, at the end of a written date."""

import re
from datetime import datetime, timedelta, timezone, tzinfo
from functools import cache
from zoneinfo import ZoneInfo, available_timezones

_NAMED = re.compile(
    r"(?P<date>.*?(?:\d|[AaPp]\.?[Mm]\.?|Z))(?:,? +| *[\[(])"
    r"(?P<zone>[A-Za-z]+(?:/[\w+-]+){1,2}|[A-Z]{2,5}"
    r"|(?:Eastern|Central|Mountain|Pacific)(?: Time)?)"
    r"[\])]?"
)
# These name a place's time all year round, so their offset depends on the date.
_PLACES = {
    **dict.fromkeys(("ET", "Eastern"), "America/New_York"),
    **dict.fromkeys(("CT", "Central"), "America/Chicago"),
    **dict.fromkeys(("MT", "Mountain"), "America/Denver"),
    **dict.fromkeys(("PT", "Pacific"), "America/Los_Angeles"),
    "AKT": "America/Anchorage",
    "AET": "Australia/Sydney",
    "NZT": "Pacific/Auckland",
    "UK": "Europe/London",
}
# Abbreviations that several places use, with the hours from UTC that news most often means.
_SHARED = {"IST": 5.5, "CST": -6, "CDT": -5, "PST": -8, "BST": 1, "AST": -4}
# The zone database calls these places' times by number, not by the abbreviation.
_UNABBREVIATED = {
    "BST": ("Asia/Dhaka",),
    "AST": ("Asia/Riyadh", "Asia/Qatar", "Asia/Kuwait", "Asia/Bahrain", "Asia/Baghdad"),
}


def split_zone(text: str) -> tuple[str, str]:
    """The date, and the name of its zone if that is one for `zone_named`."""
    is_one_word = " " not in text and "[" not in text and "(" not in text
    if is_one_word or text[-1:].isdigit() or not (named := _NAMED.fullmatch(text)):
        return text, ""
    name = named["zone"].removesuffix(" Time")
    is_known = name in _PLACES or name in _SHARED or ("/" in name and name in _zone_names())
    return (named["date"], name) if is_known else (text, "")


def zone_named(name: str, moment: datetime, home: tzinfo) -> tzinfo:
    """A shared abbreviation means the `home` zone if that goes by it at the naive `moment`."""
    if name not in _SHARED:
        return ZoneInfo(_PLACES.get(name, name))
    if home.tzname(moment) == name or str(home) in _UNABBREVIATED.get(name, ()):
        return home
    return timezone(timedelta(hours=_SHARED[name]))


@cache
def _zone_names() -> set[str]:
    return available_timezones()
