from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from moderation.models.people import User
from moderation.models.posts import Revision
from moderation.models.work import Decision, Review, Task


class Audit(models.Model):
    class Outcome(models.TextChoices):
        UPHELD = "upheld", _("Upheld")
        OVERTURNED = "overturned", _("Overturned")

    decision = models.ForeignKey(Decision, models.PROTECT, related_name="audits")
    user = models.ForeignKey(User, models.PROTECT, related_name="+")
    review = models.OneToOneField(Review, models.PROTECT, null=True)  # if made at the desk
    outcome = models.CharField(max_length=16, choices=Outcome)
    reason = models.TextField(blank=True)
    result = models.OneToOneField(Decision, models.PROTECT, null=True, related_name="+")
    drawn = models.BooleanField()  # at random, and not picked by a supervisor
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        indexes = (models.Index(fields=("outcome", "created_at"), name="by_outcome"),)


class Appeal(models.Model):
    """A wording can be appealed once."""

    revision = models.OneToOneField(Revision, models.PROTECT)
    task = models.OneToOneField(Task, models.PROTECT)
    reason = models.TextField(blank=True)
    created_at = models.DateTimeField(default=timezone.now)

    @property
    def result(self) -> Decision | None:
        """Once its source may know of it."""
        made = Decision.objects.filter(review__task=self.task_id, announce_at__lte=timezone.now())
        return made.filter(review__state=Review.State.DECIDED).first()

    @property
    def state(self) -> str:
        if self.result:
            return "decided"
        return "lapsed" if self.task.state == Task.State.CANCELLED else "open"


class Gold(models.Model):
    """A wording that tests moderators. The right answer is whichever decision stands on it."""

    revision = models.OneToOneField(Revision, models.PROTECT)
    user = models.ForeignKey(User, models.PROTECT, related_name="+")
    created_at = models.DateTimeField(default=timezone.now)
