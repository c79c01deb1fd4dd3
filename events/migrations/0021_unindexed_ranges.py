import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("events", "0020_covering_indexes"),
    ]

    operations = [
        migrations.AddField(
            model_name="import",
            name="last_stored",
            field=models.DateTimeField(help_text="When it last committed some rows.", null=True),
        ),
        migrations.AddField(
            model_name="watch",
            name="looks_again",
            field=models.BooleanField(db_default=False, default=False, editable=False),
        ),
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
