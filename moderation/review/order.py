"""Which task a person gets next, and why there may be none."""

from dataclasses import dataclass
from datetime import datetime, timedelta

from django.db.models import Q, QuerySet
from django.db.models.functions import Lower
from django.utils import timezone

from annotations.database.postgresql import in_index_order
from annotations.database.prepared import prepared
from moderation.models import Queue, Review, Task, User
from moderation.supervision.judges import took_part
from moderation.triage.routing import queues_of
from moderation.wellbeing.limits import bearable, is_at_cap

Line = Task.Line

# Past this, review goes on without the model.
SCORING_PATIENCE = timedelta(minutes=1)
SUPERVISORS_LINES = (Line.ESCALATED, Line.AUDIT)
DISPUTES = (Task.Kind.ADJUDICATION, Task.Kind.APPEAL)


@dataclass(frozen=True)
class Desk:
    """What a person has sat down to work on."""

    user: User
    queue: Queue | None = None
    audits: bool = False
    with_copies: bool = False
    with_suggestions: bool = False

    @property
    def lines(self) -> list[Line]:
        """The most pressing first."""
        if self.audits:
            return list(SUPERVISORS_LINES)
        own = Line.COLLECTION if self.queue and self.queue.collection_id else Line.LIVE
        return [Line.ESCALATED] * self.user.is_supervisor + [own]

    @property
    def remit(self) -> Remit:
        return Remit(
            self.user.is_supervisor,
            tuple(self.user.reads),
            self.queue.pk if self.queue else None,
            self.with_copies,
        )

    @property
    def own(self) -> Q:
        return self.remit.own(self.user)


@dataclass(frozen=True)
class Remit:
    """What shapes a desk's queries. Desks with the same remit share the compiled ones."""

    is_supervisor: bool
    reads: tuple[str, ...]
    queue: int | None
    with_copies: bool

    def own(self, user: User) -> Q:
        """Supervisors also get, from every queue, what may need more people than it has."""
        queues = queues_of(user)
        queues = queues.filter(pk=self.queue) if self.queue else queues.filter(collection=None)
        mine = Q(queue__in=queues)
        if self.is_supervisor:
            wide = Q(line__in=SUPERVISORS_LINES) | (Q() if self.queue else Q(kind__in=DISPUTES))
            mine |= Q(line=Line.AUDIT) | (wide & Q(queue__in=Queue.objects.filter(collection=None)))
        return Q(language__in=self.reads) & mine


@dataclass(frozen=True)
class Lull:
    being_scored: bool
    held_by_others: int
    passed_on: int
    shielded: bool
    elsewhere: bool  # in other queues or languages
    for_others: bool  # since this person has had their say
    at_cap: bool


def riskiest_first(line: Line = Line.LIVE) -> QuerySet[Task]:
    return Task.objects.filter(state=Task.State.WAITING, line=line).order_by("-risk", "id")


def unscored_since(time: datetime) -> QuerySet[Task]:
    return Task.objects.filter(state=Task.State.UNSCORED, created_at__lte=time).order_by("id")


@in_index_order()
def lock_next(desk: Desk) -> Task | None:
    """A person's next task is the first of the first line that has one."""
    now, remit, bearables = timezone.now(), desk.remit, bearable(desk.user)
    for line in desk.lines if desk.audits else [*desk.lines, None]:
        times = now, now - SCORING_PATIENCE
        if tasks := _first(desk.user, *times, line=line, remit=remit, bearables=bearables):
            return tasks[0]
    return None


@prepared
def _first(
    user: User, now: datetime, overdue: datetime, *, line: Line | None, remit: Remit, bearables: Q
) -> QuerySet[Task]:
    """Of a line, or else of the posts that are overdue for a score."""
    passed = passed_on_by(user, now)
    wanted = remit.own(user) & bearables & ~Q(pk__in=passed.values("task"))
    wanted &= ~has_had_say(user) & (Q(kind=Task.Kind.REVIEW) | Q(queued_at__lte=now))
    if remit.with_copies:
        wanted &= _leads_its_copies(passed)
    tasks = riskiest_first(line) if line else unscored_since(overdue)
    locked = tasks.filter(wanted).select_for_update(skip_locked=True, of=["self"])
    related = ("queue", "revision__prediction", "revision__suggestion", "revision__post")
    return locked.select_related(*related)[:1]


def has_had_say(user: User) -> Q:
    """A filter for the tasks that need someone who has not yet decided or voted on the post."""
    # An escalated vote may have no other supervisor to go to.
    is_open_to_all = Q(kind=Task.Kind.REVIEW) | Q(line=Line.ESCALATED, subject=None)
    return ~is_open_to_all & took_part(user, "subject__lead")


def passed_on_by(user: User, now: datetime) -> QuerySet[Review]:
    states = (Review.State.SKIPPED, Review.State.ESCALATED)
    return Review.objects.filter(user=user, state__in=states, expires_at__gt=now)


def describe_lull(desk: Desk) -> Lull:
    user, lines = desk.user, desk.lines
    passed = passed_on_by(user, timezone.now())
    passed = passed.filter(task__state=Task.State.WAITING, task__line__in=lines)
    held = Review.objects.filter(state=Review.State.OPEN, task__line__in=lines)
    waiting = [riskiest_first(line) for line in lines]
    own, bearables = desk.own, bearable(user)
    return Lull(
        being_scored=not desk.audits
        and Task.objects.filter(state=Task.State.UNSCORED, line__in=lines).exists(),
        held_by_others=held.exclude(user=user).count(),
        passed_on=passed.count(),
        shielded=bool(bearables)
        and any(line.filter(own).exclude(bearables).exists() for line in waiting),
        elsewhere=any(line.exclude(own).exists() for line in waiting),
        for_others=any(line.filter(has_had_say(user)).exists() for line in waiting),
        at_cap=is_at_cap(user),
    )


def _leads_its_copies(passed: QuerySet[Review]) -> Q:
    """Copies wait while one of them is held, passed on or being voted on."""
    held = Review.objects.filter(state=Review.State.OPEN, with_copies=True)
    waiting = Task.objects.filter(state=Task.State.WAITING)
    # Lower() keeps the planner from starting at the waiting tasks, which it may think are few.
    passed = passed.alias(task_state=Lower("task__state")).filter(task_state=Task.State.WAITING)
    taken = (
        held.values("task__copy_key"),
        passed.values("task__copy_key"),
        riskiest_first(Line.ESCALATED).values("copy_key"),
        waiting.filter(kind__in=(Task.Kind.OPINION, Task.Kind.ADJUDICATION)).values("copy_key"),
    )
    alone = Q(*(~Q(copy_key__in=keys) for keys in taken))
    return alone | Q(line=Line.ESCALATED) | ~Q(kind=Task.Kind.REVIEW)
