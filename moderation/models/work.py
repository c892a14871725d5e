from random import random

from django.db import models
from django.db.models import F, Q
from django.db.models.fields.json import KeyTextTransform
from django.db.models.functions import Cast
from django.utils import timezone

from annotations.label import Label
from annotations.models import StoredLabel
from moderation.models.automation import Ruling
from moderation.models.language_model import Suggestion
from moderation.models.people import User
from moderation.models.posts import Prediction, Revision
from moderation.models.queues import Action, Queue

# A filter for the tasks whose wording is still their post's.
IS_CURRENT = Q(revision=F("revision__post__revision"))


# A filter for the rows whose post is neither erased nor withdrawn.
IS_PRESENT = Q(revision__post__erased_at=None, revision__post__withdrawn_at=None)


# A filter for the tasks that are the team's real work, and not a researcher's.
IS_LIVE = Q(queue__collection=None)


# Only a query with this very filter can use its index, so the desk is never led to it.
# SQLite would not see that two lists of states are the same.
IS_IN_BACKLOG = (Q(state="unscored") | Q(state="waiting")) & ~Q(line="audit")


def verdict_in(field: str) -> Cast:
    """Of a label in a JSON field. Without the cast, SQLite would compare it as JSON."""
    return Cast(KeyTextTransform("verdict", field), models.TextField())


def where_set(field: str, name: str) -> models.Index:
    """SQLite would take a full index for a short cut to the nulls, which are most of the rows."""
    return models.Index(fields=(field,), condition=Q((f"{field}__isnull", False)), name=name)


def new_draw() -> float:
    return random()


class OwnTasks(models.Manager["Task"]):
    """One for each wording, without the checks on its decisions."""

    def get_queryset(self) -> models.QuerySet[Task]:
        return super().get_queryset().filter(subject=None)


class Task(models.Model):
    """The next opinion that is wanted on a revision.

    Each wording has one task of its own, whose kind moves on as votes come in.
    An audit, an appeal or a gold post is a further task, with a decision as its subject.
    """

    class Kind(models.TextChoices):
        REVIEW = "review"
        OPINION = "opinion"
        ADJUDICATION = "adjudication"
        AUDIT = "audit"
        APPEAL = "appeal"
        GOLD = "gold"

    class Line(models.TextChoices):
        """Who is offered it."""

        LIVE = "live"
        COLLECTION = "collection"
        ESCALATED = "escalated"
        AUDIT = "audit"

    class State(models.TextChoices):
        UNSCORED = "unscored"
        WAITING = "waiting"
        LEASED = "leased"
        DONE = "done"
        AUTOMATED = "automated"
        UNREVIEWED = "unreviewed"
        CANCELLED = "cancelled"

    class Reason(models.TextChoices):
        """Why it goes to a person, whatever its score."""

        DRAWN = "drawn"  # for a blind check, or for an audit
        SURVEY = "survey"
        WATCH_TERM = "watch_term"
        THREAD = "thread"
        REPORTED = "reported"
        SPOT_CHECK = "spot_check"

    OPEN = (State.UNSCORED, State.WAITING, State.LEASED)
    MEASURING = (Reason.DRAWN, Reason.SURVEY, Reason.SPOT_CHECK)  # they test the site's own model

    revision = models.ForeignKey(Revision, models.PROTECT, related_name="tasks")
    queue = models.ForeignKey(Queue, models.PROTECT, db_index=False)
    kind = models.CharField(max_length=16, choices=Kind, default=Kind.REVIEW)
    line = models.CharField(max_length=16, choices=Line, default=Line.LIVE)
    subject = models.ForeignKey(
        "Decision", models.PROTECT, null=True, db_index=False, related_name="checks"
    )
    state = models.CharField(max_length=16, choices=State, default=State.UNSCORED)
    language = models.CharField(max_length=8)
    copy_key = models.CharField(max_length=64)
    risk = models.FloatField()
    score = models.FloatField(null=True)  # the chance that it is abusive
    severe = models.BooleanField(null=True)  # null if the model could not read the post
    subjects = models.TextField(default="")  # whom it is about, as " groups:kurds targets:gender "
    reason = models.CharField(max_length=16, choices=Reason, blank=True)
    needs_person = models.BooleanField(default=False)  # for good, unlike a reason
    draw = models.FloatField(default=new_draw)  # fixed, so that each triage picks the same checks
    # What automated or closed it, or would have but for the spot check.
    ruling = models.ForeignKey(
        Ruling, models.PROTECT, null=True, db_index=False, related_name="tasks"
    )
    stale = models.BooleanField(default=False)  # something changed, so it is to be triaged again
    outdated = models.BooleanField(default=False)  # another model is live, and is to score it
    created_at = models.DateTimeField(default=timezone.now, db_index=True)
    queued_at = models.DateTimeField(default=timezone.now)
    closed_at = models.DateTimeField(null=True)  # when it last left the queue

    objects = models.Manager()
    of_posts = OwnTasks()

    class Meta:
        # Partial, since a plain index on the state misleads SQLite's planner.
        indexes = (
            models.Index(
                fields=("line", "-risk", "id", "queue", "language"),
                condition=Q(state="waiting"),
                name="riskiest_first",
            ),
            # Someone at their cap would otherwise walk past every severe post of a pile-on.
            models.Index(
                fields=("line", "severe", "-risk", "id", "queue", "language"),
                condition=Q(state="waiting"),
                name="by_severity",
            ),
            models.Index(fields=("id",), condition=Q(state="unscored"), name="unscored_tasks"),
            where_set("subject", "checks"),
            models.Index(
                fields=("ruling", "state", "reason"),
                condition=Q(ruling__isnull=False),
                name="ruled_tasks",
            ),
            where_set("closed_at", "closed_tasks"),
            models.Index(
                fields=("queue", "line", "language", "queued_at", "state"),
                condition=IS_IN_BACKLOG,
                name="backlog",
            ),
            models.Index(fields=("id",), condition=Q(stale=True), name="stale_tasks"),
            models.Index(fields=("-risk", "id"), condition=Q(outdated=True), name="to_rescore"),
            models.Index(
                fields=("copy_key", "kind", "queue", "queued_at"),
                condition=Q(state="waiting"),
                name="waiting_copies",
            ),
            models.Index(
                fields=("kind", "copy_key"), condition=Q(state="waiting"), name="set_apart"
            ),
        )

    @property
    def usual_line(self) -> Task.Line:
        return Task.Line.COLLECTION if self.queue.collection_id else Task.Line.LIVE


