from django.db import models
from django.db.models import Q
from django.utils.translation import gettext_lazy as _

from moderation.models.people import Source, User


class Action(models.TextChoices):
    ALLOW = "allow", _("Allow")
    HIDE = "hide", _("Hide")
    REMOVE = "remove", _("Remove")


def default_policy() -> dict[str, str]:
    return {"none": Action.ALLOW, "offensive": Action.HIDE, "hate": Action.REMOVE}


class Queue(models.Model):
    class Order(models.TextChoices):
        RISK = "risk", _("Riskiest first")
        UNCERTAINTY = "uncertainty", _("Least certain first")

    name = models.CharField(
        _("Name"),
        max_length=100,
        unique=True,
        error_messages={"unique": _("A queue already has this name.")},
    )
    is_default = models.BooleanField(default=False)
    policy = models.JSONField(default=default_policy)  # the action for each verdict
    members = models.ManyToManyField(User, blank=True, related_name="queues")  # none means all
    order = models.CharField(_("Order"), max_length=16, choices=Order, default=Order.RISK)
    target_minutes = models.PositiveIntegerField(default=24 * 60)
    # This share of its posts goes to several people.
    opinion_percent = models.PositiveSmallIntegerField(default=0)
    opinions = models.PositiveSmallIntegerField(default=2)
    # A collection's posts stay in its own queue, which people work only when they choose it.
    collection = models.OneToOneField(Source, models.PROTECT, null=True, related_name="queue")
    has_suggestions = models.BooleanField(default=False)  # its posts go to the language model
    retired = models.BooleanField(default=False)

    class Meta:
        ordering = ("is_default", "id")
        constraints = (
            models.UniqueConstraint(
                fields=("is_default",), condition=Q(is_default=True), name="one_default_queue"
            ),
        )

    def __str__(self) -> str:
        return self.name


class Route(models.Model):
    """A rule that sends posts to a queue. A post must meet every condition that is set."""

    queue = models.ForeignKey(Queue, models.PROTECT, related_name="routes")
    position = models.PositiveIntegerField()
    languages = models.JSONField(default=list, blank=True)
    sources = models.JSONField(default=list, blank=True)
    categories = models.JSONField(default=list, blank=True)
    subjects = models.JSONField(default=list, blank=True)  # such as "groups:kurds"
    least_percent = models.PositiveSmallIntegerField(null=True, blank=True)
    least_reports = models.PositiveIntegerField(null=True, blank=True)

    class Meta:
        ordering = ("position", "id")
