"""Which column holds which field of an article."""

import re
from collections import defaultdict
from collections.abc import Container, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache

from newsfold.intake import limits
from newsfold.intake.cleaning import plain_text
from newsfold.intake.exports import EXPORT_NAMES, KnownExport, recognise
from newsfold.intake.headers import LINK_SUFFIX, header_key
from newsfold.intake.incoming import IntakeError
from newsfold.intake.notices import (
    is_gate,
    without_cut_mark,
    without_notices,
    without_placeholders,
)

# In order of preference. A row's first column that says something gives the field.
_NAMES = {
    "id": "id article_id doc_id document_id story_id stories_id news_id docno guid uuid uid",
    "title": "title headline heading article_title news_title headline_text story_title",
    "text": """text body content article_text full_text body_text article_body maintext article
        story_text description summary lead abstract lead_paragraph short_description excerpt
        snippet teaser desc hlead opening_text hit_sentence""",
    "url": "url link article_url web_url canonical_url permalink href uri address",
    "source": """source publisher source_name publisher_name outlet publication newspaper site
        site_name media_name outlet_name source_title source_domain domain portal paper
        feed_title""",
    "published": """published published_at published_date date_published publish_date
        publication_datetime publication_date pub_date date_publish published_on published_time
        publish_time time_published datetime date timestamp created_at created seendate""",
    "time": "time",
    "language": "language lang language_code locale",
    "section": "section category section_name categories rubric",
}
USUAL_NAMES = {field: names.split() for field, names in _NAMES.items()}
FIELDS = tuple(USUAL_NAMES)
HEADER_NAMES = (*(name for names in USUAL_NAMES.values() for name in names), *EXPORT_NAMES)

_USUAL_KEYS = {field: list(map(header_key, names)) for field, names in USUAL_NAMES.items()}
_WORDING_KEYS = {*_USUAL_KEYS["title"], *_USUAL_KEYS["text"]}
_KNOWN_KEYS = frozenset(map(header_key, HEADER_NAMES))
_DEEPEST_WRAPPER = 2  # as in `response.content`
_FIRST_IN_LIST = re.compile(r"""\[(['"])(.*?)\1[,\]]""")

# For each field that has a column, its value in every row. It is empty where a row has none.
FieldColumns = Mapping[str, list[str]]


@dataclass(frozen=True)
class ColumnPlan:
    fields: dict[str, list[str]]  # to headers, the preferred first; only fields that have some
    export: KnownExport
    joins_text: bool = False


def parse_columns(pairs: Iterable[str]) -> dict[str, str]:
    """Read `--column` options such as `title=Naslov`."""
    columns = {}
    for pair in pairs:
        field, equals, header = pair.partition("=")
        if not equals or field.strip().lower() not in FIELDS:
            raise IntakeError(f"Write “{pair}” as FIELD=HEADER, with one of: {', '.join(FIELDS)}.")
        columns[field.strip().lower()] = header.strip()
    return columns


def is_known_header(header: str) -> bool:
    return header_key(header) in _KNOWN_KEYS


def plan_columns(headers: Iterable[str], chosen: Mapping[str, str]) -> ColumnPlan:
    """Pair fields with headers: as `chosen` (an empty choice is none), else by known names."""
    headers = list(headers)
    by_key = _by_key(headers)
    named = _unwrapped(headers) or by_key
    export = recognise(named)
    taken = {header_key(header) for header in chosen.values()}
    free = {key: alike for key, alike in named.items() if key not in taken}
    fields = {
        field: _as_chosen(chosen[field], by_key) if field in chosen else _named(field, export, free)
        for field in FIELDS
    }
    if chosen.get("url") != "":
        fields["url"] = _with_links(fields, headers, guess="url" not in chosen)
    found = {field: columns for field, columns in fields.items() if columns}
    return ColumnPlan(found, export, export.joins_text and "text" not in chosen)


def usual_fields(cells: Mapping[str, str]) -> dict[str, str]:
    """The fields of a row that comes by itself, as through the API."""
    return pick_fields(cells, _usual_plan(tuple(filter(is_known_header, cells))))


@lru_cache(maxsize=16)
def _usual_plan(headers: tuple[str, ...]) -> ColumnPlan:
    return plan_columns(headers, {})


def pick_fields(cells: Mapping[str, str], plan: ColumnPlan) -> dict[str, str]:
    """The fields that one row has a value for."""
    return {field: value for field, [value] in pick_columns([cells], plan).items() if value}


def pick_columns(
    rows: Sequence[Mapping[str, str]], plan: ColumnPlan, notices: Container[str] = ()
) -> FieldColumns:
    """A text that is nothing but `notices` is passed over."""
    columns = {}
    for field, headers in plan.fields.items():
        given = [[cells.get(header, "") for cells in rows] for header in headers]
        said = given if field == "id" else list(map(without_placeholders, given))
        if field == "text":
            columns[field] = _texts(said, given[0], plan, notices)
        elif field == "url":
            columns[field] = list(map(_address, *said))
        elif field == "section":
            columns[field] = list(map(_category, _first_said(said)))
        else:
            columns[field] = _first_said(said)
    return columns


