import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("events", "0020_covering_indexes"),
    ]

    operations = [
        migrations.CreateModel(
            name="UnindexedRange",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("first", models.BigIntegerField()),
                ("last", models.BigIntegerField()),
                (
                    "position",
                    models.BigIntegerField(help_text="The log's last line when they were stored."),
                ),
                (
                    "stream",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="unindexed",
                        to="events.stream",
                    ),
                ),
            ],
        ),
    ]
