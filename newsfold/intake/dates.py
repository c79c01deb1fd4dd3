"""Reads dates as people, spreadsheets and feeds write them."""

import re
from collections.abc import Callable, Iterable
from datetime import UTC, date, datetime, timedelta, tzinfo
from email.utils import parsedate_to_datetime
from functools import lru_cache

from newsfold.intake import limits
from newsfold.intake.incoming import IntakeError
from newsfold.intake.zones import split_zone, zone_named

DATE_ORDERS = ("dmy", "mdy", "ymd")
Ask = Callable[[], str]

_NUMERIC = re.compile(
    r"(?:(?P<weekday>[^\W\d]+)\.?(?:, *| +))?(?P<first>\d{1,4})(?P<mark>[./-]) ?(?P<second>\d{1,2})"
    r"(?P=mark) ?(?P<third>\d{4}|\d{1,2})(?!\d)\.?(?P<time>.*)"
)
# Python would read the ".30" of "14.30" as a fraction of a second.
_DOTTED_CLOCK = re.compile(r"(?<=[T ])(\d\d?)\.(\d\d)(?:\.(\d\d))?(?![\d.])")
_DOTTED_TIME = re.compile(r"([01]?\d|2[0-3])[.,]([0-5]\d?)")
_DAY_FRACTION = re.compile(r"0[.,]\d+")
# A spreadsheet's time to the minute, such as 0.25 for 06:00, that could also be a time with a dot.
_FRACTION_OR_DOTTED = re.compile(r"0[.,](?:[1-5]|[0-5]5)")
_WEEKDAYS = ("mon", "tue", "wed", "thu", "fri", "sat", "sun")
_CLOCK = re.compile(r"(\d{1,2})[:.h](\d\d)(?:[:.](\d\d))? ?(?:([ap])\.?m\.?|h)?", re.IGNORECASE)
_YEAR_THEN_CLOCK = re.compile(r"([^:]* \d{4}\.?),? (?:at |u )?(\d\d?:[\d:]+(?: ?[AaPp][Mm])?)")
_NUMBER = re.compile(r"\d+(?:[.,]\d+)?")
_WEEKDAY = re.compile(r"^[^\W\d]+\.?, *(?=\d{1,2}\b[./ -]+(?:\d+[./-]|[^\W\d]))")
# Only what the mail parser gets right: it would take CET for UTC.
_MAIL_DATE = re.compile(
    r"\d{1,2} (?:Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec) \d{4} [\d:]+"
    r" (?:[+-]\d{4}|GMT|UTC?|Z|[ECMP][SD]T)"
)
_NO_DATE = re.compile(r"[-–—?]*|#?n/?a|n\.a\.|na[nt]|null|none|unknown|\\n|0[0 :/.-]*", re.I)
_SPREADSHEET_EPOCH = datetime(1899, 12, 30)  # noqa: DTZ001  (a sheet's dates have no zone)
# Software writes the years 1 and 9999 for "no date", and arithmetic on them overflows.
_YEARS = range(1000, 9000)
# Day zero of Unix (in any zone), of spreadsheets, of SQL Server and of Windows means that too.
_DAYS_ZERO = frozenset(
    map(
        date.fromisoformat,
        ["1970-01-01", "1969-12-31", "1899-12-30", "1900-01-01", "1753-01-01", "1601-01-01"],
    )
)
_IMPOSSIBLE_OFFSET = timedelta(hours=16)  # no place has it, and PostgreSQL refuses it


class AmbiguousDate(IntakeError):
    """Day and month could stand either way round."""


class DatesInWords:
    """Reads the dates of one file or feed that are written in words.

    Failing to read one is slow. After too many different failures no language is guessed any
    more, and once they far outnumber the dates that were read, none is tried at all.
    """

    def __init__(self) -> None:
        self._read = 0
        self._unreadable: set[str] = set()

    def read(self, text: str, language: str) -> datetime:
        failures = len(self._unreadable)
        if failures >= limits.UNREADABLE_DATES + self._read:
            raise IntakeError(
                f"The date “{text}” was not tried, after {failures:,} others that could not be "
                "read. Write it as 2026-08-18 14:30."
            )
        moment = _in_languages(text, language)
        if not moment and failures < limits.UNREADABLE_DATES:
            moment = _in_languages(text, None)
        if not moment:
            self._unreadable.add(text)
            raise ValueError(text)
        self._read += 1
        return moment


