"""What pages, the API and briefings say of events and stories, worked out once and stored.

Articles and publishers are named by id inside JSON, because a description may outlive them until
it is made again.
"""

from typing import Any

from django.db import models

from events.models.events import Event
from events.models.stories import Story
from events.models.streams import Stream

_BULK: dict[str, Any] = {"db_index": False, "db_constraint": False}
WITH_COPIES = ~models.Q(copies=[])


class Description(models.Model):
    """What was known at the end of a local day. There is one for each day that brought articles."""

    stream = models.ForeignKey(Stream, models.CASCADE, related_name="+", **_BULK)
    day = models.DateField()
    is_latest = models.BooleanField()
    topic = models.CharField(max_length=20, blank=True)
    names = models.JSONField(help_text="Pairs of a key and its spelling, the most named first.")

    class Meta:
        abstract = True


class EventDescription(Description):
    event = models.ForeignKey(Event, models.CASCADE, related_name="descriptions", **_BULK)
    speakers = models.JSONField(
        help_text="For each language, the best first: it, the headline's article and the lead's."
    )
    key_words = models.JSONField()
    earliest = models.JSONField(help_text="The earliest report, or all that tie.")
    # These two cover the day alone.
    own_publishers = models.JSONField(help_text="Those that wrote an article of their own.")
    copies = models.JSONField(help_text="Pairs of an article and the earlier one that it repeats.")

    class Meta:
        indexes = [
            # A period's topics come from the first alone, and the second finds its few copies.
            models.Index(
                fields=["stream", "day", "topic", "event"], name="event_description_by_day"
            ),
            models.Index(fields=["stream", "day"], condition=WITH_COPIES, name="copies_by_day"),
        ]
        constraints = [
            models.UniqueConstraint(fields=["event", "day"], name="one_event_description_a_day")
        ]

    def __str__(self) -> str:
        return f"Event {self.event_id} on {self.day}"


class StoryDescription(Description):
    """Only a story of several events has these. Any other is described by its one event."""

    story = models.ForeignKey(Story, models.CASCADE, related_name="descriptions", **_BULK)
    short_names = models.JSONField(help_text="Pairs of a language and a name, the best first.")

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["story", "day"], name="one_story_description_a_day")
        ]

    def __str__(self) -> str:
        return f"Story {self.story_id} on {self.day}"


class DescriptionCursor(models.Model):
    """How far the describe stage has followed a stream's log."""

    stream = models.OneToOneField(
        Stream, models.CASCADE, primary_key=True, related_name="description_cursor"
    )
    position = models.BigIntegerField(default=0)
    # The rules and time zone that made the descriptions. Any other makes them all stale.
    version = models.TextField(blank=True)
    # The stream's last number when its glossaries were learned.
    learned_at = models.BigIntegerField(default=0)
    # This rises whenever descriptions are written, so that an open page can tell.
    revision = models.BigIntegerField(default=0)

    def __str__(self) -> str:
        return f"Described up to decision {self.position}"


class StaleMark(models.Model):
    """Something whose description must be made again. It may have been deleted since."""

    class Kind(models.TextChoices):
        ARTICLE = "article"  # It was edited, muted or unmuted, which the log does not record.
        EVENT = "event"
        STORY = "story"

    stream = models.ForeignKey(Stream, models.CASCADE, related_name="stale_marks", **_BULK)
    kind = models.CharField(max_length=10, choices=Kind)
    target = models.BigIntegerField()

    class Meta:
        indexes = [models.Index(fields=["stream", "kind", "target"], name="stale_mark_by_target")]

    def __str__(self) -> str:
        return f"Stale {self.kind} {self.target}"


class StoredGlossary(models.Model):
    """What a stream has learned of one language's names and topic words."""

    stream = models.ForeignKey(Stream, models.CASCADE, related_name="glossaries", db_index=False)
    language = models.CharField(max_length=10)
    contents = models.JSONField()

    class Meta:
        verbose_name_plural = "stored glossaries"
        constraints = [
            models.UniqueConstraint(fields=["stream", "language"], name="one_glossary_a_language")
        ]

    def __str__(self) -> str:
        return f"Glossary of {self.language}"