def _first_said(columns: list[list[str]]) -> list[str]:
    chosen, *others = columns
    for other in others:
        chosen = [first or second for first, second in zip(chosen, other, strict=True)]
    return chosen


def _by_key(headers: list[str]) -> dict[str, list[str]]:
    by_key = defaultdict(list)
    for header in headers:
        by_key[header_key(header)].append(header)
    return dict(by_key)


def _unwrapped(headers: list[str]) -> dict[str, list[str]]:
    """Headers by their names inside a wrapper, where the title and text are only there."""
    wrapper, inside = _wrapper(headers)
    root = wrapper.partition(".")[0]
    outside = _by_key([header for header in headers if header.partition(".")[0] != root])
    is_wrapped = len(inside) > 1 or (inside and header_key(wrapper) not in _WORDING_KEYS)
    if is_wrapped and not _has_wording(outside):
        return outside | inside
    return {}


def _wrapper(headers: list[str]) -> tuple[str, dict[str, list[str]]]:
    """The object that may wrap each article, such as `_source` or `data`, and its headers."""
    wrappers: dict[str, dict[str, list[str]]] = defaultdict(dict)
    for header in headers:
        steps = header.split(".")
        for depth in range(1, min(len(steps), _DEEPEST_WRAPPER + 1)):
            wrapper, inner = ".".join(steps[:depth]), header_key(".".join(steps[depth:]))
            if inner in _KNOWN_KEYS and "[" not in wrapper:
                wrappers[wrapper][inner] = [header]
    worded = (each for each in wrappers.items() if _has_wording(each[1]))
    return max(worded, key=lambda each: len(each[1]), default=("", {}))


def _has_wording(by_key: Mapping[str, list[str]]) -> bool:
    return not _WORDING_KEYS.isdisjoint(by_key) or bool(recognise(by_key).name)


def _as_chosen(header: str, by_key: Mapping[str, list[str]]) -> list[str]:
    alike = by_key.get(header_key(header), []) if header else []
    return [header] if header in alike else alike


def _named(field: str, export: KnownExport, by_key: Mapping[str, list[str]]) -> list[str]:
    if (own := export.columns.get(field)) == "":
        return []
    for keys in (map(header_key, (own or "").split()), _USUAL_KEYS[field]):
        if found := [header for key in dict.fromkeys(keys) for header in by_key.get(key, [])]:
            return found
    return []


def _with_links(fields: Mapping[str, list[str]], headers: list[str], guess: bool) -> list[str]:
    """A workbook may hide the address behind a word such as "Open", or behind the title."""
    linked = [each.removesuffix(LINK_SUFFIX) for each in headers if each.endswith(LINK_SUFFIX)]
    found = []
    for header in fields["url"]:
        found += [header + LINK_SUFFIX, header] if header in linked else [header]
    if guess:
        found += [header + LINK_SUFFIX for header in fields["title"] if header in linked]
    unused = [each for each in linked if not any(each in used for used in fields.values())]
    return found or ([unused[0] + LINK_SUFFIX] if guess and len(unused) == 1 else [])


def _texts(
    columns: list[list[str]], firsts: list[str], plan: ColumnPlan, notices: Container[str]
) -> list[str]:
    """`firsts` are the cells of the preferred column, as given."""
    columns = [["" if is_gate(text) else text for text in column] for column in columns]
    if notices:
        columns = [[text if _says_more(text, notices) else "" for text in each] for each in columns]
    if len(columns) == 1 and not plan.joins_text:
        return list(map(without_cut_mark, columns[0]))
    rows = (list(filter(None, texts)) for texts in zip(*columns, strict=True))
    if plan.joins_text:
        return list(map(_joined, rows))
    excerpts = (first if len(first) <= plan.export.cuts_text_at else None for first in firsts)
    return list(map(_whole_text, rows, excerpts))


def _says_more(text: str, notices: Container[str]) -> bool:
    return bool(without_notices(plain_text(text[: limits.TEXT]), notices))


def _whole_text(texts: list[str], excerpt: str | None) -> str:
    """A whole text is better than a cut one, even if it is only the summary."""
    for text in texts:
        if text is not excerpt and without_cut_mark(text) == text:
            return text
    return without_cut_mark(texts[0]) if texts else ""


def _joined(parts: list[str]) -> str:
    repeats_lead = len(parts) > 1 and parts[1].startswith(parts[0])
    return "\n".join(parts[1:] if repeats_lead else parts)


def _address(*values: str) -> str:
    """The first web address, since `uri` may hold an id and a cell may list several links."""
    for value in values:
        if value.startswith("http"):
            return value.partition("\nhttp")[0]
    return next(filter(None, values), "")


def _category(cell: str) -> str:
    """The first of a list, be it written as Python prints one. A reader's tags are no section."""
    if listed := _FIRST_IN_LIST.match(cell, 0, limits.URL):
        return listed[2]
    return next(
        (line for line in cell[: limits.URL].split("\n") if not line.startswith("user/")), ""
    )