def read_date(
    text: str,
    zone: tzinfo,
    *,
    order: Ask = str,
    language: Ask = str,
    words: DatesInWords | None = None,
) -> datetime | None:
    """The moment that `text` names, in `zone` unless it states one.

    The day-month `order` and the `language` can be costly to find, so they are asked for only
    when a date needs them. All the dates of one file or feed share their `words`.
    """
    try:
        written, zone_name = split_zone(limits.check_length("date", text, limits.DATE))
        moment = _parse(written, order, language, words or DatesInWords())
    except IntakeError:
        raise
    except (ValueError, OverflowError, OSError):
        raise _unreadable(text) from None
    if moment is None or moment.year not in _YEARS or moment.date() in _DAYS_ZERO:
        return None
    if (offset := moment.utcoffset()) is None:
        return moment.replace(tzinfo=zone_named(zone_name, moment, zone) if zone_name else zone)
    if abs(offset) >= _IMPOSSIBLE_OFFSET:
        raise _unreadable(text)
    return moment


def _unreadable(text: str) -> IntakeError:
    return IntakeError(f"Cannot read the date “{text}”. Write it as 2026-08-18 14:30.")


def with_time(day: str, time: str, are_dotted: Callable[[], bool] = bool) -> str:
    """Join the cells of a date column and a time column.

    `are_dotted` says whether the column writes times as `14.30`, which `0.25` alone does not show.
    """
    time = _as_clock(time, are_dotted)
    if _NO_DATE.fullmatch(day):
        return "" if _CLOCK.fullmatch(time) else time
    if _NUMERIC.match(time) and not _CLOCK.fullmatch(time):  # it has a date of its own
        return time
    if _NO_DATE.fullmatch(time):
        return day
    bare = re.sub(r"[T ]00:00(?::00)?$", "", day)
    if re.fullmatch(r"[0-9]{5}", bare):
        bare = _from_number(bare).date().isoformat()
    elif re.fullmatch(r"[0-9]{8}", bare):
        bare = f"{bare[:4]}-{bare[4:6]}-{bare[6:]}"
    return day if ":" in bare or _NUMBER.fullmatch(bare) else f"{bare} {time}"


def times_are_dotted(times: Iterable[str]) -> bool:
    """Whether more of a column's times can only be `14.30` than can only be a day's fraction."""
    telling = [time for time in times if not _FRACTION_OR_DOTTED.fullmatch(time)]
    dotted = sum(1 for time in telling if _DOTTED_TIME.fullmatch(time))
    return 2 * dotted > sum(1 for time in telling if _NUMBER.fullmatch(time))


def _as_clock(time: str, are_dotted: Callable[[], bool]) -> str:
    """Spreadsheets keep a time as a fraction of a day, or as a time on their day zero."""
    dotted = _DOTTED_TIME.fullmatch(time)
    if dotted and (not _FRACTION_OR_DOTTED.fullmatch(time) or are_dotted()):
        return f"{dotted[1]:0>2}:{dotted[2]:0<2}"  # a spreadsheet drops the zero of 14.30
    if _DAY_FRACTION.fullmatch(time):
        return str(timedelta(seconds=min(round(float(time.replace(",", ".")) * 86_400), 86_399)))
    time = re.sub(r"^(?:1899-12-3[01]|1900-01-01)[T ]", "", time)
    return re.sub(r"^(\d?\d)(\d\d)$", r"\1:\2", time)


def order_shown_by(dates: Iterable[str]) -> str:
    """The day-month order that a file's dates prove, or nothing where they prove none or both."""
    orders = {_proven_order(parts) for parts in map(_NUMERIC.fullmatch, dates) if parts}
    orders -= {"", "ymd"}
    return orders.pop() if len(orders) == 1 else ""


