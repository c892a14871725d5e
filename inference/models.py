from django.db import models
from django.utils import timezone

from annotations.language import LANGUAGES


class ModelVersion(models.Model):
    name = models.CharField(max_length=100, unique=True)
    checksum = models.CharField(max_length=64, unique=True)
    is_starter = models.BooleanField(default=False)
    taxonomy = models.JSONField()
    created_at = models.DateTimeField(default=timezone.now)

    def __str__(self) -> str:
        return self.name


class Deployment(models.Model):
    """Append-only: the newest row for a language is in force."""

    version = models.ForeignKey(ModelVersion, models.PROTECT)
    language = models.CharField(max_length=8, choices=LANGUAGES)
    # What a rollback brings back.
    fallback = models.ForeignKey("self", models.PROTECT, null=True, related_name="+")
    created_at = models.DateTimeField(default=timezone.now)
