import struct
from collections.abc import Sequence

from django.db import models

from events.models.articles import Article
from events.models.publishers import Publisher
from events.models.stories import Story
from events.models.streams import Stream


class Term(models.Model):
    """Names a key that the stream's vectors use."""

    stream = models.ForeignKey(
        Stream, models.CASCADE, related_name="terms", db_index=False, db_constraint=False
    )
    key = models.BigIntegerField()
    text = models.TextField()
    word = models.TextField(help_text="As its first article wrote it.")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["stream", "key"], name="one_term_per_key")]

    def __str__(self) -> str:
        return self.word


class Event(models.Model):
    stream = models.ForeignKey(
        Stream, models.CASCADE, related_name="events", db_index=False, db_constraint=False
    )
    # What the method calls it. A merged event has none.
    number = models.BigIntegerField(null=True, editable=False)
    time = models.DateTimeField(help_text="Its seed's time.")
    title = models.CharField(
        max_length=300, blank=True, db_default="", help_text="Set by a person, over any headline."
    )
    corrected = models.BooleanField(
        default=False,
        db_default=False,
        help_text="The method no longer merges it or moves its articles.",
    )
    merged_into = models.ForeignKey(
        "self", models.CASCADE, null=True, related_name="absorbed", db_index=False
    )
    # An event that was merged into another belongs to no story.
    story = models.ForeignKey(
        Story, models.DO_NOTHING, null=True, related_name="events", db_constraint=False
    )

    class Meta:
        permissions = [("correct_event", "Can merge, split, move and retitle events")]
        indexes = [
            models.Index(fields=["stream", "time"], name="event_by_time"),
            models.Index(
                fields=["merged_into"],
                condition=models.Q(merged_into__isnull=False),
                name="event_by_target",
            ),
        ]
        constraints = [
            models.UniqueConstraint(fields=["stream", "number"], name="one_event_per_number"),
            models.CheckConstraint(
                condition=models.Q(merged_into=None)
                | models.Q(number=None) & ~models.Q(merged_into=models.F("id")),
                name="merged_event_only_redirects",
            ),
        ]

    def __str__(self) -> str:
        return self.title or f"Event {self.pk}"

    def get_absolute_url(self) -> str:
        return f"/events/{self.pk}/"

    def current(self) -> "Event":
        """The event that holds this one's articles today."""
        event = self
        # A prune may delete the next event between two of these queries.
        while event.merged_into_id and (
            target := Event.objects.filter(pk=event.merged_into_id).first()
        ):
            event = target
        return event


class Seed(models.Model):
    event = models.OneToOneField(Event, models.CASCADE, primary_key=True, db_constraint=False)
    article = models.ForeignKey(Article, models.CASCADE, related_name="seeds", db_constraint=False)
    figures = models.JSONField(default=dict)

    def __str__(self) -> str:
        return f"Seed of event {self.pk}"


class Membership(models.Model):
    """An article's place in its event, and why the method put it where it first went."""

    article = models.OneToOneField(Article, models.CASCADE, primary_key=True, db_constraint=False)
    event = models.ForeignKey(
        Event, models.CASCADE, related_name="memberships", db_index=False, db_constraint=False
    )
    is_report = models.BooleanField(help_text="Else a follow-up.")
    number = models.BigIntegerField(help_text="Its turn in the stream's order of decisions.")

    # Copies of the article's, for the report constraint and for reading a period in one scan.
    stream = models.ForeignKey(
        Stream, models.CASCADE, related_name="memberships", db_index=False, db_constraint=False
    )
    publisher = models.ForeignKey(
        Publisher,
        models.DO_NOTHING,
        null=True,
        related_name="memberships",
        db_index=False,
        db_constraint=False,
    )
    time = models.DateTimeField()

    first_story = models.BooleanField()
    novelty = models.FloatField()
    score = models.FloatField(
        help_text="Of the event that it joined, or the best that it declined."
    )
    # It has no constraint, because that event may since have been merged or pruned.
    runner_up = models.ForeignKey(
        Event, models.DO_NOTHING, null=True, related_name="+", db_index=False, db_constraint=False
    )
    runner_up_score = models.FloatField()
    move_score = models.FloatField(null=True, help_text="Set if the method later moved it.")
    shared = models.BinaryField()
    vector = models.BinaryField()

    class Meta:
        # Its vector makes a row wide, so pages read a period, events or matches from these alone.
        indexes = [
            models.Index(
                fields=["stream", "time", "number", "event", "publisher", "article", "is_report"],
                name="membership_by_time",
            ),
            # With the time second, SQLite would scan the table for events' times outside a range.
            models.Index(
                fields=["event", "article", "time", "number", "publisher", "is_report"],
                name="membership_by_event",
            ),
            models.Index(
                fields=["article", "stream", "time", "event", "publisher"],
                name="membership_by_article",
            ),
        ]
        constraints = [
            models.UniqueConstraint(fields=["stream", "number"], name="one_article_per_number"),
            models.UniqueConstraint(
                fields=["event", "publisher"],
                condition=models.Q(is_report=True),
                name="one_report_per_publisher",
            ),
            models.CheckConstraint(
                condition=models.Q(number__gt=0), name="membership_number_is_positive"
            ),
        ]

    def __str__(self) -> str:
        return f"Article {self.pk} in event {self.event_id}"

    @staticmethod
    def pack_shared(keys: Sequence[int]) -> bytes:
        return struct.pack(f"<{len(keys)}q", *keys)

    @property
    def shared_terms(self) -> list[int]:
        """The keys of the terms that added most to its score, heaviest first."""
        return [key for (key,) in struct.iter_unpack("<q", self.shared)]
