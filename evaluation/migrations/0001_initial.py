import django.db.models.deletion
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("events", "0001_initial"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name="GoldSet",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("name", models.CharField(max_length=100)),
                ("version", models.PositiveIntegerField()),
                ("created", models.DateTimeField(auto_now_add=True)),
                ("origin", models.TextField(help_text="Where its labels and articles came from.")),
                ("note", models.TextField(blank=True)),
                (
                    "article_ids",
                    models.JSONField(default=list, help_text="In that stream, one for each label."),
                ),
                ("fictional", models.BooleanField(default=False)),
                (
                    "checked_events",
                    models.PositiveIntegerField(
                        help_text="If it began from the system's grouping: those a person confirmed or corrected.",
                        null=True,
                    ),
                ),
                ("language", models.CharField(max_length=10)),
                ("timezone", models.CharField(max_length=64)),
                (
                    "data_hash",
                    models.CharField(
                        help_text="SHA-256 of its articles and labels.", max_length=64
                    ),
                ),
                ("articles", models.PositiveIntegerField()),
                ("labels", models.PositiveIntegerField()),
                ("events", models.PositiveIntegerField()),
                ("strict_ceiling", models.FloatField()),
                (
                    "baseline",
                    models.JSONField(help_text="The scores of leaving every article alone."),
                ),
                (
                    "findings",
                    models.JSONField(default=dict, help_text="The rows that gave no label."),
                ),
                (
                    "owner",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="events.stream",
                    ),
                ),
                (
                    "stream",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="gold_sets",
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
            options={
                "ordering": ["name", "-version"],
            },
        ),
        migrations.CreateModel(
            name="Snapshot",
            fields=[
                (
                    "gold_set",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        serialize=False,
                        to="evaluation.goldset",
                    ),
                ),
                ("outline", models.BinaryField()),
                ("texts", models.BinaryField()),
            ],
        ),
        migrations.CreateModel(
            name="Run",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "kind",
                    models.CharField(
                        choices=[
                            ("method", "One setting"),
                            ("sweep", "Sweep"),
                            ("thesis", "The thesis's experiments"),
                            ("croatian", "The Croatian paper's experiments"),
                            ("live", "Live events"),
                            ("prediction", "Prediction file"),
                        ],
                        max_length=10,
                    ),
                ),
                ("name", models.CharField(max_length=300)),
                (
                    "plan",
                    models.JSONField(default=list, help_text="The settings to replay, in order."),
                ),
                (
                    "given",
                    models.BinaryField(default=b"", help_text="The answers in a prediction file."),
                ),
                (
                    "status",
                    models.CharField(
                        choices=[
                            ("queued", "Queued"),
                            ("running", "Running"),
                            ("done", "Done"),
                            ("failed", "Failed"),
                            ("cancelled", "Cancelled"),
                        ],
                        db_index=True,
                        default="queued",
                        max_length=10,
                    ),
                ),
                ("progress", models.FloatField(default=0)),
                ("claimed", models.DateTimeField(null=True)),
                ("error", models.TextField(blank=True)),
                ("created", models.DateTimeField(auto_now_add=True)),
                ("finished", models.DateTimeField(null=True)),
                ("data_hash", models.CharField(max_length=64)),
                (
                    "version",
                    models.CharField(blank=True, max_length=40, verbose_name="Newsfold version"),
                ),
                ("seconds", models.FloatField(default=0)),
                ("cpu_seconds", models.FloatField(default=0)),
                (
                    "peak_memory",
                    models.BigIntegerField(default=0, help_text="Bytes, of the whole process."),
                ),
                (
                    "gold_set",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="runs",
                        to="evaluation.goldset",
                    ),
                ),
                (
                    "stream",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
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
            options={
                "ordering": ["-pk"],
            },
        ),
        migrations.CreateModel(
            name="Trial",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("position", models.PositiveIntegerField()),
                ("name", models.CharField(max_length=300)),
                (
                    "settings",
                    models.JSONField(
                        default=dict, help_text="With the method's defaults filled in."
                    ),
                ),
                (
                    "code_version",
                    models.TextField(blank=True, help_text="Of the method and the text analysis."),
                ),
                ("dimensions", models.PositiveIntegerField(help_text="Distinct terms.", null=True)),
                ("scores", models.JSONField()),
                ("answers", models.BinaryField()),
                (
                    "run",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="trials",
                        to="evaluation.run",
                    ),
                ),
            ],
            options={
                "ordering": ["run_id", "position"],
            },
        ),
        migrations.AddConstraint(
            model_name="goldset",
            constraint=models.UniqueConstraint(
                fields=("name", "version"), name="one_gold_set_per_version"
            ),
        ),
        migrations.AddConstraint(
            model_name="trial",
            constraint=models.UniqueConstraint(
                fields=("run", "position"), name="one_trial_per_position"
            ),
        ),
    ]
