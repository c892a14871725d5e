"""Gold posts: settled ones that go round again unannounced, to score moderators."""

from django.db import transaction
from django.db.models import Exists, F, OuterRef, Q, QuerySet
from django.db.models.lookups import Exact
from django.utils.translation import gettext as _

from annotations.database.prepared import prepared
from moderation.models import Decision, Event, Gold, Post, Review, Task, User
from moderation.models.work import IS_PRESENT, verdict_in
from moderation.review.errors import ConflictError
from moderation.review.order import Desk, Remit
from moderation.review.outcomes import finish
from moderation.supervision.checks import is_drawn, open_check
from moderation.triage.controls import read_controls
from moderation.wellbeing.limits import bearable

# A filter on answers. If the gold post's decision is overturned, they are marked afresh.
IS_RIGHT = Q(Exact(verdict_in("value"), verdict_in("revision__post__decision__value")))


def gold_answers() -> QuerySet[Decision]:
    """Only to posts that are still gold, so that unmarking an unfair one clears its misses."""
    given = Decision.objects.filter(role=Decision.Role.GOLD, review__state=Review.State.DECIDED)
    is_gold = Exists(_with_answers().filter(revision=OuterRef("revision")))
    # Each by its key, and with `in`, or SQLite would read every decision.
    return given.alias(is_gold=is_gold).filter(is_gold__in=[True])


def can_be_gold(post: Post) -> bool:
    """Someone must have read it, and given a verdict."""
    return bool(post.decision and post.decision.training_label_id and not post.decision.ruling_id)


def usable_gold() -> QuerySet[Gold]:
    return _with_answers().filter(IS_PRESENT)


def listed_gold() -> QuerySet[Gold]:
    """The same, for reading them all: each is checked by its key."""
    is_usable = Exists(usable_gold().filter(pk=OuterRef("pk")))
    return Gold.objects.alias(is_usable=is_usable).filter(is_usable__in=[True])


def _with_answers() -> QuerySet[Gold]:
    """Gold rests while its post is edited, reopened or decided unread."""
    current = Gold.objects.filter(revision=F("revision__post__revision"))
    read = current.filter(revision__post__decision__ruling=None)
    return read.filter(revision__post__decision__method__gt="")


@transaction.atomic
def mark_gold(post: Post, *, by: User) -> None:
    if not can_be_gold(post):
        raise ConflictError(_("Only a post that a person has read and settled can be gold."))
    if Gold.objects.get_or_create(revision=post.revision, defaults={"user": by})[1]:
        Event.objects.create(kind=Event.Kind.GOLD_MARKED, user=by, post=post)


@transaction.atomic
def unmark_gold(post: Post, *, by: User) -> None:
    if Gold.objects.filter(revision__post=post).delete()[0]:
        Event.objects.create(kind=Event.Kind.GOLD_UNMARKED, user=by, post=post)


def slip_in_gold(desk: Desk) -> Task | None:
    """Now and then, a task on a gold post that is new to this person, and fits the filter."""
    if not is_drawn(read_controls().gold_percent):
        return None
    task = next(iter(_fresh_gold(desk.user, remit=desk.remit, bearables=bearable(desk.user))), None)
    key = task.revision.post.decision if task else None
    return open_check(key, Task.Kind.GOLD, risk=0) if key else None


@prepared
def _fresh_gold(user: User, *, remit: Remit, bearables: Q) -> QuerySet[Task]:
    """It starts from the few gold posts, and never from all posts or all of a person's work."""
    this = OuterRef("revision")
    # The desk hands back the post that it had loaded ahead, unseen.
    shown = Review.objects.exclude(state=Review.State.RELEASED).filter(task__revision=this)
    seen, decided = (
        Exists(rows.alias(by=F("user") + 0).filter(by=user.pk))
        for rows in (shown, Decision.objects.filter(revision=this))
    )
    usable = Exists(usable_gold().exclude(user=user).filter(revision=this))
    gold = Task.of_posts.filter(usable, revision__in=Gold.objects.values("revision"))
    fresh = gold.filter(remit.own(user), bearables, ~seen, ~decided)
    return fresh.select_related("revision__post__decision").order_by("?")[:1]


def answer_gold(task: Task, answer: Decision) -> None:
    answer.role = Decision.Role.GOLD
    answer.save()
    finish([task])
    Event.objects.create(
        kind=Event.Kind.GOLD_ANSWERED, user=answer.user, details={"decision": answer.pk}
    )
