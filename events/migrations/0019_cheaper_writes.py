"""Spares PostgreSQL work that it did for every article."""

from typing import Any

from django.db import migrations, models


class DropForeignKey(migrations.AlterField):
    """SQLite keeps the constraint: it costs little there, and dropping it would copy the table."""

    def database_forwards(self, app_label: str, schema_editor: Any, *states: Any) -> None:
        if schema_editor.connection.vendor == "postgresql":
            super().database_forwards(app_label, schema_editor, *states)


def leave_short_entries_whole(apps: Any, schema_editor: Any) -> None:
    """The entry of a title and a lead is near the 2 kB from which a row is compressed."""
    if schema_editor.connection.vendor == "postgresql":
        schema_editor.execute("ALTER TABLE events_searchentry SET (toast_tuple_target = 4080)")


LOOSE: dict[str, Any] = {"on_delete": models.CASCADE, "db_constraint": False}
KEY: dict[str, Any] = {"primary_key": True, "serialize": False, **LOOSE}


class Migration(migrations.Migration):
    dependencies = [("events", "0018_briefings")]

    operations = [
        DropForeignKey(
            "sighting",
            "article",
            models.ForeignKey("events.article", related_name="sightings", db_index=False, **LOOSE),
        ),
        DropForeignKey("membership", "article", models.OneToOneField("events.article", **KEY)),
        DropForeignKey(
            "membership",
            "event",
            models.ForeignKey("events.event", related_name="memberships", **LOOSE),
        ),
        DropForeignKey("seed", "event", models.OneToOneField("events.event", **KEY)),
        DropForeignKey(
            "seed", "article", models.ForeignKey("events.article", related_name="seeds", **LOOSE)
        ),
        migrations.RunPython(leave_short_entries_whole, migrations.RunPython.noop),
    ]
