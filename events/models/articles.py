from django.db import models

from events.models.publishers import Publisher
from events.models.streams import Stream


class Article(models.Model):
    stream = models.ForeignKey(Stream, models.CASCADE, related_name="articles", db_index=False)
    publisher = models.ForeignKey(Publisher, models.PROTECT, null=True, related_name="articles")
    # Undoing a merge of publishers needs this, to give back the articles that came since.
    source = models.TextField(  # noqa: DJ001
        null=True, editable=False, help_text="The publisher's name as it arrived, if recorded."
    )
    title = models.TextField(blank=True)
    text = models.TextField(blank=True)
    url = models.CharField("address", max_length=2048, blank=True)
    section = models.CharField(max_length=100, blank=True)
    declared_language = models.CharField(max_length=10, blank=True)
    language = models.CharField(
        max_length=10, blank=True, db_default="", help_text="As declared, or else as detected."
    )
    published = models.DateTimeField(null=True, help_text="As the publisher states it.")
    first_seen = models.DateTimeField()
    time = models.DateTimeField(help_text="The publisher's time, capped at first seen.")
    muted = models.BooleanField(default=False)
    # [title, text] before the first edit. The step clusters these, however late it runs.
    first_version = models.JSONField(null=True, editable=False)

    class Meta:
        indexes = [
            # The last four let a page read a period from the index alone.
            models.Index(
                fields=["stream", "time", "id", "language", "muted", "published"],
                name="article_by_time",
            ),
            models.Index(fields=["stream", "language"], name="article_by_language"),
        ]
        constraints = [
            models.CheckConstraint(
                condition=models.Q(time__lte=models.F("first_seen")), name="article_time_is_capped"
            )
        ]

    def __str__(self) -> str:
        return self.headline

    @property
    def headline(self) -> str:
        return self.title or (self.text if len(self.text) <= 120 else f"{self.text[:119]}…")


class Sighting(models.Model):
    """One form in which an article arrived: an id, an address and a version of its text.

    The numbers are the hashes of newsfold.intake.identity.Keys.
    """

    article = models.ForeignKey(
        Article, models.CASCADE, related_name="sightings", db_index=False, db_constraint=False
    )
    given_id = models.CharField(max_length=500, blank=True)
    url = models.CharField("address", max_length=2048, blank=True)
    content = models.BigIntegerField()
    exact = models.BigIntegerField(db_index=True)
    by_address = models.BigIntegerField(null=True, db_index=True)
    by_id = models.BigIntegerField(null=True, db_index=True)
    by_title = models.BigIntegerField(null=True, db_index=True)
    by_number = models.BigIntegerField(null=True, db_index=True)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["article", "exact"], name="one_sighting_per_form")
        ]

    def __str__(self) -> str:
        return self.given_id or self.url or f"Sighting {self.pk}"


class Pending(models.Model):
    """An article that waits for its event. Rising article ids are the order of the queue."""

    article = models.OneToOneField(Article, models.CASCADE, primary_key=True, db_constraint=False)
    stream = models.ForeignKey(
        Stream, models.CASCADE, related_name="pending", db_index=False, db_constraint=False
    )
    since = models.DateTimeField()
    attempts = models.PositiveSmallIntegerField(db_default=0, help_text="Tries on its own.")
    set_aside = models.BooleanField(db_default=False)
    error = models.TextField(blank=True, db_default="")
    # When a set-aside article gets one more try. It stays set until that try begins.
    retry_at = models.DateTimeField("next try", null=True)
    analysed = models.BooleanField(db_default=False)
    # A worker is analysing it until then. A time that has passed is the trace of one that failed.
    claimed_until = models.DateTimeField(null=True, editable=False)

    class Meta:
        verbose_name = "pending article"
        indexes = [
            models.Index(fields=["stream", "article"], name="pending_in_order"),
            models.Index(
                fields=["stream", "article"],
                condition=models.Q(analysed=False),
                name="unanalysed_in_order",
            ),
        ]

    def __str__(self) -> str:
        return f"Pending article {self.pk}"


class StoredFeatures(models.Model):
    """What one analyser found in an article. While a stream changes analyser, it has both."""

    article = models.ForeignKey(
        Article, models.CASCADE, related_name="features", db_index=False, db_constraint=False
    )
    analyser = models.BigIntegerField(help_text="A hash of its version.")
    checksum = models.BigIntegerField(help_text="Of the language and words that it was given.")
    packed = models.BinaryField()

    class Meta:
        verbose_name_plural = "stored features"
        constraints = [
            models.UniqueConstraint(fields=["article", "analyser"], name="features_per_analyser")
        ]

    def __str__(self) -> str:
        return f"Features of article {self.article_id}"


class SearchEntry(models.Model):
    """An article's `IndexEntry`. A migration puts the database's full-text index on it."""

    article = models.OneToOneField(
        Article, models.CASCADE, primary_key=True, related_name="search_entry", db_constraint=False
    )
    terms = models.TextField()
    title = models.TextField(db_default="")
    text = models.TextField(db_default="")

    def __str__(self) -> str:
        return self.terms


class UnindexedRange(models.Model):
    """The ids of imported articles that were stored together, and wait for their search entries."""

    stream = models.ForeignKey(Stream, models.CASCADE, related_name="unindexed")
    first = models.BigIntegerField()
    last = models.BigIntegerField()

    def __str__(self) -> str:
        return f"Articles {self.first} to {self.last}"