def _parse(text: str, order: Ask, language: Ask, words: DatesInWords) -> datetime | None:
    if text[4:5] == "-":
        text = _DOTTED_CLOCK.sub(_with_colons, text) if "." in text else text
        try:
            return datetime.fromisoformat(text)
        except ValueError:
            pass
    if _NO_DATE.fullmatch(text):
        return None
    if _NUMBER.fullmatch(text):
        return _from_number(text)
    if parts := _NUMERIC.fullmatch(text):
        return _from_parts(parts, order, words)
    text = _WEEKDAY.sub("", text)  # "mar, 15 nov" is a Tuesday, not March
    if _MAIL_DATE.fullmatch(text):
        return parsedate_to_datetime(text.replace("-0000", "+0000"))
    if re.match(r"\d{8}T", text):
        return datetime.fromisoformat(text)
    if timed := _YEAR_THEN_CLOCK.fullmatch(text):  # words are slow to read, and days repeat
        return _at(words.read(timed[1], language()), timed[2], words)
    return words.read(text, language())


def _with_colons(clock: re.Match[str]) -> str:
    return f"{clock[1]:0>2}:{clock[2]}:{clock[3] or '00'}"


def _from_number(text: str) -> datetime:
    number, digits = float(text.replace(",", ".")), len(re.split("[.,]", text)[0])
    if digits == 5:
        return _SPREADSHEET_EPOCH + timedelta(seconds=round(number * 86_400))
    if digits in (8, 14) or (digits == 12 and text.startswith(("19", "20"))):
        return datetime.fromisoformat(f"{text[:8]}T{text[8:] or '00'}")
    if digits in (9, 10, 12, 13):
        return datetime.fromtimestamp(number / (1000 if digits > 10 else 1), UTC)
    raise ValueError(text)


def _proven_order(parts: re.Match[str]) -> str:
    if len(parts["first"]) > 2:
        return "ymd"
    first, second = int(parts["first"]), int(parts["second"])
    if max(first, second) > 12:
        return "dmy" if second <= 12 else "mdy" if first <= 12 else ""
    fitting = [order for order in ("dmy", "mdy") if _fits_weekday(parts, order)]
    return fitting[0] if len(fitting) == 1 else ""


def _fits_weekday(parts: re.Match[str], order: str) -> bool:
    """`Tue, 08/04/2026` is in August, since 8 April was a Wednesday."""
    try:
        return (parts["weekday"] or "")[:3].lower() == _WEEKDAYS[_day(parts, order).weekday()]
    except ValueError:
        return False


def _from_parts(parts: re.Match[str], ask_order: Ask, words: DatesInWords) -> datetime:
    proven = _proven_order(parts)
    order = proven if proven == "ymd" else ask_order() or proven or _usual_order(parts)
    return _at(_day(parts, order), parts["time"], words)


def _day(parts: re.Match[str], order: str) -> datetime:
    written = dict(zip(order, parts.group("first", "second", "third"), strict=True))
    year = int(written["y"])
    if len(written["y"]) <= 2:
        year += 2000 if year < 69 else 1900
    return datetime(year, int(written["m"]), int(written["d"]))  # noqa: DTZ001  (the caller zones it)


def _at(day: datetime, time: str, words: DatesInWords) -> datetime:
    time = re.sub(r"^(?:[\s,T@|-]|at |u |um |à )+", "", time)
    if not time:
        return day
    if clock := _CLOCK.fullmatch(time):
        return day.replace(hour=_hour(clock), minute=int(clock[2]), second=int(clock[3] or 0))
    return words.read(_DOTTED_CLOCK.sub(_with_colons, f"{day:%Y-%m-%d} {time}"), "en")


def _usual_order(parts: re.Match[str]) -> str:
    first, second = int(parts["first"]), int(parts["second"])
    if parts["mark"] == "." or first == second or first > 12:
        return "dmy"  # nobody who writes dots puts the month first
    raise AmbiguousDate(f"“{parts[0]}” could have the day or the month first.")


def _hour(clock: re.Match[str]) -> int:
    hour = int(clock[1])
    return hour % 12 + (12 if clock[4].lower() == "p" else 0) if clock[4] else hour


@lru_cache(maxsize=4096)
def _in_languages(text: str, likely: str | None) -> datetime | None:
    """Read in the likely language or English, or with None in any of the thirty most used."""
    import dateparser
    from dateparser.data.languages_info import language_order

    related = ["hr", "bs", "sr"] if likely in ("hr", "bs", "sr") else [likely or "en"]
    languages = [code for code in (*related, "en") if code in language_order]
    return dateparser.parse(
        text,
        languages=language_order[:30] if likely is None else languages,
        # Neither "yesterday" nor "May 2026" names a day, and the clock would fill both in.
        settings={"PARSERS": ["absolute-time"], "STRICT_PARSING": True},
    )
