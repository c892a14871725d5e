from django.db import models
from django.db.models import Q
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from annotations.models import Dataset, StoredLabel
from inference.models import Deployment, ModelVersion
from moderation.models.people import User


class Run(models.Model):
    """One training of a candidate, and its comparison with what is live."""

    class State(models.TextChoices):
        WAITING = "waiting", _("Waiting")
        PREPARING = "preparing", _("Preparing")
        TRAINING = "training", _("Training")
        COMPARING = "comparing", _("Comparing")
        FINISHED = "finished", _("Finished")
        FAILED = "failed", _("Failed")
        CANCELLED = "cancelled", _("Cancelled")
        DISCARDED = "discarded", _("Discarded")

    dataset = models.ForeignKey(Dataset, models.PROTECT, related_name="+")
    base = models.ForeignKey(ModelVersion, models.PROTECT, related_name="+")
    languages = models.JSONField()
    encoder = models.CharField(max_length=500, blank=True)
    effort = models.FloatField(default=1)
    user = models.ForeignKey(User, models.PROTECT, null=True)
    created_at = models.DateTimeField(default=timezone.now)

    state = models.CharField(max_length=16, choices=State, default=State.WAITING)
    is_active = models.BooleanField(default=True)
    token = models.UUIDField(null=True)
    leased_until = models.DateTimeField(default=timezone.now)
    attempts = models.PositiveSmallIntegerField(default=0)  # since it last saved its progress
    error = models.TextField(blank=True)

    step = models.PositiveIntegerField(default=0)
    steps = models.PositiveIntegerField(default=0)
    seconds_left = models.PositiveIntegerField(null=True)
    curve = models.JSONField(default=list)  # of a step, the loss, and perhaps the dev figure

    version = models.ForeignKey(ModelVersion, models.PROTECT, null=True, related_name="runs")
    rivals = models.JSONField(default=dict)  # the id of what it was compared with, by language
    comparison = models.JSONField(null=True)
    details = models.JSONField(default=dict)  # which labels were used, and what thresholds would do
    displaced = models.JSONField(default=list)  # the thresholds in force when it was promoted

    class Meta:
        constraints = (
            models.UniqueConstraint(
                fields=("is_active",), condition=Q(is_active=True), name="one_run_at_a_time"
            ),
        )


class Difference(models.Model):
    """A test post on which the live model and a candidate differ. It goes with its label."""

    class Kind(models.TextChoices):
        WORSE = "worse", _("The candidate is wrong")
        BETTER = "better", _("The candidate is right")
        OTHER = "other", _("Other differences")

    run = models.ForeignKey(Run, models.CASCADE, related_name="differences")
    label = models.ForeignKey(StoredLabel, models.CASCADE, null=True, related_name="+")
    bundled_id = models.CharField(max_length=100, blank=True)  # for a post of the bundled check
    kind = models.CharField(max_length=8, choices=Kind)
    live = models.JSONField()
    candidate = models.JSONField()


class Doubt(models.Model):
    """A stored label that a model confidently contradicts."""

    label = models.OneToOneField(StoredLabel, models.CASCADE, related_name="doubt")
    version = models.ForeignKey(ModelVersion, models.CASCADE, db_index=False, related_name="+")
    prediction = models.JSONField()
    confidence = models.FloatField(db_index=True)
    is_dismissed = models.BooleanField(default=False)


class LabelSweep(models.Model):
    """How far a deployment has read its language's labels for doubts."""

    deployment = models.OneToOneField(Deployment, models.CASCADE, related_name="+")
    last_label = models.BigIntegerField(default=0)
