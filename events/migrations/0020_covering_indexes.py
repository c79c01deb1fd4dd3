"""Lets pages read a period, an event's articles and a search's matches from indexes alone."""

import django.db.models.deletion
from django.db import migrations, models

EVENT_INDEX = "events_membership_event_id_87d39c8d"


class Migration(migrations.Migration):
    dependencies = [
        ("events", "0019_cheaper_writes"),
    ]

    operations = [
        migrations.RemoveIndex(
            model_name="article",
            name="article_by_time",
        ),
        migrations.RemoveIndex(
            model_name="eventdescription",
            name="event_description_by_day",
        ),
        migrations.RemoveIndex(
            model_name="membership",
            name="membership_by_time",
        ),
        # Left to itself, SQLite's backend would rebuild the whole table to drop this one index.
        migrations.RunSQL(
            f"DROP INDEX {EVENT_INDEX}",
            f"CREATE INDEX {EVENT_INDEX} ON events_membership (event_id)",
            state_operations=[
                migrations.AlterField(
                    model_name="membership",
                    name="event",
                    field=models.ForeignKey(
                        db_constraint=False,
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="memberships",
                        to="events.event",
                    ),
                ),
            ],
        ),
        migrations.AddIndex(
            model_name="article",
            index=models.Index(
                fields=["stream", "time", "id", "language", "muted", "published"],
                name="article_by_time",
            ),
        ),
        migrations.AddIndex(
            model_name="eventdescription",
            index=models.Index(
                fields=["stream", "day", "topic", "event"], name="event_description_by_day"
            ),
        ),
        migrations.AddIndex(
            model_name="eventdescription",
            index=models.Index(
                condition=models.Q(("copies", []), _negated=True),
                fields=["stream", "day"],
                name="copies_by_day",
            ),
        ),
        migrations.AddIndex(
            model_name="membership",
            index=models.Index(
                fields=["stream", "time", "number", "event", "publisher", "article", "is_report"],
                name="membership_by_time",
            ),
        ),
        migrations.AddIndex(
            model_name="membership",
            index=models.Index(
                fields=["event", "article", "time", "number", "publisher", "is_report"],
                name="membership_by_event",
            ),
        ),
        migrations.AddIndex(
            model_name="membership",
            index=models.Index(
                fields=["article", "stream", "time", "event", "publisher"],
                name="membership_by_article",
            ),
        ),
    ]
