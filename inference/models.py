from pathlib import Path

from django.conf import settings
from django.db import models
from django.utils import timezone

from inference.spec import STARTER


class ModelVersion(models.Model):
    name = models.CharField(max_length=100, unique=True)
    checksum = models.CharField(max_length=64, unique=True)
    is_starter = models.BooleanField(default=False)
    taxonomy = models.JSONField()
    figures = models.JSONField(default=dict)
    created_at = models.DateTimeField(default=timezone.now)

    @property
    def folder(self) -> Path:
        return STARTER if self.is_starter else settings.DATA_DIR / "models" / self.checksum


class Deployment(models.Model):
    """Append-only: the newest row for a language is in force, and a blank language means all."""

    version = models.ForeignKey(ModelVersion, models.PROTECT)
    language = models.CharField(max_length=8, blank=True)
    created_at = models.DateTimeField(default=timezone.now)
