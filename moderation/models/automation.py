from django.db import models
from django.db.models import Q
from django.utils import timezone

from inference.models import ModelVersion
from moderation.models.people import User
from moderation.models.posts import Revision
from moderation.models.queues import Action


class Controls(models.Model):
    """The site's one row of switches."""

    paused = models.BooleanField(default=False)
    spot_percent = models.PositiveSmallIntegerField(default=2)
    blind_percent = models.PositiveSmallIntegerField(default=2)
    audit_percent = models.PositiveSmallIntegerField(default=5)
    gold_percent = models.PositiveSmallIntegerField(default=2)
    retention_days = models.PositiveIntegerField(null=True)
    unscrubbed = models.BooleanField(default=False)  # erased text may linger in SQLite's files
    scrubbed_at = models.DateTimeField(default=timezone.now)


class Ruling(models.Model):
    """One choice that acts on many posts, and can be reversed as one."""

    class Kind(models.TextChoices):
        ALLOW = "allow"  # what scores below
        HIDE = "hide"  # what scores as much or more
        CLOSE = "close"  # what scores below, once it has waited
        BULK = "bulk"

    kind = models.CharField(max_length=8, choices=Kind)
    user = models.ForeignKey(User, models.PROTECT)
    language = models.CharField(max_length=8, blank=True)
    score = models.FloatField(null=True)
    version = models.ForeignKey(ModelVersion, models.PROTECT, null=True)  # whose scores those are
    hours = models.PositiveIntegerField(null=True)
    action = models.CharField(max_length=8, choices=Action, blank=True)
    token = models.UUIDField(null=True, unique=True)  # so that a form sent twice acts once
    is_active = models.BooleanField(default=False)
    created_at = models.DateTimeField(default=timezone.now)
    reversed_at = models.DateTimeField(null=True)
    is_reversing = models.BooleanField(default=False)

    class Meta:
        constraints = (
            models.UniqueConstraint(
                fields=("kind", "language"), condition=Q(is_active=True), name="one_active_ruling"
            ),
        )


class Survey(models.Model):
    """Posts drawn across the score range for people to label, to choose thresholds by."""

    versions = models.JSONField()  # for each language, the id of the model that scored it
    populations = models.JSONField()  # for each language, how many posts each band of scores had
    posts_a_day = models.PositiveIntegerField()
    created_at = models.DateTimeField(default=timezone.now)


class SurveyPost(models.Model):
    survey = models.ForeignKey(Survey, models.CASCADE, related_name="posts")
    revision = models.ForeignKey(Revision, models.PROTECT, related_name="+")
    band = models.PositiveSmallIntegerField()
