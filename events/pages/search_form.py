"""Reads a search: its query and its filters."""

import re
from dataclasses import dataclass
from datetime import datetime
from typing import Any

from django import forms
from django.db.models import BigIntegerField, QuerySet

from events.models import Stream, Subject
from events.pages.forms import QuickSelect, RangeForm
from events.selectors.descriptions import described_events, described_stories
from events.selectors.languages import language_choices
from events.selectors.match_counts import MatchTable
from events.selectors.periods import range_period
from events.selectors.search import Filters, ids_between, matches, written_boundary
from events.selectors.search_results import GROUPINGS
from events.selectors.subjects import NO_SUCH_SUBJECT, shared_subjects
from newsfold.text.language import language_code, language_name
from newsfold.text.query import LONGEST_QUERY, Query, QueryError, parse_query, topic_key
from newsfold.text.topics import TOPICS


def validate_query(text: str) -> None:
    _parsed(text)


class QueryField(forms.CharField):
    """It cleans to a Query, or to None if it is blank."""

    def widget_attrs(self, widget: forms.Widget) -> dict[str, Any]:
        return {"maxlength": LONGEST_QUERY, "dir": "auto"}

    def clean(self, value: Any) -> Query | None:
        text = super().clean(value)
        return _parsed(text) if text else None


class IdField(forms.IntegerField):
    def __init__(self) -> None:
        super().__init__(required=False, min_value=1, max_value=BigIntegerField.MAX_BIGINT)


class SearchForm(RangeForm):
    """The search that a program or a command asks for, with its publisher by name."""

    q = QueryField(required=False)
    publisher: forms.Field = forms.CharField(required=False)
    language = forms.CharField(required=False)
    topic = forms.CharField(required=False)
    event = IdField()
    story = IdField()
    subject = IdField()

    def __init__(
        self, stream: Stream, *arguments: Any, subjects: QuerySet[Subject] | None = None
    ) -> None:
        """`subjects` are those that the asker may see. By default they are the shared ones."""
        super().__init__(stream, *arguments)
        self._subjects = shared_subjects(stream) if subjects is None else subjects

    def clean_publisher(self) -> int | None:
        if not (name := self.cleaned_data["publisher"]):
            return None
        named = self.stream.publishers.filter(name=name).values_list("pk")
        aliases = self.stream.aliases.filter(name=name.casefold()).values_list("publisher")
        if found := named.first() or aliases.first():
            return found[0]
        raise forms.ValidationError(f"The stream has no publisher “{name[:50]}”.")

    def clean_language(self) -> str:
        if (name := self.cleaned_data["language"]) and not language_code(name):
            raise forms.ValidationError(f"“{name[:50]}” is no language. Give a code such as en.")
        return name and language_code(name)

    def clean_topic(self) -> str:
        if (name := self.cleaned_data["topic"]) and not topic_key(name):
            raise forms.ValidationError(f"The topics are {', '.join(TOPICS)}.")
        return name and topic_key(name)

    def clean_event(self) -> int | None:
        return self._current("event", self.stream.events)

    def clean_story(self) -> int | None:
        return self._current("story", self.stream.stories)

    def clean_subject(self) -> Subject | None:
        if (pk := self.cleaned_data["subject"]) is None:
            return None
        if found := self._subjects.filter(pk=pk).first():
            return found
        raise forms.ValidationError(NO_SUCH_SUBJECT)

    def query(self) -> Query | None:
        return self.cleaned_data["q"]

    def whole_query(self) -> Query | None:
        """The query with its subject's, which may be private and so belongs in no address."""
        query, subject = self.query(), self.cleaned_data["subject"]
        if subject is None:
            return query
        return parse_query(subject.query) & query if query else parse_query(subject.query)

    def filters(self) -> Filters:
        names = ("from", "to", "publisher", "language", "topic", "event", "story", "subject")
        return Filters(*(self.cleaned_data[name] for name in names))

    def table(self, *, with_stories: bool = True) -> MatchTable:
        filters = self.filters()
        ids = ids_between(self.stream, filters.start, filters.end) if self.whole_query() else None
        found = matches(self.stream, self.query(), filters, ids)
        return MatchTable.of(self.stream, found, with_stories=with_stories)

    def _current(self, name: str, rows: Any) -> int | None:
        """One that was merged stands for the one that took it in."""
        if (pk := self.cleaned_data[name]) is None:
            return None
        if found := rows.filter(pk=pk).first():
            return found.current().pk
        raise forms.ValidationError(f"The stream has no {name} {pk}.")


