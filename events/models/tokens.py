import secrets
from hashlib import sha256

from django.db import models

from events.models.streams import Stream


def digest_of(secret: str) -> str:
    # A secret of 256 random bits cannot be guessed, so a slow password hash would add nothing.
    return sha256(secret.encode(errors="replace")).hexdigest()


class Token(models.Model):
    """Lets a program use the API. Only the secret's hash is kept."""

    name = models.CharField(max_length=100, help_text="Who or what uses it.")
    stream = models.ForeignKey(
        Stream,
        models.CASCADE,
        null=True,
        blank=True,
        related_name="tokens",
        help_text="Blank opens every stream.",
    )
    can_post = models.BooleanField("may post articles", default=False)
    revoked = models.BooleanField(default=False, editable=False)
    digest = models.CharField(max_length=64, unique=True, editable=False)
    beginning = models.CharField(max_length=10, editable=False)
    created = models.DateTimeField(auto_now_add=True)
    # The minute of the latest request, and the number of requests in it.
    last_used = models.DateTimeField(null=True, editable=False)
    requests = models.PositiveIntegerField(default=0, editable=False)

    class Meta:
        verbose_name = "API token"

    def __str__(self) -> str:
        return self.name

    def issue(self) -> str:
        """Save the token with a new secret, which can never be read again."""
        secret = "nf_" + secrets.token_urlsafe(32)
        self.digest, self.beginning = digest_of(secret), secret[:8]
        self.save()
        return secret