class Review(models.Model):
    """One person's lease on a task. It pins the prediction that they were shown."""

    class State(models.TextChoices):
        OPEN = "open"
        DECIDED = "decided"
        SKIPPED = "skipped"
        ESCALATED = "escalated"
        UNDONE = "undone"
        EXPIRED = "expired"
        RELEASED = "released"

    task = models.ForeignKey(Task, models.PROTECT, related_name="reviews")
    user = models.ForeignKey(User, models.PROTECT, related_name="reviews", db_index=False)
    prediction = models.ForeignKey(Prediction, models.PROTECT, null=True, db_index=False)
    # If there is one, the form began with it, and only the prediction's scores were shown.
    suggestion = models.ForeignKey(Suggestion, models.PROTECT, null=True, db_index=False)
    state = models.CharField(max_length=16, choices=State, default=State.OPEN)
    with_copies = models.BooleanField(default=False)  # it holds the post's waiting copies too
    note = models.TextField(blank=True)  # why it was escalated
    created_at = models.DateTimeField(default=timezone.now)
    # Once skipped or escalated: until when the post stays away from this person.
    expires_at = models.DateTimeField()

    class Meta:
        indexes = (
            models.Index(fields=("user", "state", "expires_at"), name="own_reviews"),
            models.Index(fields=("user", "created_at"), name="recent_reviews"),
        )
        constraints = (
            models.UniqueConstraint(
                fields=("task",), condition=Q(state="open"), name="one_open_review"
            ),
        )

    @property
    def draft(self) -> Suggestion | Prediction | None:
        """What the person was given to accept or correct."""
        return self.suggestion or self.prediction


class Decision(models.Model):
    """Never edited: a later decision supersedes it."""

    class Role(models.TextChoices):
        OUTCOME = "outcome"
        VOTE = "vote"  # one of several opinions, which settles nothing by itself
        GOLD = "gold"  # an answer to a gold post, which only scores the person

    revision = models.ForeignKey(Revision, models.PROTECT, related_name="decisions")
    role = models.CharField(max_length=8, choices=Role, default=Role.OUTCOME)
    queue = models.ForeignKey(Queue, models.PROTECT, db_index=False, related_name="+")
    # The review that casts the last vote also makes the outcome.
    review = models.ForeignKey(
        Review, models.PROTECT, null=True, related_name="decisions", db_index=False
    )
    user = models.ForeignKey(User, models.PROTECT, null=True, db_index=False)  # null for a rule
    prediction = models.ForeignKey(Prediction, models.PROTECT, null=True, db_index=False)
    suggestion = models.ForeignKey(Suggestion, models.PROTECT, null=True, db_index=False)
    value = models.JSONField()
    action = models.CharField(max_length=8, choices=Action)
    other_reason = models.BooleanField(default=False)  # such as spam: the label is not the cause
    method = models.CharField(max_length=16, choices=StoredLabel.Method, blank=True)
    training_label = models.ForeignKey(StoredLabel, models.SET_NULL, null=True, db_index=False)
    supersedes = models.OneToOneField(
        "self", models.PROTECT, null=True, related_name="superseded_by"
    )
    overrode = models.BooleanField(default=False)  # the superseded one still stood
    ruling = models.ForeignKey(
        Ruling, models.PROTECT, null=True, db_index=False, related_name="decisions"
    )
    lead = models.ForeignKey(
        "self", models.PROTECT, null=True, db_index=False, related_name="copies"
    )
    seconds = models.FloatField(null=True)  # that the person spent on it
    created_at = models.DateTimeField(default=timezone.now, db_index=True)
    announce_at = models.DateTimeField(default=timezone.now)

    class Meta:
        indexes = (
            models.Index(fields=("user", "-id"), name="own_decisions"),
            where_set("ruling", "ruled_decisions"),
            where_set("lead", "copied_decisions"),
            where_set("training_label", "labelled_decisions"),
        )
        constraints = (models.UniqueConstraint(fields=("review", "role"), name="one_answer"),)

    @property
    def label(self) -> Label:
        return Label.from_json(self.value)

    @property
    def is_by_majority(self) -> bool:
        """Then its user is only whoever voted last."""
        return self.method == StoredLabel.Method.MAJORITY