@dataclass(frozen=True)
class Narrowing:
    """A filter in force, and the parameters that lift it."""

    label: str
    parameters: tuple[str, ...]


class SearchPageForm(SearchForm):
    publisher = forms.TypedChoiceField(
        required=False,
        coerce=int,
        empty_value=None,
        widget=QuickSelect,
        error_messages={"invalid_choice": "That publisher is gone. It may have been merged."},
    )
    by = forms.ChoiceField(required=False, choices=[(by, by) for by in GROUPINGS])
    order = forms.ChoiceField(required=False, choices=[(o, o) for o in ("latest", "earliest")])

    def __init__(self, stream: Stream, *arguments: Any, **options: Any) -> None:
        super().__init__(stream, *arguments, **options)
        self._publishers = dict(stream.publishers.values_list("pk", "name"))
        self.fields["publisher"].choices = [("", "Any"), *self._publishers.items()]  # type: ignore[attr-defined]
        self._languages = language_choices(stream)
        self.fields["language"].widget = QuickSelect(choices=[("", "Any"), *self._languages])
        for name in ("from", "to"):
            self.fields[name].widget.input_type = input_type(self.data.get(name, ""))

    def clean_publisher(self) -> int | None:
        return self.cleaned_data["publisher"]

    def shown_filters(self) -> list[forms.BoundField]:
        return [self[name] for name in self._shown]

    def carried(self) -> dict[str, str]:
        """The parameters that have no control of their own, and stay for the next search."""
        valid = (name for name in self.fields if name not in ("q", *self._shown, *self.errors))
        return {name: self.data[name] for name in valid if self.data.get(name)}

    def narrowings(self) -> list[Narrowing]:
        filters = self.filters()
        labels = {
            ("subject",): filters.subject and filters.subject.name,
            ("from", "to"): self._period_label(filters.start, filters.end),
            ("publisher",): self._publishers.get(filters.publisher or 0),
            ("language",): filters.language and language_name(filters.language),
            ("topic",): TOPICS.get(filters.topic),
            ("event",): filters.event and _event_label(filters.event),
            ("story",): filters.story and _story_label(filters.story),
        }
        return [Narrowing(str(label), names) for names, label in labels.items() if label]

    @property
    def _shown(self) -> list[str]:
        is_offered = self.data.get("language", "") in ("", *dict(self._languages))
        return ["from", "to", "publisher", *["language"] * bool(self._languages and is_offered)]

    def _period_label(self, start: datetime | None, end: datetime | None) -> str:
        zone = self.stream.zone
        if start and end:
            return range_period(self.stream, start, end).title
        if start:
            return f"From {written_boundary(start, zone).replace('T', ', ')}"
        return f"Up to {written_boundary(end, zone, is_end=True).replace('T', ', ')}" if end else ""


def _parsed(text: str) -> Query:
    try:
        return parse_query(text)
    except QueryError as error:
        raise forms.ValidationError(str(error)) from error


def input_type(value: str) -> str:
    """A browser empties a control that cannot show its value, which would drop the filter."""
    if re.fullmatch(r"(\d{4}-\d\d-\d\d)?", value):
        return "date"
    return "datetime-local" if re.fullmatch(r"\d{4}-\d\d-\d\dT\d\d:\d\d", value) else "text"


def _event_label(pk: int) -> str:
    event = described_events([pk]).get(pk)
    return f"Event: {event.headline}" if event else f"Event {pk}"


def _story_label(pk: int) -> str:
    story = described_stories([pk]).get(pk)
    return f"Story: {story.name}" if story and story.name else "One story"
