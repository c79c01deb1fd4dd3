"""Reads what the describe stage works from: articles, developments and glossaries."""

from collections import defaultdict
from collections.abc import Collection, Iterator
from datetime import datetime
from functools import cached_property

from django.db.models import F, Max, QuerySet
from django.db.models.functions import Left
from django.db.models.lookups import IsNull

from events.models import Article, EventDescription, Membership, Stream
from events.store.bulk import among
from newsfold.stories.articles import EventArticle
from newsfold.stories.short_names import EventOnDay
from newsfold.stories.wording import OPENING_CHARACTERS
from newsfold.text.glossary import Glossary
from newsfold.text.language import canonical

# By stream: what tells its present glossaries from earlier ones, and those that have been read.
# Reading one takes longer than describing the few events that a live stream has changed.
_glossaries: dict[int, tuple[tuple[datetime, int | None], dict[str, Glossary]]] = {}


class ArticleReader:
    """Gives a stream's articles, each with the glossary of its language."""

    def __init__(self, stream: Stream) -> None:
        self._stream = stream
        self._read: dict[int, EventArticle] = {}

    def events(self, event_ids: Collection[int]) -> dict[int, list[EventArticle]]:
        """Each event's articles, earliest first. One that has none is left out."""
        memberships = Membership.objects.filter(event__in=among(event_ids))
        event_of = dict(memberships.order_by("time", "number").values_list("article", "event"))
        articles = self._articles(event_of)
        events = defaultdict(list)
        for article, event in event_of.items():
            events[event].append(articles[article])
        return events

    def stories(self, story_ids: Collection[int]) -> dict[int, list[EventOnDay]]:
        """Each story's developments by day, as the stored descriptions of its events have them."""
        described = EventDescription.objects.filter(event__story__in=among(story_ids))
        rows = described.order_by("day", "event").values_list(
            *("event__story", "event", "day", "topic", "own_publishers"),
            *("key_words", "speakers", "earliest"),
        )
        cited = [
            dict.fromkeys([pk for _, *pair in speakers for pk in pair] + earliest[:1])
            for *_, speakers, earliest in rows
        ]
        articles = self._articles({pk for some in cited for pk in some})
        stories = defaultdict(list)
        for row, some in zip(rows, cited, strict=True):
            own = [articles[pk] for pk in some if pk in articles]
            story, event, day, topic, publishers, key_words = row[:6]
            stories[story].append(EventOnDay(event, day, topic, publishers, own, key_words))
        return stories

    def latest(self, count: int) -> list[EventArticle]:
        """The articles that were placed last."""
        memberships = self._stream.memberships.order_by("-number")
        ids = list(memberships.values_list("pk", flat=True)[:count])
        articles = self._articles(ids)
        return [articles[pk] for pk in reversed(ids) if pk in articles]

    def _articles(self, ids: Collection[int]) -> dict[int, EventArticle]:
        unread = Article.objects.filter(pk__in=among(pk for pk in ids if pk not in self._read))
        self._read |= {article.id: article for article in self._from_rows(unread)}
        return self._read

    def _from_rows(self, articles: QuerySet[Article]) -> Iterator[EventArticle]:
        zone, usual = self._stream.zone, self._stream.settings.language
        opening, is_dated = Left("text", OPENING_CHARACTERS), IsNull(F("published"), False)
        rows = articles.values_list(
            "pk", "time", "publisher", "title", opening, "language", "section", is_dated, "muted"
        )
        for pk, time, publisher, title, text, language, *rest in rows:
            code = language or usual
            glossary = self._glossary(canonical(code))
            yield EventArticle(
                pk, time.astimezone(zone), publisher, title, text, code, glossary, *rest
            )

    def _glossary(self, language: str) -> Glossary:
        if language not in self._known_glossaries:
            stored = self._stream.glossaries.filter(language=language).first()
            glossary = Glossary.from_json(stored.contents) if stored else Glossary()
            self._known_glossaries[language] = glossary
        return self._known_glossaries[language]

    @cached_property
    def _known_glossaries(self) -> dict[str, Glossary]:
        stream = self._stream
        edition = stream.created, stream.glossaries.aggregate(last=Max("pk"))["last"]
        kept = _glossaries.get(stream.pk)
        if kept is None or kept[0] != edition:
            kept = _glossaries[stream.pk] = edition, {}
        return kept[1]
