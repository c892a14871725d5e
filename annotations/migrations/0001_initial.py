import django.db.models.deletion
import django.utils.timezone
from django.db import migrations, models

import annotations.models


class Migration(migrations.Migration):
    initial = True

    dependencies = []

    operations = [
        migrations.CreateModel(
            name="Dataset",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("name", models.CharField(max_length=100)),
                ("version", models.PositiveIntegerField(default=1)),
                ("filters", models.JSONField(default=dict)),
                ("terms", models.JSONField(default=dict)),
                ("summary", models.JSONField(null=True)),
                ("created_by", models.CharField(blank=True, max_length=150)),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
            ],
        ),
        migrations.CreateModel(
            name="PseudonymKey",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("secret", models.CharField(default=annotations.models.new_secret, max_length=64)),
            ],
        ),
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
                ("split_stated", models.BooleanField(default=False)),
                ("synthetic", models.BooleanField(default=False)),
            ],
            options={
                "constraints": [
                    models.CheckConstraint(
                        condition=models.Q(
                            ("synthetic", False), ("split", "train"), _connector="OR"
                        ),
                        name="synthetic_only_trains",
                    )
                ],
            },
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
                ("suggested", models.BooleanField(default=False)),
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
            name="DatasetEntry",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "state",
                    models.CharField(
                        choices=[
                            ("vote", "Vote"),
                            ("settled", "Settled"),
                            ("superseded", "Superseded"),
                        ],
                        max_length=16,
                    ),
                ),
                (
                    "split",
                    models.CharField(
                        choices=[("train", "Train"), ("dev", "Dev"), ("test", "Test")], max_length=8
                    ),
                ),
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
                ("unanimous", models.BooleanField(default=False)),
                ("audited", models.BooleanField(default=False)),
                (
                    "dataset",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="entries",
                        to="annotations.dataset",
                    ),
                ),
                (
                    "label",
                    models.ForeignKey(
                        db_index=False,
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        to="annotations.storedlabel",
                    ),
                ),
            ],
        ),
        migrations.AddField(
            model_name="dataset",
            name="labels",
            field=models.ManyToManyField(
                related_name="datasets",
                through="annotations.DatasetEntry",
                to="annotations.storedlabel",
            ),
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
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
            ],
            options={
                "ordering": ("id",),
                "constraints": [models.UniqueConstraint(fields=("kind", "key"), name="term_key")],
            },
        ),
        migrations.AddIndex(
            model_name="storedlabel",
            index=models.Index(fields=["reference", "origin"], name="labels_of_a_post"),
        ),
        migrations.AddConstraint(
            model_name="datasetentry",
            constraint=models.UniqueConstraint(fields=("label", "dataset"), name="one_entry"),
        ),
        migrations.AddConstraint(
            model_name="dataset",
            constraint=models.UniqueConstraint(fields=("name", "version"), name="dataset_version"),
        ),
    ]
