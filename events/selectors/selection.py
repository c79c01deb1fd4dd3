"""What a reader has chosen to see of a period."""

from collections.abc import Collection
from dataclasses import dataclass
from hashlib import sha256

from django.db.models import Q
from django.utils.http import urlencode

from events.models import Subject
from events.selectors.article_table import ArticleTable
from events.selectors.columns import is_among, range_of, read_columns
from events.selectors.subjects import subject_matches
from newsfold.text.language import canonical


@dataclass(frozen=True)
class Selection:
    section: str = ""
    without: Collection[str] = ()  # These are sections.
    with_muted: bool = False
    topic: str = ""
    hidden_topics: Collection[str] = ()
    language: str = ""
    subject: Subject | None = None

    def admits_section(self, section: str) -> bool:
        return self.section in ("", section) and section not in self.without

    def admits_topic(self, topic: str) -> bool:
        return self.topic in ("", topic) and topic not in self.hidden_topics

    def admits_language(self, language: str) -> bool:
        return not self.language or canonical(self.language) == canonical(language)

    def on_subject(self, table: ArticleTable, within: Q) -> ArticleTable:
        """The subject's articles, or all if there is none. The table holds those `within`."""
        if self.subject is None:
            return table
        found = subject_matches(self.subject, range_of(table.ids)).filter(within)
        return table.where(is_among(table.ids, read_columns(found, ids="article")["ids"]))

    @property
    def filters(self) -> dict[str, list[str]]:
        """The parameters of an address that leave some news out."""
        given = {
            "section": [self.section],
            "without": self.without,
            "topic": [self.topic],
            "hide": self.hidden_topics,
            "language": [self.language],
            "subject": [str(self.subject.pk)] if self.subject else [],
        }
        chosen = {name: sorted(set(filter(None, values))) for name, values in given.items()}
        return {name: values for name, values in chosen.items() if values}

    @property
    def key(self) -> str:
        """A short name for its filters, which is blank if it has none."""
        query = urlencode(self.filters, doseq=True)
        return query and sha256(query.encode()).hexdigest()
