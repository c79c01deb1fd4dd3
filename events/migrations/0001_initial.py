import uuid

import django.core.validators
import django.db.models.deletion
import django.utils.timezone
from django.conf import settings
from django.db import migrations, models

import events.models.feeds
import events.models.streams
import events.models.uploads
import events.models.watches


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name="Article",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("title", models.TextField(blank=True)),
                ("text", models.TextField(blank=True)),
                ("url", models.CharField(blank=True, max_length=2048, verbose_name="address")),
                ("section", models.CharField(blank=True, max_length=100)),
                ("language", models.CharField(blank=True, max_length=10)),
                (
                    "published",
                    models.DateTimeField(help_text="As the publisher states it.", null=True),
                ),
                ("first_seen", models.DateTimeField()),
                (
                    "time",
                    models.DateTimeField(help_text="The publisher's time, capped at first seen."),
                ),
                ("muted", models.BooleanField(default=False)),
                ("first_version", models.JSONField(editable=False, null=True)),
            ],
        ),
        migrations.CreateModel(
            name="Feed",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "url",
                    models.CharField(
                        max_length=2048,
                        validators=[events.models.feeds.validate_address],
                        verbose_name="address",
                    ),
                ),
                (
                    "title",
                    models.CharField(
                        blank=True, help_text="Blank takes the feed's own.", max_length=200
                    ),
                ),
                (
                    "interval_minutes",
                    models.PositiveIntegerField(
                        default=15,
                        help_text="The feed or its server may ask for longer.",
                        validators=[
                            django.core.validators.MinValueValidator(1),
                            django.core.validators.MaxValueValidator(1440),
                        ],
                        verbose_name="minutes between polls",
                    ),
                ),
                (
                    "full_text",
                    models.BooleanField(
                        default=False,
                        help_text="Fetch each new article's page, where robots.txt allows.",
                    ),
                ),
                ("paused", models.BooleanField(default=False)),
                (
                    "next_poll",
                    models.DateTimeField(default=django.utils.timezone.now, editable=False),
                ),
                ("last_poll", models.DateTimeField(editable=False, null=True)),
                ("claimed_until", models.DateTimeField(editable=False, null=True)),
                ("last_success", models.DateTimeField(editable=False, null=True)),
                ("expected_poll", models.DateTimeField(editable=False, null=True)),
                ("last_failure", models.DateTimeField(editable=False, null=True)),
                ("last_error", models.TextField(blank=True, editable=False)),
                ("failure_score", models.FloatField(default=0, editable=False)),
                ("etag", models.TextField(blank=True, editable=False)),
                ("last_modified", models.TextField(blank=True, editable=False)),
                ("last_download", models.DateTimeField(editable=False, null=True)),
                ("ttl_minutes", models.PositiveIntegerField(default=0, editable=False)),
                ("seen_entries", models.JSONField(default=list, editable=False)),
                ("seen_pages", models.JSONField(default=list, editable=False)),
                ("hourly_counts", models.JSONField(default=dict, editable=False)),
            ],
        ),
        migrations.CreateModel(
            name="Heartbeat",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("seen", models.DateTimeField()),
            ],
        ),
        migrations.CreateModel(
            name="Publisher",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("name", models.CharField(max_length=200)),
            ],
            options={
                "ordering": ["name"],
            },
        ),
        migrations.CreateModel(
            name="Stream",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("name", models.SlugField(help_text="Part of its address.", unique=True)),
                (
                    "language",
                    models.CharField(
                        blank=True,
                        help_text="A code such as hr. Blank takes the first articles'.",
                        max_length=10,
                        validators=[
                            django.core.validators.RegexValidator(
                                "^[A-Za-z]{2,3}([-_][A-Za-z]{2,4})?\\Z",
                                "Give a code such as en or hr, not a name.",
                            )
                        ],
                    ),
                ),
                (
                    "timezone",
                    models.CharField(
                        default=events.models.streams.default_timezone,
                        help_text="Where its days begin, and the zone of dates that name none.",
                        max_length=64,
                        validators=[events.models.streams.validate_timezone],
                    ),
                ),
                (
                    "fictional",
                    models.BooleanField(default=False, help_text="Marks every page as fiction."),
                ),
                ("created", models.DateTimeField(auto_now_add=True)),
                ("options", models.JSONField(default=dict, editable=False)),
                ("next_options", models.JSONField(editable=False, null=True)),
                ("reclustering_error", models.TextField(blank=True, editable=False)),
                ("vector_version", models.TextField(blank=True, editable=False)),
                ("last_number", models.BigIntegerField(default=0, editable=False)),
                ("last_decision", models.BigIntegerField(default=0, editable=False)),
                ("claimed", models.DateTimeField(editable=False, null=True)),
                ("suspect_until", models.BigIntegerField(default=0, editable=False)),
            ],
            options={
                "ordering": ["name"],
            },
        ),
        migrations.CreateModel(
            name="SearchEntry",
            fields=[
                (
                    "article",
                    models.OneToOneField(
                        db_constraint=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="search_entry",
                        serialize=False,
                        to="events.article",
                    ),
                ),
                ("terms", models.TextField()),
            ],
        ),
        migrations.CreateModel(
            name="Gap",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("start", models.DateTimeField()),
                ("end", models.DateTimeField()),
                (
                    "cause",
                    models.CharField(
                        choices=[
                            ("failing", "Polls failed"),
                            ("unpolled", "The feed was paused, or nothing was polling"),
                            ("turnover", "The feed moves faster than it is polled"),
                        ],
                        max_length=10,
                    ),
                ),
                (
                    "bridged",
                    models.BooleanField(
                        help_text="The feed still held an entry from before the gap."
                    ),
                ),
                (
                    "feed",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="gaps",
                        to="events.feed",
                    ),
                ),
            ],
        ),
        migrations.AddField(
            model_name="article",
            name="publisher",
            field=models.ForeignKey(
                null=True,
                on_delete=django.db.models.deletion.PROTECT,
                related_name="articles",
                to="events.publisher",
            ),
        ),
        migrations.CreateModel(
            name="Sighting",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("given_id", models.CharField(blank=True, max_length=500)),
                ("url", models.CharField(blank=True, max_length=2048, verbose_name="address")),
                ("content", models.BigIntegerField()),
                ("exact", models.BigIntegerField(db_index=True)),
                ("by_address", models.BigIntegerField(db_index=True, null=True)),
                ("by_id", models.BigIntegerField(db_index=True, null=True)),
                ("by_title", models.BigIntegerField(db_index=True, null=True)),
                ("by_number", models.BigIntegerField(db_index=True, null=True)),
                (
                    "article",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="sightings",
                        to="events.article",
                    ),
                ),
            ],
        ),
        migrations.AddField(
            model_name="publisher",
            name="stream",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE,
                related_name="publishers",
                to="events.stream",
            ),
        ),
        migrations.CreateModel(
            name="MuteRule",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "field",
                    models.CharField(
                        choices=[
                            ("title", "Title contains"),
                            ("url", "Address contains"),
                            ("section", "Section is"),
                        ],
                        default="title",
                        max_length=10,
                        verbose_name="when",
                    ),
                ),
                (
                    "phrase",
                    models.CharField(help_text="Letter case does not matter.", max_length=200),
                ),
                (
                    "publisher",
                    models.ForeignKey(
                        blank=True,
                        help_text="Blank for every publisher.",
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        to="events.publisher",
                    ),
                ),
                (
                    "stream",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="mute_rules",
                        to="events.stream",
                    ),
                ),
            ],
        ),
        migrations.AddField(
            model_name="feed",
            name="stream",
            field=models.ForeignKey(
                db_index=False,
                on_delete=django.db.models.deletion.CASCADE,
                related_name="feeds",
                to="events.stream",
            ),
        ),
        migrations.CreateModel(
            name="Event",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("number", models.BigIntegerField(editable=False, null=True)),
                ("time", models.DateTimeField(help_text="Its seed's time.")),
                (
                    "title",
                    models.CharField(
                        blank=True,
                        db_default="",
                        help_text="Set by a person, over any headline.",
                        max_length=300,
                    ),
                ),
                (
                    "corrected",
                    models.BooleanField(
                        db_default=False,
                        default=False,
                        help_text="The method no longer merges it or moves its articles.",
                    ),
                ),
                (
                    "merged_into",
                    models.ForeignKey(
                        db_index=False,
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="absorbed",
                        to="events.event",
                    ),
                ),
                (
                    "stream",
                    models.ForeignKey(
                        db_constraint=False,
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="events",
                        to="events.stream",
                    ),
                ),
            ],
            options={
                "permissions": [("correct_event", "Can merge, split, move and retitle events")],
            },
        ),
        migrations.CreateModel(
            name="Decision",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("number", models.BigIntegerField()),
                (
                    "kind",
                    models.CharField(
                        choices=[
                            ("open", "Open"),
                            ("join", "Join"),
                            ("merge", "Merge"),
                            ("move", "Move"),
                            ("split", "Split"),
                            ("retitle", "Retitle"),
                            ("confirm", "Confirm"),
                            ("undo", "Undo"),
                            ("reset", "Reset"),
                        ],
                        max_length=10,
                    ),
                ),
                ("created", models.DateTimeField()),
                ("score", models.FloatField(null=True)),
                ("by_person", models.BooleanField(db_default=False, default=False)),
                ("detail", models.JSONField(null=True)),
                (
                    "article",
                    models.ForeignKey(
                        db_constraint=False,
                        db_index=False,
                        null=True,
                        on_delete=django.db.models.deletion.DO_NOTHING,
                        related_name="+",
                        to="events.article",
                    ),
                ),
                (
                    "user",
                    models.ForeignKey(
                        db_index=False,
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "event",
                    models.ForeignKey(
                        db_constraint=False,
                        db_index=False,
                        null=True,
                        on_delete=django.db.models.deletion.DO_NOTHING,
                        related_name="+",
                        to="events.event",
                    ),
                ),
                (
                    "source",
                    models.ForeignKey(
                        db_constraint=False,
                        db_index=False,
                        null=True,
                        on_delete=django.db.models.deletion.DO_NOTHING,
                        related_name="+",
                        to="events.event",
                    ),
                ),
                (
                    "stream",
                    models.ForeignKey(
                        db_constraint=False,
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="decisions",
                        to="events.stream",
                    ),
                ),
            ],
        ),
        migrations.AddField(
            model_name="article",
            name="stream",
            field=models.ForeignKey(
                db_index=False,
                on_delete=django.db.models.deletion.CASCADE,
                related_name="articles",
                to="events.stream",
            ),
        ),
        migrations.CreateModel(
            name="Alias",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "name",
                    models.CharField(
                        help_text="A source or domain, in any letter case.", max_length=600
                    ),
                ),
                (
                    "publisher",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="aliases",
                        to="events.publisher",
                    ),
                ),
                (
                    "stream",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="aliases",
                        to="events.stream",
                    ),
                ),
            ],
            options={
                "verbose_name_plural": "aliases",
            },
        ),
        migrations.CreateModel(
            name="Term",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("key", models.BigIntegerField()),
                ("text", models.TextField()),
                ("word", models.TextField(help_text="As its first article wrote it.")),
                (
                    "stream",
                    models.ForeignKey(
                        db_constraint=False,
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="terms",
                        to="events.stream",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Token",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("name", models.CharField(help_text="Who or what uses it.", max_length=100)),
                ("can_post", models.BooleanField(default=False, verbose_name="may post articles")),
                ("revoked", models.BooleanField(default=False, editable=False)),
                ("digest", models.CharField(editable=False, max_length=64, unique=True)),
                ("beginning", models.CharField(editable=False, max_length=10)),
                ("created", models.DateTimeField(auto_now_add=True)),
                ("last_used", models.DateTimeField(editable=False, null=True)),
                ("requests", models.PositiveIntegerField(default=0, editable=False)),
                (
                    "stream",
                    models.ForeignKey(
                        blank=True,
                        help_text="Blank opens every stream.",
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="tokens",
                        to="events.stream",
                    ),
                ),
            ],
            options={
                "verbose_name": "API token",
            },
        ),
        migrations.CreateModel(
            name="Upload",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("created", models.DateTimeField(auto_now_add=True)),
                ("updated", models.DateTimeField(auto_now=True)),
                ("name", models.CharField(max_length=255)),
                (
                    "file",
                    models.FileField(
                        blank=True, max_length=300, upload_to=events.models.uploads.upload_path
                    ),
                ),
                ("stream_name", models.SlugField(db_index=False, default="news")),
                ("options", models.JSONField(default=dict)),
                (
                    "status",
                    models.CharField(
                        choices=[
                            ("preview", "Preview"),
                            ("queued", "Queued"),
                            ("running", "Running"),
                            ("done", "Done"),
                            ("failed", "Failed"),
                        ],
                        default="preview",
                        max_length=10,
                    ),
                ),
                ("attempts", models.PositiveSmallIntegerField(default=0)),
                ("total", models.PositiveIntegerField(default=0)),
                ("stored", models.PositiveIntegerField(default=0)),
                ("counts", models.JSONField(default=dict)),
                ("refusals", models.JSONField(default=list)),
                ("last_article_id", models.BigIntegerField(default=0)),
                ("error", models.TextField(blank=True)),
                (
                    "stream",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="uploads",
                        to="events.stream",
                    ),
                ),
                (
                    "user",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Visit",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("time", models.DateTimeField()),
                ("number", models.BigIntegerField()),
                ("previous_time", models.DateTimeField(null=True)),
                ("previous_number", models.BigIntegerField(default=0)),
                (
                    "stream",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="events.stream",
                    ),
                ),
                (
                    "user",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Watch",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("name", models.CharField(max_length=200)),
                ("query", models.CharField(blank=True, max_length=200, verbose_name="words")),
                (
                    "min_publishers",
                    models.PositiveSmallIntegerField(
                        default=1,
                        help_text="An event is listed once this many publishers carry it.",
                        validators=[
                            django.core.validators.MinValueValidator(1),
                            django.core.validators.MaxValueValidator(1000),
                        ],
                        verbose_name="publishers needed",
                    ),
                ),
                (
                    "token",
                    models.CharField(
                        default=events.models.watches.new_watch_token,
                        editable=False,
                        max_length=64,
                        unique=True,
                    ),
                ),
                ("created", models.DateTimeField(auto_now_add=True)),
                (
                    "event",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to="events.event",
                    ),
                ),
                (
                    "publisher",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to="events.publisher",
                    ),
                ),
                (
                    "stream",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="watches",
                        to="events.stream",
                    ),
                ),
                (
                    "user",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="watches",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
            options={
                "verbose_name_plural": "watches",
            },
        ),
        migrations.CreateModel(
            name="Hit",
            fields=[
                ("id", models.UUIDField(default=uuid.uuid4, primary_key=True, serialize=False)),
                ("listed", models.DateTimeField()),
                (
                    "event",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="events.event",
                    ),
                ),
                (
                    "watch",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="hits",
                        to="events.watch",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Membership",
            fields=[
                (
                    "article",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        serialize=False,
                        to="events.article",
                    ),
                ),
                ("is_report", models.BooleanField(help_text="Else a follow-up.")),
                (
                    "number",
                    models.BigIntegerField(
                        help_text="Its turn in the stream's order of decisions."
                    ),
                ),
                ("time", models.DateTimeField()),
                ("first_story", models.BooleanField()),
                ("novelty", models.FloatField()),
                (
                    "score",
                    models.FloatField(
                        help_text="Of the event that it joined, or the best that it declined."
                    ),
                ),
                ("runner_up_score", models.FloatField()),
                ("shared", models.BinaryField()),
                ("vector", models.BinaryField()),
                (
                    "event",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="memberships",
                        to="events.event",
                    ),
                ),
                (
                    "publisher",
                    models.ForeignKey(
                        db_constraint=False,
                        db_index=False,
                        null=True,
                        on_delete=django.db.models.deletion.DO_NOTHING,
                        related_name="memberships",
                        to="events.publisher",
                    ),
                ),
                (
                    "runner_up",
                    models.ForeignKey(
                        db_constraint=False,
                        db_index=False,
                        null=True,
                        on_delete=django.db.models.deletion.DO_NOTHING,
                        related_name="+",
                        to="events.event",
                    ),
                ),
                (
                    "stream",
                    models.ForeignKey(
                        db_constraint=False,
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="memberships",
                        to="events.stream",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Pending",
            fields=[
                (
                    "article",
                    models.OneToOneField(
                        db_constraint=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        serialize=False,
                        to="events.article",
                    ),
                ),
                ("since", models.DateTimeField()),
                (
                    "attempts",
                    models.PositiveSmallIntegerField(db_default=0, help_text="Tries on its own."),
                ),
                ("set_aside", models.BooleanField(db_default=False)),
                ("error", models.TextField(blank=True, db_default="")),
                (
                    "stream",
                    models.ForeignKey(
                        db_constraint=False,
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="pending",
                        to="events.stream",
                    ),
                ),
            ],
            options={
                "verbose_name": "pending article",
            },
        ),
        migrations.CreateModel(
            name="Seed",
            fields=[
                (
                    "event",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        serialize=False,
                        to="events.event",
                    ),
                ),
                ("figures", models.JSONField(default=dict)),
                (
                    "article",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="seeds",
                        to="events.article",
                    ),
                ),
            ],
        ),
        migrations.AddConstraint(
            model_name="feed",
            constraint=models.UniqueConstraint(
                fields=("stream", "url"), name="one_feed_per_address"
            ),
        ),
        migrations.AddIndex(
            model_name="event",
            index=models.Index(fields=["stream", "time"], name="event_by_time"),
        ),
        migrations.AddIndex(
            model_name="event",
            index=models.Index(
                condition=models.Q(("merged_into__isnull", False)),
                fields=["merged_into"],
                name="event_by_heir",
            ),
        ),
        migrations.AddConstraint(
            model_name="event",
            constraint=models.UniqueConstraint(
                fields=("stream", "number"), name="one_event_per_number"
            ),
        ),
        migrations.AddIndex(
            model_name="decision",
            index=models.Index(
                condition=models.Q(
                    ("article__isnull", True), ("source__isnull", False), _connector="OR"
                ),
                fields=["event"],
                name="change_by_event",
            ),
        ),
        migrations.AddIndex(
            model_name="decision",
            index=models.Index(
                condition=models.Q(
                    ("article__isnull", True), ("source__isnull", False), _connector="OR"
                ),
                fields=["source"],
                name="change_by_source",
            ),
        ),
        migrations.AddConstraint(
            model_name="decision",
            constraint=models.UniqueConstraint(
                fields=("stream", "number"), name="one_decision_per_number"
            ),
        ),
        migrations.AddIndex(
            model_name="article",
            index=models.Index(fields=["stream", "time"], name="article_by_time"),
        ),
        migrations.AddConstraint(
            model_name="alias",
            constraint=models.UniqueConstraint(
                fields=("stream", "name"), name="one_alias_per_name"
            ),
        ),
        migrations.AddConstraint(
            model_name="term",
            constraint=models.UniqueConstraint(fields=("stream", "key"), name="one_term_per_key"),
        ),
        migrations.AddConstraint(
            model_name="visit",
            constraint=models.UniqueConstraint(fields=("user", "stream"), name="one_visit_each"),
        ),
        migrations.AddConstraint(
            model_name="hit",
            constraint=models.UniqueConstraint(fields=("watch", "event"), name="one_hit_per_event"),
        ),
        migrations.AddIndex(
            model_name="membership",
            index=models.Index(fields=["stream", "time"], name="membership_by_time"),
        ),
        migrations.AddConstraint(
            model_name="membership",
            constraint=models.UniqueConstraint(
                fields=("stream", "number"), name="one_article_per_number"
            ),
        ),
        migrations.AddConstraint(
            model_name="membership",
            constraint=models.UniqueConstraint(
                condition=models.Q(("is_report", True)),
                fields=("event", "publisher"),
                name="one_report_per_publisher",
            ),
        ),
        migrations.AddIndex(
            model_name="pending",
            index=models.Index(fields=["stream", "article"], name="pending_in_order"),
        ),
    ]
