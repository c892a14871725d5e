"""An outside language model, and what it was asked for. These hold no post's text."""

from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from annotations.models import Term
from inference.language_model.client import DEADLINE_SECONDS, Endpoint
from moderation.language_model.sealing import unseal
from moderation.models.people import User
from moderation.models.posts import Revision


class LanguageModel(models.Model):
    """There is no row until an admin sets one, and never more than one."""

    url = models.CharField(max_length=2000)
    name = models.CharField(max_length=80)
    key = models.TextField(blank=True)  # sealed
    seconds = models.PositiveSmallIntegerField(default=DEADLINE_SECONDS)
    shots = models.PositiveSmallIntegerField(default=0)

    lease_token = models.UUIDField(null=True)
    leased_until = models.DateTimeField(default=timezone.now)  # or resting, after a failure
    answered_at = models.DateTimeField(null=True)
    failures = models.PositiveIntegerField(default=0)  # in a row
    fault = models.CharField(max_length=16, blank=True)
    status = models.PositiveSmallIntegerField(null=True)

    @property
    def endpoint(self) -> Endpoint:
        return Endpoint(self.url, self.name, unseal(self.key), self.seconds)


class Suggestion(models.Model):
    """A draft for the desk. It is no Prediction, so no rule, figure or source can come by it."""

    revision = models.OneToOneField(Revision, models.PROTECT, related_name="suggestion")
    model = models.CharField(max_length=80)
    value = models.JSONField(null=True)  # a label, never edited once it is there
    failures = models.PositiveSmallIntegerField(default=0)
    retry_at = models.DateTimeField(null=True)  # for as long as it has no value


class Commission(models.Model):
    """An admin's request for synthetic posts of one class."""

    class State(models.TextChoices):
        OPEN = "open", _("Being written")
        DONE = "done", _("Finished")
        FAILED = "failed", _("Failed")
        CANCELLED = "cancelled", _("Cancelled")

    term = models.ForeignKey(Term, models.PROTECT, db_index=False, related_name="+")
    language = models.CharField(max_length=8)
    wanted = models.PositiveSmallIntegerField()
    written = models.PositiveSmallIntegerField(default=0)
    state = models.CharField(max_length=16, choices=State, default=State.OPEN)
    failures = models.PositiveSmallIntegerField(default=0)  # in a row
    fault = models.CharField(max_length=16, blank=True)
    user = models.ForeignKey(User, models.PROTECT, null=True, db_index=False, related_name="+")
    created_at = models.DateTimeField(default=timezone.now)
