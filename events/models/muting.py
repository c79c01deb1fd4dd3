from django.db import models

from events.models.publishers import Publisher
from events.models.streams import Stream


class MuteRule(models.Model):
    """Keeps matching articles off the day page. They are still stored, clustered and found."""

    class Field(models.TextChoices):
        TITLE = "title", "Title contains"
        URL = "url", "Address contains"
        SECTION = "section", "Section is"

    stream = models.ForeignKey(Stream, models.CASCADE, related_name="mute_rules")
    field = models.CharField("when", max_length=10, choices=Field, default=Field.TITLE)
    phrase = models.CharField(max_length=200, help_text="Letter case does not matter.")
    publisher = models.ForeignKey(
        Publisher, models.CASCADE, null=True, blank=True, help_text="Blank for every publisher."
    )

    def __str__(self) -> str:
        return f"{self.get_field_display()} “{self.phrase}”"

    def matches(self, title: str, url: str, section: str, publisher_id: int | None) -> bool:
        if self.publisher_id not in (None, publisher_id):
            return False
        phrase = self.phrase.casefold()
        if self.field == self.Field.SECTION:
            return phrase == section.casefold()
        return phrase in (title if self.field == self.Field.TITLE else url).casefold()
