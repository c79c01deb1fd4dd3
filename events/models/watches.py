import secrets
import uuid

from django.conf import settings
from django.core.validators import MaxValueValidator, MinValueValidator
from django.db import models

from events.models.articles import Article
from events.models.events import Event
from events.models.publishers import Publisher
from events.models.stories import Story
from events.models.streams import Stream
from events.models.subjects import Subject


def new_watch_token() -> str:
    return secrets.token_urlsafe(32)


class Watch(models.Model):
    """A saved search or a subject or, with no query, a story or more events like one."""

    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="watches")
    stream = models.ForeignKey(Stream, models.CASCADE, related_name="watches")
    name = models.CharField(max_length=200)
    query = models.CharField(max_length=1000, blank=True)
    publisher = models.ForeignKey(
        Publisher, models.SET_NULL, null=True, blank=True, related_name="+"
    )
    event = models.ForeignKey(Event, models.SET_NULL, null=True, blank=True, related_name="+")
    story = models.ForeignKey(Story, models.SET_NULL, null=True, blank=True, related_name="+")
    # The query is a copy of the subject's, which stays if that is deleted or made private.
    subject = models.ForeignKey(Subject, models.SET_NULL, null=True, blank=True, related_name="+")
    min_publishers = models.PositiveSmallIntegerField(
        "publishers needed",
        default=1,
        validators=[MinValueValidator(1), MaxValueValidator(1000)],
        help_text="An event is listed once this many publishers have a matching article in it.",
    )
    token = models.CharField(max_length=64, unique=True, default=new_watch_token, editable=False)
    created = models.DateTimeField(auto_now_add=True)
    # The last line of the stream's log that it has read. It has none before its first look.
    position = models.BigIntegerField(null=True, editable=False)
    # It looked back while an import was not yet indexed, so it must do so once more.
    looks_again = models.BooleanField(default=False, db_default=False, editable=False)

    class Meta:
        verbose_name_plural = "watches"
        constraints = [
            models.CheckConstraint(
                condition=models.Q(min_publishers__gte=1), name="watch_needs_a_publisher"
            )
        ]

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return f"/watches/{self.pk}/"


class Hit(models.Model):
    """An event that a watch has listed. Kept so that its feed entry never comes again."""

    id = models.UUIDField(primary_key=True, default=uuid.uuid4)
    watch = models.ForeignKey(Watch, models.CASCADE, related_name="hits", db_index=False)
    event = models.ForeignKey(Event, models.CASCADE, related_name="+")
    listed = models.DateTimeField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["watch", "event"], name="one_hit_per_event")]

    def __str__(self) -> str:
        return f"Event {self.event_id} in watch {self.watch_id}"


class ListedArticle(models.Model):
    """A match in an event that the watch has listed. Regrouping must not make it news again."""

    watch = models.ForeignKey(Watch, models.CASCADE, related_name="listed_articles", db_index=False)
    article = models.ForeignKey(Article, models.CASCADE, related_name="+", db_constraint=False)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["watch", "article"], name="one_listing_per_article")
        ]

    def __str__(self) -> str:
        return f"Article {self.article_id} in watch {self.watch_id}"
