from zoneinfo import ZoneInfo, available_timezones

from django.conf import settings
from django.core.exceptions import ValidationError
from django.core.validators import RegexValidator
from django.db import models

from newsfold.clustering.settings import Settings
from newsfold.text import search

DEFAULT_STREAM = "news"


validate_language = RegexValidator(
    r"^[A-Za-z]{2,3}([-_][A-Za-z]{2,4})?\Z", "Give a code such as en or hr, not a name."
)


def validate_timezone(name: str) -> None:
    if name not in available_timezones():
        raise ValidationError(f"{name!r} is not a time zone. Give a name such as Europe/Zagreb.")


def default_timezone() -> str:
    return settings.TIME_ZONE


def index_revision() -> int:
    return search.REVISION


class Stream(models.Model):
    """Articles clustered together. Its row is also the lock that orders their decisions."""

    name = models.SlugField(unique=True, help_text="Part of its address.")
    language = models.CharField(
        max_length=10,
        blank=True,
        validators=[validate_language],
        help_text="A code such as hr: a hint for articles whose own language is in doubt. "
        "Blank takes the first articles'.",
    )
    timezone = models.CharField(
        max_length=64,
        default=default_timezone,
        validators=[validate_timezone],
        help_text="Where its days begin, and the zone of dates that name none.",
    )
    fictional = models.BooleanField(default=False, help_text="Marks every page as fiction.")
    created = models.DateTimeField(auto_now_add=True)

    # The method and its options, as `Settings.stored` gives them. An absent one is the default.
    options = models.JSONField(default=dict, editable=False)
    # The options and language asked for, until re-clustering has put them in place.
    next_options = models.JSONField(null=True, editable=False)
    reclustering_error = models.TextField(blank=True, editable=False)
    # The method, settings and text analysis that made the stored vectors.
    vector_version = models.TextField(blank=True, editable=False)
    # Unless it is the current one, the articles' languages and search entries are to be renewed.
    index_revision = models.PositiveSmallIntegerField(default=index_revision, editable=False)
    # Why the encoder could not be used, and when to try it again. Articles wait meanwhile.
    encoder_error = models.TextField(blank=True, db_default="", editable=False)
    encoder_retry_at = models.DateTimeField(null=True, editable=False)

    last_number = models.BigIntegerField(default=0, editable=False)
    last_decision = models.BigIntegerField(default=0, editable=False)
    # While older articles are being linked into stories, the number of the last one that is.
    linked_until = models.BigIntegerField(null=True, editable=False)

    # When a worker expects to decide the batch that it has taken. It is committed beforehand, so
    # that a killed batch leaves a trace.
    claimed = models.DateTimeField(null=True, editable=False)
    # Pending articles up to this id were in a batch that did not finish, and go singly.
    suspect_until = models.BigIntegerField(default=0, editable=False)

    class Meta:
        ordering = ["name"]

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return f"/streams/{self.name}/"

    @property
    def zone(self) -> ZoneInfo:
        return ZoneInfo(self.timezone)

    @property
    def settings(self) -> Settings:
        return Settings(language=self.language or "en", timezone=self.timezone, **self.options)


class Heartbeat(models.Model):
    """The one row that says when a clustering worker last showed life."""

    seen = models.DateTimeField()

    def __str__(self) -> str:
        return f"Worker seen {self.seen:%Y-%m-%d %H:%M:%S}"
