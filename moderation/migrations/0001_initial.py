import uuid

import django.contrib.auth.validators
import django.db.models.deletion
import django.utils.timezone
from django.conf import settings
from django.db import migrations, models

import moderation.models.people
import moderation.models.queues
import moderation.models.work


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("annotations", "0001_initial"),
        ("inference", "0001_initial"),
    ]

    operations = [
        migrations.CreateModel(
            name="User",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("password", models.CharField(max_length=128, verbose_name="password")),
                (
                    "last_login",
                    models.DateTimeField(blank=True, null=True, verbose_name="last login"),
                ),
                (
                    "username",
                    models.CharField(
                        error_messages={"unique": "Someone already has this username."},
                        max_length=150,
                        unique=True,
                        validators=[django.contrib.auth.validators.UnicodeUsernameValidator()],
                        verbose_name="Username",
                    ),
                ),
                (
                    "email",
                    models.EmailField(blank=True, max_length=254, verbose_name="E-mail address"),
                ),
                (
                    "role",
                    models.CharField(
                        choices=[
                            ("moderator", "Moderator"),
                            ("supervisor", "Supervisor"),
                            ("admin", "Admin"),
                        ],
                        default="moderator",
                        max_length=16,
                        verbose_name="Role",
                    ),
                ),
                ("is_active", models.BooleanField(default=True)),
                ("reads", models.JSONField(default=moderation.models.people.every_language)),
                ("alerts", models.JSONField(blank=True, default=list)),
                (
                    "language",
                    models.CharField(
                        blank=True,
                        choices=[("en", "English"), ("tr", "Türkçe"), ("ar", "العربية")],
                        max_length=8,
                        verbose_name="Language",
                    ),
                ),
                (
                    "theme",
                    models.CharField(
                        choices=[
                            ("auto", "As on this device"),
                            ("light", "Light"),
                            ("dark", "Dark"),
                        ],
                        default="auto",
                        max_length=8,
                        verbose_name="Colours",
                    ),
                ),
                ("feedback_read_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
            ],
            options={
                "abstract": False,
            },
        ),
        migrations.CreateModel(
            name="Alert",
            fields=[
                (
                    "kind",
                    models.CharField(
                        choices=[
                            ("threat", "A threat is waiting"),
                            ("spike", "Posts are arriving much faster than usual"),
                            ("target", "A queue has missed its time target"),
                            ("webhook", "A webhook is failing"),
                        ],
                        max_length=16,
                        primary_key=True,
                        serialize=False,
                    ),
                ),
                ("sent_at", models.DateTimeField()),
            ],
        ),
        migrations.CreateModel(
            name="Appeal",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("reason", models.TextField(blank=True)),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
            ],
        ),
        migrations.CreateModel(
            name="BadRow",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("number", models.PositiveBigIntegerField()),
                ("reference", models.CharField(blank=True, max_length=200)),
                ("cause", models.TextField()),
            ],
        ),
        migrations.CreateModel(
            name="Controls",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("paused", models.BooleanField(default=False)),
                ("spot_percent", models.PositiveSmallIntegerField(default=2)),
                ("blind_percent", models.PositiveSmallIntegerField(default=2)),
                ("audit_percent", models.PositiveSmallIntegerField(default=5)),
                ("gold_percent", models.PositiveSmallIntegerField(default=2)),
                ("retention_days", models.PositiveIntegerField(null=True)),
                ("unscrubbed", models.BooleanField(default=False)),
                ("scrubbed_at", models.DateTimeField(default=django.utils.timezone.now)),
            ],
        ),
        migrations.CreateModel(
            name="Endpoint",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("url", models.URLField(max_length=2000)),
                ("types", models.JSONField()),
                (
                    "state",
                    models.CharField(
                        choices=[("on", "On"), ("paused", "Paused"), ("gone", "Gone")],
                        default="on",
                        max_length=8,
                    ),
                ),
                ("seed", models.UUIDField(default=uuid.uuid4)),
                ("old_seed", models.UUIDField(null=True)),
                ("rotated_at", models.DateTimeField(null=True)),
                ("failing_since", models.DateTimeField(null=True)),
                ("lease_token", models.UUIDField(null=True)),
                ("leased_until", models.DateTimeField(default=django.utils.timezone.now)),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
            ],
        ),
        migrations.CreateModel(
            name="Source",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("name", models.CharField(max_length=100)),
                (
                    "kind",
                    models.CharField(
                        choices=[
                            ("platform", "Platform"),
                            ("pasted", "Pasted"),
                            ("samples", "Samples"),
                            ("collection", "Collection"),
                            ("synthetic", "Synthetic"),
                        ],
                        default="platform",
                        max_length=16,
                    ),
                ),
                ("topic", models.CharField(blank=True, max_length=200)),
                ("queues_drop_ins", models.BooleanField(default=False)),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
            ],
        ),
        migrations.CreateModel(
            name="Gold",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
            ],
        ),
        migrations.CreateModel(
            name="Import",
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
                        choices=[("posts", "Posts"), ("labels", "Training labels")], max_length=8
                    ),
                ),
                (
                    "state",
                    models.CharField(
                        choices=[
                            ("draft", "Not started"),
                            ("running", "Importing"),
                            ("done", "Imported"),
                            ("failed", "Failed"),
                            ("cancelled", "Cancelled"),
                        ],
                        db_index=True,
                        default="draft",
                        max_length=16,
                    ),
                ),
                ("name", models.CharField(max_length=255)),
                ("upload", models.FileField(blank=True, upload_to="imports")),
                ("language", models.CharField(default="en", max_length=8)),
                ("options", models.JSONField(default=dict)),
                ("origin", models.CharField(blank=True, max_length=100)),
                ("by_model", models.BooleanField(default=False)),
                ("rows_read", models.PositiveBigIntegerField(default=0)),
                ("share_read", models.FloatField(default=0)),
                ("attempts", models.PositiveSmallIntegerField(default=0)),
                ("created", models.PositiveBigIntegerField(default=0)),
                ("edited", models.PositiveBigIntegerField(default=0)),
                ("unchanged", models.PositiveBigIntegerField(default=0)),
                ("skipped", models.PositiveBigIntegerField(default=0)),
                ("bad", models.PositiveBigIntegerField(default=0)),
                ("failure", models.TextField(blank=True)),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("updated_at", models.DateTimeField(default=django.utils.timezone.now)),
            ],
        ),
        migrations.CreateModel(
            name="Key",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("digest", models.CharField(max_length=64, unique=True)),
                ("ending", models.CharField(max_length=4)),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("expires_at", models.DateTimeField(null=True)),
                ("revoked_at", models.DateTimeField(null=True)),
            ],
        ),
        migrations.CreateModel(
            name="LabelSweep",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("last_label", models.BigIntegerField(default=0)),
            ],
        ),
        migrations.CreateModel(
            name="LanguageModel",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("url", models.CharField(max_length=2000)),
                ("name", models.CharField(max_length=80)),
                ("key", models.CharField(blank=True, max_length=1000)),
                ("seconds", models.PositiveSmallIntegerField(default=60)),
                ("shots", models.PositiveSmallIntegerField(default=0)),
                ("lease_token", models.UUIDField(null=True)),
                ("leased_until", models.DateTimeField(default=django.utils.timezone.now)),
                ("answered_at", models.DateTimeField(null=True)),
                ("failures", models.PositiveIntegerField(default=0)),
                ("fault", models.CharField(blank=True, max_length=16)),
                ("status", models.PositiveSmallIntegerField(null=True)),
            ],
        ),
        migrations.CreateModel(
            name="Outbox",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("uid", models.UUIDField(default=uuid.uuid4)),
                (
                    "type",
                    models.CharField(
                        choices=[
                            ("post.scored", "Scored"),
                            ("post.decided", "Decided"),
                            ("post.superseded", "Decision replaced or taken back"),
                            ("appeal.resolved", "Appeal resolved"),
                            ("post.closed", "Closed, withdrawn or erased"),
                        ],
                        max_length=16,
                    ),
                ),
                (
                    "cause",
                    models.CharField(
                        choices=[
                            ("scored", "Scored"),
                            ("decided", "Decided"),
                            ("undone", "Undone"),
                            ("edited", "Edited"),
                            ("upheld", "Upheld"),
                            ("overturned", "Overturned"),
                            ("unreviewed", "Unreviewed"),
                            ("withdrawn", "Withdrawn"),
                            ("erased", "Erased"),
                        ],
                        max_length=16,
                    ),
                ),
                ("position", models.PositiveBigIntegerField(null=True)),
                ("sequence", models.PositiveIntegerField(null=True)),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
            ],
        ),
        migrations.CreateModel(
            name="Post",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("external_id", models.CharField(max_length=200)),
                ("author", models.CharField(blank=True, max_length=200)),
                ("thread_id", models.CharField(blank=True, max_length=200)),
                ("blind", models.BooleanField(default=False)),
                ("reports", models.PositiveIntegerField(default=0)),
                ("held", models.BooleanField(default=False)),
                ("erasure_due", models.BooleanField(default=False)),
                ("erased_at", models.DateTimeField(null=True)),
                ("withdrawn_at", models.DateTimeField(null=True)),
                ("created_at", models.DateTimeField(null=True)),
                ("edited_at", models.DateTimeField(null=True)),
            ],
        ),
        migrations.CreateModel(
            name="Prediction",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("value", models.JSONField()),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
            ],
        ),
        migrations.CreateModel(
            name="Queue",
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
                        error_messages={"unique": "A queue already has this name."},
                        max_length=100,
                        unique=True,
                        verbose_name="Name",
                    ),
                ),
                ("is_default", models.BooleanField(default=False)),
                ("policy", models.JSONField(default=moderation.models.queues.default_policy)),
                (
                    "order",
                    models.CharField(
                        choices=[
                            ("risk", "Riskiest first"),
                            ("uncertainty", "Least certain first"),
                        ],
                        default="risk",
                        max_length=16,
                        verbose_name="Order",
                    ),
                ),
                ("target_minutes", models.PositiveIntegerField(default=1440)),
                ("opinion_percent", models.PositiveSmallIntegerField(default=0)),
                ("opinions", models.PositiveSmallIntegerField(default=2)),
                ("has_suggestions", models.BooleanField(default=False)),
                ("retired", models.BooleanField(default=False)),
            ],
            options={
                "ordering": ("is_default", "id"),
            },
        ),
        migrations.CreateModel(
            name="Report",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("reporter", models.CharField(max_length=64)),
                ("reason", models.TextField(blank=True)),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
            ],
        ),
        migrations.CreateModel(
            name="Review",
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
                            ("open", "Open"),
                            ("decided", "Decided"),
                            ("skipped", "Skipped"),
                            ("escalated", "Escalated"),
                            ("undone", "Undone"),
                            ("expired", "Expired"),
                            ("released", "Released"),
                        ],
                        default="open",
                        max_length=16,
                    ),
                ),
                ("with_copies", models.BooleanField(default=False)),
                ("note", models.TextField(blank=True)),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("expires_at", models.DateTimeField()),
            ],
        ),
        migrations.CreateModel(
            name="Revision",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("text", models.TextField()),
                ("digest", models.CharField(max_length=64)),
                ("folded", models.TextField()),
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
                ("thread_title", models.TextField(blank=True)),
                ("parent_text", models.TextField(blank=True)),
                ("parent_digest", models.CharField(max_length=64, null=True)),
                ("url", models.URLField(blank=True, max_length=2000)),
                ("edited_at", models.DateTimeField(null=True)),
                ("received_at", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "state",
                    models.CharField(
                        choices=[
                            ("waiting", "Waiting"),
                            ("scored", "Scored"),
                            ("failed", "Failed"),
                            ("erased", "Erased"),
                        ],
                        default="waiting",
                        max_length=8,
                    ),
                ),
                ("is_imported", models.BooleanField(default=False)),
                ("attempts", models.PositiveSmallIntegerField(default=0)),
                ("lease_token", models.UUIDField(null=True)),
                ("leased_until", models.DateTimeField(default=django.utils.timezone.now)),
            ],
        ),
        migrations.CreateModel(
            name="Route",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("position", models.PositiveIntegerField()),
                ("languages", models.JSONField(blank=True, default=list)),
                ("sources", models.JSONField(blank=True, default=list)),
                ("categories", models.JSONField(blank=True, default=list)),
                ("subjects", models.JSONField(blank=True, default=list)),
                ("least_percent", models.PositiveSmallIntegerField(blank=True, null=True)),
                ("least_reports", models.PositiveIntegerField(blank=True, null=True)),
            ],
            options={
                "ordering": ("position", "id"),
            },
        ),
        migrations.CreateModel(
            name="Ruling",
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
                            ("allow", "Allow"),
                            ("hide", "Hide"),
                            ("close", "Close"),
                            ("bulk", "Bulk"),
                        ],
                        max_length=8,
                    ),
                ),
                ("language", models.CharField(blank=True, max_length=8)),
                ("score", models.FloatField(null=True)),
                ("hours", models.PositiveIntegerField(null=True)),
                (
                    "action",
                    models.CharField(
                        blank=True,
                        choices=[("allow", "Allow"), ("hide", "Hide"), ("remove", "Remove")],
                        max_length=8,
                    ),
                ),
                ("token", models.UUIDField(null=True, unique=True)),
                ("is_active", models.BooleanField(default=False)),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("reversed_at", models.DateTimeField(null=True)),
                ("is_reversing", models.BooleanField(default=False)),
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
                ("languages", models.JSONField()),
                ("encoder", models.CharField(blank=True, max_length=500)),
                ("effort", models.FloatField(default=1)),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "state",
                    models.CharField(
                        choices=[
                            ("waiting", "Waiting"),
                            ("preparing", "Preparing"),
                            ("training", "Training"),
                            ("comparing", "Comparing"),
                            ("finished", "Finished"),
                            ("failed", "Failed"),
                            ("cancelled", "Cancelled"),
                            ("discarded", "Discarded"),
                        ],
                        default="waiting",
                        max_length=16,
                    ),
                ),
                ("is_active", models.BooleanField(default=True)),
                ("token", models.UUIDField(null=True)),
                ("leased_until", models.DateTimeField(default=django.utils.timezone.now)),
                ("attempts", models.PositiveSmallIntegerField(default=0)),
                ("error", models.TextField(blank=True)),
                ("step", models.PositiveIntegerField(default=0)),
                ("steps", models.PositiveIntegerField(default=0)),
                ("seconds_left", models.PositiveIntegerField(null=True)),
                ("curve", models.JSONField(default=list)),
                ("rivals", models.JSONField(default=dict)),
                ("comparison", models.JSONField(null=True)),
                ("details", models.JSONField(default=dict)),
                ("displaced", models.JSONField(default=list)),
            ],
        ),
        migrations.CreateModel(
            name="Suggestion",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("model", models.CharField(max_length=80)),
                ("value", models.JSONField(null=True)),
                ("failures", models.PositiveSmallIntegerField(default=0)),
                ("retry_at", models.DateTimeField(null=True)),
            ],
        ),
        migrations.CreateModel(
            name="Survey",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("versions", models.JSONField()),
                ("populations", models.JSONField()),
                ("posts_a_day", models.PositiveIntegerField()),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
            ],
        ),
        migrations.CreateModel(
            name="SurveyPost",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("band", models.PositiveSmallIntegerField()),
            ],
        ),
        migrations.CreateModel(
            name="Task",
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
                            ("review", "Review"),
                            ("opinion", "Opinion"),
                            ("adjudication", "Adjudication"),
                            ("audit", "Audit"),
                            ("appeal", "Appeal"),
                            ("gold", "Gold"),
                        ],
                        default="review",
                        max_length=16,
                    ),
                ),
                (
                    "line",
                    models.CharField(
                        choices=[
                            ("live", "Live"),
                            ("collection", "Collection"),
                            ("escalated", "Escalated"),
                            ("audit", "Audit"),
                        ],
                        default="live",
                        max_length=16,
                    ),
                ),
                (
                    "state",
                    models.CharField(
                        choices=[
                            ("unscored", "Unscored"),
                            ("waiting", "Waiting"),
                            ("leased", "Leased"),
                            ("done", "Done"),
                            ("automated", "Automated"),
                            ("unreviewed", "Unreviewed"),
                            ("cancelled", "Cancelled"),
                        ],
                        default="unscored",
                        max_length=16,
                    ),
                ),
                ("language", models.CharField(max_length=8)),
                ("copy_key", models.CharField(max_length=64)),
                ("risk", models.FloatField()),
                ("score", models.FloatField(null=True)),
                ("severe", models.BooleanField(null=True)),
                ("subjects", models.TextField(default="")),
                (
                    "reason",
                    models.CharField(
                        blank=True,
                        choices=[
                            ("drawn", "Drawn"),
                            ("survey", "Survey"),
                            ("watch_term", "Watch Term"),
                            ("thread", "Thread"),
                            ("reported", "Reported"),
                            ("spot_check", "Spot Check"),
                        ],
                        max_length=16,
                    ),
                ),
                ("needs_person", models.BooleanField(default=False)),
                ("draw", models.FloatField(default=moderation.models.work.new_draw)),
                ("stale", models.BooleanField(default=False)),
                ("outdated", models.BooleanField(default=False)),
                (
                    "created_at",
                    models.DateTimeField(db_index=True, default=django.utils.timezone.now),
                ),
                ("queued_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("closed_at", models.DateTimeField(null=True)),
            ],
        ),
        migrations.CreateModel(
            name="WatchedThread",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("expires_at", models.DateTimeField()),
                ("has_ended", models.BooleanField(default=False)),
                ("thread_id", models.CharField(max_length=200)),
            ],
            options={
                "abstract": False,
            },
        ),
        migrations.CreateModel(
            name="WatchTerm",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("expires_at", models.DateTimeField()),
                ("has_ended", models.BooleanField(default=False)),
                ("phrase", models.CharField(max_length=100)),
                ("language", models.CharField(blank=True, max_length=8)),
                ("exact", models.BooleanField(default=False)),
            ],
            options={
                "abstract": False,
            },
        ),
        migrations.CreateModel(
            name="Wellbeing",
            fields=[
                (
                    "user",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        serialize=False,
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                ("mask_spans", models.BooleanField(default=False)),
                ("cover_severe", models.BooleanField(default=False)),
                ("avoided", models.JSONField(blank=True, default=list)),
                ("severe_per_hour", models.PositiveSmallIntegerField(blank=True, null=True)),
                (
                    "break_minutes",
                    models.PositiveSmallIntegerField(blank=True, default=60, null=True),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Commission",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("language", models.CharField(max_length=8)),
                ("wanted", models.PositiveSmallIntegerField()),
                ("written", models.PositiveSmallIntegerField(default=0)),
                (
                    "state",
                    models.CharField(
                        choices=[
                            ("open", "Being written"),
                            ("done", "Finished"),
                            ("failed", "Failed"),
                            ("cancelled", "Cancelled"),
                        ],
                        default="open",
                        max_length=16,
                    ),
                ),
                ("failures", models.PositiveSmallIntegerField(default=0)),
                ("fault", models.CharField(blank=True, max_length=16)),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "term",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="annotations.term",
                    ),
                ),
                (
                    "user",
                    models.ForeignKey(
                        db_index=False,
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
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
                (
                    "role",
                    models.CharField(
                        choices=[("outcome", "Outcome"), ("vote", "Vote"), ("gold", "Gold")],
                        default="outcome",
                        max_length=8,
                    ),
                ),
                ("value", models.JSONField()),
                (
                    "action",
                    models.CharField(
                        choices=[("allow", "Allow"), ("hide", "Hide"), ("remove", "Remove")],
                        max_length=8,
                    ),
                ),
                ("other_reason", models.BooleanField(default=False)),
                (
                    "method",
                    models.CharField(
                        blank=True,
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
                ("overrode", models.BooleanField(default=False)),
                ("seconds", models.FloatField(null=True)),
                (
                    "created_at",
                    models.DateTimeField(db_index=True, default=django.utils.timezone.now),
                ),
                ("announce_at", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "lead",
                    models.ForeignKey(
                        db_index=False,
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="copies",
                        to="moderation.decision",
                    ),
                ),
                (
                    "supersedes",
                    models.OneToOneField(
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="superseded_by",
                        to="moderation.decision",
                    ),
                ),
                (
                    "training_label",
                    models.ForeignKey(
                        db_index=False,
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        to="annotations.storedlabel",
                    ),
                ),
                (
                    "user",
                    models.ForeignKey(
                        db_index=False,
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Audit",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "outcome",
                    models.CharField(
                        choices=[("upheld", "Upheld"), ("overturned", "Overturned")], max_length=16
                    ),
                ),
                ("reason", models.TextField(blank=True)),
                ("drawn", models.BooleanField()),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "user",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "decision",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="audits",
                        to="moderation.decision",
                    ),
                ),
                (
                    "result",
                    models.OneToOneField(
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="moderation.decision",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Difference",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("bundled_id", models.CharField(blank=True, max_length=100)),
                (
                    "kind",
                    models.CharField(
                        choices=[
                            ("worse", "The candidate is wrong"),
                            ("better", "The candidate is right"),
                            ("other", "Other differences"),
                        ],
                        max_length=8,
                    ),
                ),
                ("live", models.JSONField()),
                ("candidate", models.JSONField()),
                (
                    "label",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="annotations.storedlabel",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Doubt",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("prediction", models.JSONField()),
                ("confidence", models.FloatField(db_index=True)),
                ("is_dismissed", models.BooleanField(default=False)),
                (
                    "label",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="doubt",
                        to="annotations.storedlabel",
                    ),
                ),
                (
                    "version",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="inference.modelversion",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Delivery",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("uid", models.UUIDField(default=uuid.uuid4)),
                (
                    "state",
                    models.CharField(
                        choices=[
                            ("pending", "Waiting"),
                            ("delivered", "Delivered"),
                            ("failed", "Given up"),
                            ("outdated", "Outdated by an edit"),
                        ],
                        default="pending",
                        max_length=16,
                    ),
                ),
                ("failures", models.PositiveSmallIntegerField(default=0)),
                ("attempts", models.JSONField(default=list)),
                ("due_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "endpoint",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="deliveries",
                        to="moderation.endpoint",
                    ),
                ),
            ],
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
                (
                    "kind",
                    models.CharField(
                        choices=[
                            ("user.added", "Person added"),
                            ("user.changed", "Role or access changed"),
                            ("user.link_issued", "Password link issued"),
                            ("key.added", "Key added"),
                            ("key.rotated", "Key rotated"),
                            ("key.revoked", "Key revoked"),
                            ("webhook.saved", "Webhook saved"),
                            ("webhook.rotated", "Webhook's secret replaced"),
                            ("webhook.replayed", "Webhook's events replayed"),
                            ("webhook.gone", "Webhook stopped by its receiver"),
                            ("webhook.removed", "Webhook deleted"),
                            ("user.signed_in", "Signed in"),
                            ("user.sign_in_failed", "Sign-in refused"),
                            ("user.signed_out", "Signed out"),
                            ("user.password_set", "Password set"),
                            ("model.deployed", "Model put live"),
                            ("model.rolled_back", "Model rolled back"),
                            ("model.discarded", "Candidate discarded"),
                            ("language_model.set", "Language model saved"),
                            ("language_model.removed", "Language model removed"),
                            ("synthetic.requested", "Synthetic examples requested"),
                            ("training.started", "Training started"),
                            ("training.cancelled", "Training cancelled"),
                            ("label.confirmed", "Doubtful label confirmed"),
                            ("label.withdrawn", "Doubtful label withdrawn"),
                            ("term.saved", "Term saved"),
                            ("queue.saved", "Queue saved"),
                            ("routes.changed", "Routing changed"),
                            ("controls.set", "Settings changed"),
                            ("survey.drawn", "Sample drawn"),
                            ("ruling.made", "Rule or bulk decision made"),
                            ("ruling.ended", "Rule ended"),
                            ("ruling.reversed", "Rule or bulk decision reversed"),
                            ("watch.added", "Watch added"),
                            ("watch.ended", "Watch ended"),
                            ("post.edited", "Edited by its author"),
                            ("post.withdrawn", "Deleted by its author"),
                            ("scoring.failed", "Scoring failed"),
                            ("post.decided", "Decided"),
                            ("post.voted", "Voted"),
                            ("decision.upheld", "Upheld"),
                            ("decision.overturned", "Overturned"),
                            ("decision.appealed", "Appealed"),
                            ("gold.marked", "Marked as gold"),
                            ("gold.unmarked", "No longer gold"),
                            ("gold.answered", "Gold post answered"),
                            ("post.escalated", "Escalated"),
                            ("post.closed", "Closed unreviewed"),
                            ("post.reopened", "Reopened"),
                            ("post.erased", "Erased"),
                            ("post.held", "Legal hold placed"),
                            ("post.hold_lifted", "Legal hold lifted"),
                            ("post.erasure_held", "Erasure put off by a hold"),
                            ("labels.exported", "Labels exported"),
                            ("export.downloaded", "Export downloaded"),
                            ("export.deleted", "Export deleted"),
                            ("dataset.frozen", "Dataset frozen"),
                            ("file.imported", "File imported"),
                        ],
                        max_length=32,
                    ),
                ),
                ("details", models.JSONField(default=dict)),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "user",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Export",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("options", models.JSONField()),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "state",
                    models.CharField(
                        choices=[
                            ("waiting", "Waiting"),
                            ("running", "Running"),
                            ("ready", "Ready"),
                            ("failed", "Failed"),
                            ("discarded", "Discarded"),
                        ],
                        default="waiting",
                        max_length=16,
                    ),
                ),
                ("attempts", models.PositiveSmallIntegerField(default=0)),
                ("token", models.UUIDField(null=True)),
                ("leased_until", models.DateTimeField(default=django.utils.timezone.now)),
                ("rows", models.PositiveIntegerField(default=0)),
                ("rows_done", models.PositiveIntegerField(default=0)),
                ("left_out", models.PositiveIntegerField(default=0)),
                ("size", models.PositiveBigIntegerField(default=0)),
                ("checksum", models.CharField(blank=True, max_length=64)),
                (
                    "dataset",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        to="annotations.dataset",
                    ),
                ),
                (
                    "user",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, to=settings.AUTH_USER_MODEL
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Feed",
            fields=[
                (
                    "source",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.PROTECT,
                        primary_key=True,
                        serialize=False,
                        to="moderation.source",
                    ),
                ),
                ("length", models.PositiveBigIntegerField(default=0)),
            ],
        ),
        migrations.AddConstraint(
            model_name="source",
            constraint=models.UniqueConstraint(fields=("kind", "name"), name="source_name"),
        ),
        migrations.AddField(
            model_name="endpoint",
            name="source",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.PROTECT,
                related_name="endpoints",
                to="moderation.source",
            ),
        ),
        migrations.AddField(
            model_name="gold",
            name="user",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.PROTECT,
                related_name="+",
                to=settings.AUTH_USER_MODEL,
            ),
        ),
        migrations.AddField(
            model_name="import",
            name="source",
            field=models.ForeignKey(
                null=True,
                on_delete=django.db.models.deletion.PROTECT,
                related_name="+",
                to="moderation.source",
            ),
        ),
        migrations.AddField(
            model_name="import",
            name="user",
            field=models.ForeignKey(
                null=True,
                on_delete=django.db.models.deletion.PROTECT,
                related_name="+",
                to=settings.AUTH_USER_MODEL,
            ),
        ),
        migrations.AddField(
            model_name="badrow",
            name="job",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE,
                related_name="bad_rows",
                to="moderation.import",
            ),
        ),
        migrations.AddField(
            model_name="key",
            name="source",
            field=models.ForeignKey(
                null=True,
                on_delete=django.db.models.deletion.PROTECT,
                related_name="keys",
                to="moderation.source",
            ),
        ),
        migrations.AddField(
            model_name="key",
            name="user",
            field=models.ForeignKey(
                null=True,
                on_delete=django.db.models.deletion.PROTECT,
                related_name="keys",
                to=settings.AUTH_USER_MODEL,
            ),
        ),
        migrations.AddField(
            model_name="labelsweep",
            name="deployment",
            field=models.OneToOneField(
                on_delete=django.db.models.deletion.CASCADE,
                related_name="+",
                to="inference.deployment",
            ),
        ),
        migrations.AddField(
            model_name="outbox",
            name="decision",
            field=models.ForeignKey(
                db_index=False,
                null=True,
                on_delete=django.db.models.deletion.PROTECT,
                related_name="+",
                to="moderation.decision",
            ),
        ),
        migrations.AddField(
            model_name="outbox",
            name="source",
            field=models.ForeignKey(
                db_index=False,
                on_delete=django.db.models.deletion.PROTECT,
                related_name="+",
                to="moderation.source",
            ),
        ),
        migrations.AddField(
            model_name="outbox",
            name="supersedes",
            field=models.ForeignKey(
                db_index=False,
                null=True,
                on_delete=django.db.models.deletion.PROTECT,
                related_name="+",
                to="moderation.decision",
            ),
        ),
        migrations.AddField(
            model_name="delivery",
            name="event",
            field=models.ForeignKey(
                null=True,
                on_delete=django.db.models.deletion.PROTECT,
                related_name="+",
                to="moderation.outbox",
            ),
        ),
        migrations.AddField(
            model_name="post",
            name="decision",
            field=models.OneToOneField(
                null=True,
                on_delete=django.db.models.deletion.PROTECT,
                related_name="+",
                to="moderation.decision",
            ),
        ),
        migrations.AddField(
            model_name="post",
            name="source",
            field=models.ForeignKey(
                db_index=False, on_delete=django.db.models.deletion.PROTECT, to="moderation.source"
            ),
        ),
        migrations.AddField(
            model_name="outbox",
            name="post",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.PROTECT, related_name="+", to="moderation.post"
            ),
        ),
        migrations.AddField(
            model_name="event",
            name="post",
            field=models.ForeignKey(
                null=True,
                on_delete=django.db.models.deletion.PROTECT,
                related_name="events",
                to="moderation.post",
            ),
        ),
        migrations.AddField(
            model_name="prediction",
            name="version",
            field=models.ForeignKey(
                db_index=False,
                on_delete=django.db.models.deletion.PROTECT,
                to="inference.modelversion",
            ),
        ),
        migrations.AddField(
            model_name="outbox",
            name="prediction",
            field=models.ForeignKey(
                db_index=False,
                null=True,
                on_delete=django.db.models.deletion.PROTECT,
                related_name="+",
                to="moderation.prediction",
            ),
        ),
        migrations.AddField(
            model_name="decision",
            name="prediction",
            field=models.ForeignKey(
                db_index=False,
                null=True,
                on_delete=django.db.models.deletion.PROTECT,
                to="moderation.prediction",
            ),
        ),
        migrations.AddField(
            model_name="queue",
            name="collection",
            field=models.OneToOneField(
                null=True,
                on_delete=django.db.models.deletion.PROTECT,
                related_name="queue",
                to="moderation.source",
            ),
        ),
        migrations.AddField(
            model_name="queue",
            name="members",
            field=models.ManyToManyField(
                blank=True, related_name="queues", to=settings.AUTH_USER_MODEL
            ),
        ),
        migrations.AddField(
            model_name="decision",
            name="queue",
            field=models.ForeignKey(
                db_index=False,
                on_delete=django.db.models.deletion.PROTECT,
                related_name="+",
                to="moderation.queue",
            ),
        ),
        migrations.AddField(
            model_name="report",
            name="post",
            field=models.ForeignKey(
                db_index=False,
                on_delete=django.db.models.deletion.PROTECT,
                related_name="user_reports",
                to="moderation.post",
            ),
        ),
        migrations.AddField(
            model_name="review",
            name="prediction",
            field=models.ForeignKey(
                db_index=False,
                null=True,
                on_delete=django.db.models.deletion.PROTECT,
                to="moderation.prediction",
            ),
        ),
        migrations.AddField(
            model_name="review",
            name="user",
            field=models.ForeignKey(
                db_index=False,
                on_delete=django.db.models.deletion.PROTECT,
                related_name="reviews",
                to=settings.AUTH_USER_MODEL,
            ),
        ),
        migrations.AddField(
            model_name="decision",
            name="review",
            field=models.ForeignKey(
                db_index=False,
                null=True,
                on_delete=django.db.models.deletion.PROTECT,
                related_name="decisions",
                to="moderation.review",
            ),
        ),
        migrations.AddField(
            model_name="audit",
            name="review",
            field=models.OneToOneField(
                null=True, on_delete=django.db.models.deletion.PROTECT, to="moderation.review"
            ),
        ),
        migrations.AddField(
            model_name="revision",
            name="post",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.PROTECT,
                related_name="revisions",
                to="moderation.post",
            ),
        ),
        migrations.AddField(
            model_name="revision",
            name="prediction",
            field=models.OneToOneField(
                null=True,
                on_delete=django.db.models.deletion.PROTECT,
                related_name="+",
                to="moderation.prediction",
            ),
        ),
        migrations.AddField(
            model_name="prediction",
            name="revision",
            field=models.ForeignKey(
                db_index=False,
                on_delete=django.db.models.deletion.PROTECT,
                related_name="predictions",
                to="moderation.revision",
            ),
        ),
        migrations.AddField(
            model_name="post",
            name="revision",
            field=models.OneToOneField(
                null=True,
                on_delete=django.db.models.deletion.PROTECT,
                related_name="+",
                to="moderation.revision",
            ),
        ),
        migrations.AddField(
            model_name="outbox",
            name="revision",
            field=models.ForeignKey(
                db_index=False,
                on_delete=django.db.models.deletion.PROTECT,
                related_name="+",
                to="moderation.revision",
            ),
        ),
        migrations.AddField(
            model_name="gold",
            name="revision",
            field=models.OneToOneField(
                on_delete=django.db.models.deletion.PROTECT, to="moderation.revision"
            ),
        ),
        migrations.AddField(
            model_name="decision",
            name="revision",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.PROTECT,
                related_name="decisions",
                to="moderation.revision",
            ),
        ),
        migrations.AddField(
            model_name="appeal",
            name="revision",
            field=models.OneToOneField(
                on_delete=django.db.models.deletion.PROTECT, to="moderation.revision"
            ),
        ),
        migrations.AddField(
            model_name="route",
            name="queue",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.PROTECT,
                related_name="routes",
                to="moderation.queue",
            ),
        ),
        migrations.AddField(
            model_name="ruling",
            name="user",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.PROTECT, to=settings.AUTH_USER_MODEL
            ),
        ),
        migrations.AddField(
            model_name="ruling",
            name="version",
            field=models.ForeignKey(
                null=True, on_delete=django.db.models.deletion.PROTECT, to="inference.modelversion"
            ),
        ),
        migrations.AddField(
            model_name="decision",
            name="ruling",
            field=models.ForeignKey(
                db_index=False,
                null=True,
                on_delete=django.db.models.deletion.PROTECT,
                related_name="decisions",
                to="moderation.ruling",
            ),
        ),
        migrations.AddField(
            model_name="run",
            name="base",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.PROTECT,
                related_name="+",
                to="inference.modelversion",
            ),
        ),
        migrations.AddField(
            model_name="run",
            name="dataset",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.PROTECT,
                related_name="+",
                to="annotations.dataset",
            ),
        ),
        migrations.AddField(
            model_name="run",
            name="user",
            field=models.ForeignKey(
                null=True, on_delete=django.db.models.deletion.PROTECT, to=settings.AUTH_USER_MODEL
            ),
        ),
        migrations.AddField(
            model_name="run",
            name="version",
            field=models.ForeignKey(
                null=True,
                on_delete=django.db.models.deletion.PROTECT,
                related_name="runs",
                to="inference.modelversion",
            ),
        ),
        migrations.AddField(
            model_name="difference",
            name="run",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE,
                related_name="differences",
                to="moderation.run",
            ),
        ),
        migrations.AddField(
            model_name="suggestion",
            name="revision",
            field=models.OneToOneField(
                on_delete=django.db.models.deletion.PROTECT,
                related_name="suggestion",
                to="moderation.revision",
            ),
        ),
        migrations.AddField(
            model_name="review",
            name="suggestion",
            field=models.ForeignKey(
                db_index=False,
                null=True,
                on_delete=django.db.models.deletion.PROTECT,
                to="moderation.suggestion",
            ),
        ),
        migrations.AddField(
            model_name="decision",
            name="suggestion",
            field=models.ForeignKey(
                db_index=False,
                null=True,
                on_delete=django.db.models.deletion.PROTECT,
                to="moderation.suggestion",
            ),
        ),
        migrations.AddField(
            model_name="surveypost",
            name="revision",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.PROTECT,
                related_name="+",
                to="moderation.revision",
            ),
        ),
        migrations.AddField(
            model_name="surveypost",
            name="survey",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE,
                related_name="posts",
                to="moderation.survey",
            ),
        ),
        migrations.AddField(
            model_name="task",
            name="queue",
            field=models.ForeignKey(
                db_index=False, on_delete=django.db.models.deletion.PROTECT, to="moderation.queue"
            ),
        ),
        migrations.AddField(
            model_name="task",
            name="revision",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.PROTECT,
                related_name="tasks",
                to="moderation.revision",
            ),
        ),
        migrations.AddField(
            model_name="task",
            name="ruling",
            field=models.ForeignKey(
                db_index=False,
                null=True,
                on_delete=django.db.models.deletion.PROTECT,
                related_name="tasks",
                to="moderation.ruling",
            ),
        ),
        migrations.AddField(
            model_name="task",
            name="subject",
            field=models.ForeignKey(
                db_index=False,
                null=True,
                on_delete=django.db.models.deletion.PROTECT,
                related_name="checks",
                to="moderation.decision",
            ),
        ),
        migrations.AddField(
            model_name="review",
            name="task",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.PROTECT,
                related_name="reviews",
                to="moderation.task",
            ),
        ),
        migrations.AddField(
            model_name="appeal",
            name="task",
            field=models.OneToOneField(
                on_delete=django.db.models.deletion.PROTECT, to="moderation.task"
            ),
        ),
        migrations.AddField(
            model_name="watchedthread",
            name="source",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.PROTECT, to="moderation.source"
            ),
        ),
        migrations.AddField(
            model_name="watchedthread",
            name="user",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.PROTECT, to=settings.AUTH_USER_MODEL
            ),
        ),
        migrations.AddField(
            model_name="watchterm",
            name="category",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.PROTECT, to="annotations.term"
            ),
        ),
        migrations.AddField(
            model_name="watchterm",
            name="user",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.PROTECT, to=settings.AUTH_USER_MODEL
            ),
        ),
        migrations.AddConstraint(
            model_name="key",
            constraint=models.CheckConstraint(
                condition=models.Q(
                    models.Q(("source__isnull", False), ("user", None)),
                    models.Q(("source", None), ("user__isnull", False)),
                    _connector="OR",
                ),
                name="key_has_one_owner",
            ),
        ),
        migrations.AddIndex(
            model_name="delivery",
            index=models.Index(fields=["endpoint", "state", "due_at", "id"], name="due_deliveries"),
        ),
        migrations.AddIndex(
            model_name="delivery",
            index=models.Index(fields=["endpoint", "-id"], name="latest_deliveries"),
        ),
        migrations.AddIndex(
            model_name="event",
            index=models.Index(fields=["kind", "-id"], name="by_kind"),
        ),
        migrations.AddConstraint(
            model_name="queue",
            constraint=models.UniqueConstraint(
                condition=models.Q(("is_default", True)),
                fields=("is_default",),
                name="one_default_queue",
            ),
        ),
        migrations.AddConstraint(
            model_name="report",
            constraint=models.UniqueConstraint(fields=("post", "reporter"), name="one_report"),
        ),
        migrations.AddIndex(
            model_name="audit",
            index=models.Index(fields=["outcome", "created_at"], name="by_outcome"),
        ),
        migrations.AddIndex(
            model_name="revision",
            index=models.Index(
                condition=models.Q(("state", "waiting")),
                fields=["is_imported", "id"],
                name="to_score",
            ),
        ),
        migrations.AddIndex(
            model_name="revision",
            index=models.Index(
                condition=models.Q(("state", "erased")), fields=["digest"], name="erased_texts"
            ),
        ),
        migrations.AddIndex(
            model_name="revision",
            index=models.Index(
                condition=models.Q(("parent_digest__isnull", False)),
                fields=["parent_digest"],
                name="replies",
            ),
        ),
        migrations.AddConstraint(
            model_name="prediction",
            constraint=models.UniqueConstraint(
                fields=("revision", "version"), name="one_prediction_a_version"
            ),
        ),
        migrations.AddIndex(
            model_name="post",
            index=models.Index(fields=["author", "-id"], name="by_author"),
        ),
        migrations.AddIndex(
            model_name="post",
            index=models.Index(fields=["thread_id", "-id"], name="by_thread"),
        ),
        migrations.AddIndex(
            model_name="post",
            index=models.Index(
                condition=models.Q(("blind", True)), fields=["id"], name="random_share"
            ),
        ),
        migrations.AddIndex(
            model_name="post",
            index=models.Index(
                condition=models.Q(("held", True)), fields=["id"], name="held_posts"
            ),
        ),
        migrations.AddIndex(
            model_name="post",
            index=models.Index(
                condition=models.Q(("erased_at", None)), fields=["id"], name="unerased_posts"
            ),
        ),
        migrations.AddConstraint(
            model_name="post",
            constraint=models.UniqueConstraint(fields=("external_id", "source"), name="post_id"),
        ),
        migrations.AddIndex(
            model_name="outbox",
            index=models.Index(
                condition=models.Q(("position", None)), fields=["source", "id"], name="unpublished"
            ),
        ),
        migrations.AddConstraint(
            model_name="outbox",
            constraint=models.UniqueConstraint(
                condition=models.Q(("position__isnull", False)),
                fields=("source", "position"),
                name="feed_position",
            ),
        ),
        migrations.AddConstraint(
            model_name="ruling",
            constraint=models.UniqueConstraint(
                condition=models.Q(("is_active", True)),
                fields=("kind", "language"),
                name="one_active_ruling",
            ),
        ),
        migrations.AddConstraint(
            model_name="run",
            constraint=models.UniqueConstraint(
                condition=models.Q(("is_active", True)),
                fields=("is_active",),
                name="one_run_at_a_time",
            ),
        ),
        migrations.AddIndex(
            model_name="decision",
            index=models.Index(fields=["user", "-id"], name="own_decisions"),
        ),
        migrations.AddIndex(
            model_name="decision",
            index=models.Index(
                condition=models.Q(("ruling__isnull", False)),
                fields=["ruling"],
                name="ruled_decisions",
            ),
        ),
        migrations.AddIndex(
            model_name="decision",
            index=models.Index(
                condition=models.Q(("lead__isnull", False)),
                fields=["lead"],
                name="copied_decisions",
            ),
        ),
        migrations.AddIndex(
            model_name="decision",
            index=models.Index(
                condition=models.Q(("training_label__isnull", False)),
                fields=["training_label"],
                name="labelled_decisions",
            ),
        ),
        migrations.AddConstraint(
            model_name="decision",
            constraint=models.UniqueConstraint(fields=("review", "role"), name="one_answer"),
        ),
        migrations.AddIndex(
            model_name="task",
            index=models.Index(
                condition=models.Q(("state", "waiting")),
                fields=["line", "-risk", "id", "queue", "language"],
                name="riskiest_first",
            ),
        ),
        migrations.AddIndex(
            model_name="task",
            index=models.Index(
                condition=models.Q(("state", "waiting")),
                fields=["line", "severe", "-risk", "id", "queue", "language"],
                name="by_severity",
            ),
        ),
        migrations.AddIndex(
            model_name="task",
            index=models.Index(
                condition=models.Q(("state", "unscored")), fields=["id"], name="unscored_tasks"
            ),
        ),
        migrations.AddIndex(
            model_name="task",
            index=models.Index(
                condition=models.Q(("subject__isnull", False)), fields=["subject"], name="checks"
            ),
        ),
        migrations.AddIndex(
            model_name="task",
            index=models.Index(
                condition=models.Q(("ruling__isnull", False)), fields=["ruling"], name="ruled_tasks"
            ),
        ),
        migrations.AddIndex(
            model_name="task",
            index=models.Index(
                condition=models.Q(("stale", True)), fields=["id"], name="stale_tasks"
            ),
        ),
        migrations.AddIndex(
            model_name="task",
            index=models.Index(
                condition=models.Q(("outdated", True)), fields=["-risk", "id"], name="to_rescore"
            ),
        ),
        migrations.AddIndex(
            model_name="task",
            index=models.Index(
                condition=models.Q(("state", "waiting")),
                fields=["copy_key", "kind", "queue", "queued_at"],
                name="waiting_copies",
            ),
        ),
        migrations.AddIndex(
            model_name="task",
            index=models.Index(
                condition=models.Q(("state", "waiting")),
                fields=["kind", "copy_key"],
                name="set_apart",
            ),
        ),
        migrations.AddIndex(
            model_name="review",
            index=models.Index(fields=["user", "state", "expires_at"], name="own_reviews"),
        ),
        migrations.AddIndex(
            model_name="review",
            index=models.Index(fields=["user", "created_at"], name="recent_reviews"),
        ),
        migrations.AddConstraint(
            model_name="review",
            constraint=models.UniqueConstraint(
                condition=models.Q(("state", "open")), fields=("task",), name="one_open_review"
            ),
        ),
    ]
