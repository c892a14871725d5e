from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from moderation.models.people import Source, User

UPLOADS = "imports"


class Import(models.Model):
    """One file on its way in. A command reads its own file, so it has no upload."""

    class Kind(models.TextChoices):
        POSTS = "posts", _("Posts")
        LABELS = "labels", _("Training labels")

    class State(models.TextChoices):
        DRAFT = "draft", _("Not started")
        RUNNING = "running", _("Importing")
        DONE = "done", _("Imported")
        FAILED = "failed", _("Failed")
        CANCELLED = "cancelled", _("Cancelled")

    kind = models.CharField(max_length=8, choices=Kind)
    state = models.CharField(max_length=16, choices=State, default=State.DRAFT, db_index=True)
    name = models.CharField(max_length=255)
    upload = models.FileField(upload_to=UPLOADS, blank=True)
    user = models.ForeignKey(User, models.PROTECT, null=True, related_name="+")
    language = models.CharField(max_length=8, default="en")  # that causes are written in
    options = models.JSONField(default=dict)  # for reading the file
    source = models.ForeignKey(Source, models.PROTECT, null=True, related_name="+")  # of posts
    # Of the labels whose rows do not say.
    origin = models.CharField(max_length=100, blank=True)
    by_model = models.BooleanField(default=False)

    rows_read = models.PositiveBigIntegerField(default=0)
    share_read = models.FloatField(default=0)
    attempts = models.PositiveSmallIntegerField(default=0)  # since rows were last stored
    created = models.PositiveBigIntegerField(default=0)
    edited = models.PositiveBigIntegerField(default=0)
    unchanged = models.PositiveBigIntegerField(default=0)
    skipped = models.PositiveBigIntegerField(default=0)
    bad = models.PositiveBigIntegerField(default=0)
    failure = models.TextField(blank=True)
    created_at = models.DateTimeField(default=timezone.now)
    updated_at = models.DateTimeField(default=timezone.now)

    COUNTS = ("created", "edited", "unchanged", "skipped", "bad")

    @property
    def counts(self) -> dict[str, int]:
        return {name: getattr(self, name) for name in self.COUNTS}


class BadRow(models.Model):
    """Never a post's text, so that erasure need not look here."""

    job = models.ForeignKey(Import, models.CASCADE, related_name="bad_rows")
    number = models.PositiveBigIntegerField()
    reference = models.CharField(max_length=200, blank=True)
    cause = models.TextField()
