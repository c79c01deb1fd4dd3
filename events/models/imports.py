"""Imports, and what is kept so that any of them can be corrected or undone."""

from django.conf import settings
from django.db import models
from django.db.models import F, Q

from events.models.articles import Article
from events.models.streams import Stream


class ImportStatus(models.TextChoices):
    STORING = "storing", "Unfinished"
    DONE = "done"
    UNDOING = "undoing", "Being undone"
    UNDONE = "undone"
    REPLACED = "replaced"  # it repeated a file whose first import has since been corrected


class Import(models.Model):
    """One file's arrival in a stream."""

    Status = ImportStatus

    stream = models.ForeignKey(Stream, models.CASCADE, related_name="imports")
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.SET_NULL, null=True, related_name="+")
    name = models.CharField(max_length=255)
    status = models.CharField(max_length=10, choices=Status, default=Status.STORING)
    # Files that were imported together share this moment, which their articles were first seen at.
    created = models.DateTimeField()
    last_stored = models.DateTimeField(null=True, help_text="When it last committed some rows.")
    revised = models.DateTimeField(null=True, help_text="When it was last corrected, or undone.")
    revised_by = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.SET_NULL, null=True, related_name="+"
    )

    file_digest = models.CharField(max_length=64, help_text="Of the file's bytes.")
    articles_digest = models.CharField(max_length=64, help_text="Of the articles read from it.")
    options = models.JSONField(default=dict)  # fields of ReadOptions
    understanding = models.JSONField(default=dict)  # fields of Understanding

    rows = models.PositiveIntegerField(default=0, help_text="That gave an article.")
    new = models.PositiveIntegerField(default=0)
    changed = models.PositiveIntegerField(default=0)
    known = models.PositiveIntegerField(default=0)
    refused = models.PositiveIntegerField(default=0)
    revision = models.JSONField(default=dict)  # articles added, mended and removed by the last one

    language = models.CharField(max_length=10, blank=True, help_text="If the stream took it.")
    # Set by a correction or an undo until the articles up to this id are placed and regrouped.
    regroup_after = models.BigIntegerField(null=True)

    class Meta:
        constraints = [
            models.CheckConstraint(
                condition=Q(status__in=ImportStatus.values), name="import_has_known_status"
            ),
            models.CheckConstraint(
                condition=Q(rows__gte=F("new") + F("changed") + F("known")),
                name="import_counts_within_rows",
            ),
            models.CheckConstraint(
                condition=Q(revised__isnull=False) | Q(status__in=["storing", "done"]),
                name="undone_import_says_when",
            ),
        ]

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return f"/imports/{self.pk}/"

    @property
    def state(self) -> str:
        corrected = self.status == ImportStatus.DONE and self.revised
        return "Corrected" if corrected else self.get_status_display()

    @property
    def stands(self) -> bool:
        """Whether its articles are in the stream, so that it can be corrected or undone."""
        return self.status in STANDING


STANDING = (ImportStatus.STORING, ImportStatus.DONE)


class Receipt(models.Model):
    """One row as it arrived for an article that an import brought or touched.

    Playing an article's receipts again without one import's gives the article as it would be had
    that import never come.
    """

    article = models.ForeignKey(
        Article, models.CASCADE, related_name="receipts", db_index=False, db_constraint=False
    )
    # None for a poll or a post, which cannot be undone.
    file_import = models.ForeignKey(
        Import, models.CASCADE, null=True, related_name="receipts", db_constraint=False
    )
    outcome = models.CharField(max_length=10)
    exact = models.BigIntegerField(help_text="As in its sighting.")
    # What the row said, as fields of Incoming. The title and text of a first version are left out.
    stated = models.JSONField()

    # These order it among all the rows received; see events.store.receipts.ArrivalOrder.
    after = models.BigIntegerField(help_text="The last article id that had been given out.")
    received = models.DateTimeField()
    time = models.DateTimeField()
    position = models.PositiveIntegerField()

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["article", "exact", "file_import"], name="one_receipt_per_form_and_import"
            ),
            models.CheckConstraint(
                condition=Q(outcome__in=["new", "changed", "known"]),
                name="receipt_has_known_outcome",
            ),
            models.CheckConstraint(
                condition=Q(time__lte=F("received")), name="receipt_time_is_capped"
            ),
        ]

    def __str__(self) -> str:
        return f"Receipt for article {self.article_id}"


class Original(models.Model):
    """An article without receipts as it stood when an import first touched it."""

    article = models.OneToOneField(Article, models.CASCADE, primary_key=True, db_constraint=False)
    title = models.TextField(blank=True)
    text = models.TextField(blank=True)
    url = models.CharField("address", max_length=2048, blank=True)
    edited = models.BooleanField(help_text="It already differed from its first version.")
    last_sighting = models.BigIntegerField(help_text="Later ones follow from its receipts.")

    def __str__(self) -> str:
        return f"Original of article {self.pk}"
