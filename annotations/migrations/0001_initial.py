import django.db.models.deletion
import django.utils.timezone
from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = []

    operations = [
        migrations.CreateModel(
            name="Example",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("text", models.TextField()),
                ("digest", models.CharField(max_length=64, unique=True)),
                ("copy_digest", models.CharField(db_index=True, max_length=64)),
                (
                    "language",
                    models.CharField(
                        choices=[
                            ("tr", "Turkish"),
                            ("ar", "Arabic"),
                            ("en", "English"),
                            ("mixed", "Mixed"),
                            ("other", "Other"),
                        ],
                        max_length=8,
                    ),
                ),
                (
                    "split",
                    models.CharField(
                        choices=[("train", "Train"), ("dev", "Dev"), ("test", "Test")], max_length=8
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="StoredLabel",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("value", models.JSONField()),
                (
                    "state",
                    models.CharField(
                        choices=[
                            ("vote", "Vote"),
                            ("settled", "Settled"),
                            ("superseded", "Superseded"),
                        ],
                        default="vote",
                        max_length=16,
                    ),
                ),
                (
                    "method",
                    models.CharField(
                        choices=[
                            ("accepted", "Accepted"),
                            ("corrected", "Corrected"),
                            ("blind", "Blind"),
                            ("majority", "Majority"),
                            ("adjudicated", "Adjudicated"),
                            ("audited", "Audited"),
                            ("appealed", "Appealed"),
                            ("bulk", "Bulk"),
                            ("imported", "Imported"),
                        ],
                        max_length=16,
                    ),
                ),
                ("by_model", models.BooleanField(default=False)),
                ("labeller", models.CharField(max_length=150)),
                ("origin", models.CharField(max_length=100)),
                ("reference", models.CharField(max_length=200)),
                ("author", models.CharField(blank=True, max_length=200)),
                ("queue", models.CharField(blank=True, max_length=100)),
                ("collection", models.CharField(blank=True, max_length=100)),
                ("drawn", models.BooleanField(default=False)),
                ("unanimous", models.BooleanField(default=False)),
                ("audited_at", models.DateTimeField(null=True)),
                ("predicted", models.JSONField(null=True)),
                ("model_version", models.CharField(blank=True, max_length=100)),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "example",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="labels",
                        to="annotations.example",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Dataset",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("name", models.CharField(max_length=100, unique=True)),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "labels",
                    models.ManyToManyField(related_name="datasets", to="annotations.storedlabel"),
                ),
            ],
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
                (
                    "kind",
                    models.CharField(
                        choices=[
                            ("categories", "Category"),
                            ("targets", "Target"),
                            ("groups", "Group"),
                        ],
                        max_length=16,
                    ),
                ),
                ("key", models.SlugField(db_index=False)),
                ("names", models.JSONField()),
                ("descriptions", models.JSONField(default=dict)),
                ("retired", models.BooleanField(default=False)),
            ],
            options={
                "ordering": ("id",),
                "constraints": [models.UniqueConstraint(fields=("kind", "key"), name="term_key")],
            },
        ),
    ]
