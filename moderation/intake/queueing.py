"""Make new wordings their posts' current ones, and open a task for each."""

from collections.abc import Collection, Sequence

from django.db import transaction
from django.db.models import OuterRef, Q, Subquery
from django.utils import timezone

from annotations.database.prepared import Update, prepared_update
from annotations.database.rows import insert, new
from annotations.label import Label
from moderation.intake.folding import copy_key
from moderation.models import Action, Event, Outbox, Post, Revision, Task
from moderation.scoring.leases import is_any_unleased
from moderation.triage.risk import UNKNOWN_RISK
from moderation.triage.routing import Router
from moderation.waking import wake_scorer
from moderation.webhooks.outbox import announce

UNDECIDED = (Task.State.UNSCORED, Task.State.WAITING, Task.State.UNREVIEWED)


def queue_wordings(fresh: Sequence[Revision], edits: Sequence[Revision]) -> None:
    # If posts are already waiting, the worker has been woken and will find these too.
    if not is_any_unleased():
        transaction.on_commit(wake_scorer)
    insert(fresh)
    need_people = _cancel_earlier(edits) if edits else set()
    current = {revision.post_id: revision for revision in fresh}
    _make_newest_current(current)
    if edits:
        _tell_of(edits)
    router, now, unknown = Router(), timezone.now(), Label()
    tasks = [
        new(
            Task,
            revision=each,
            queue=router.queue_for(each, unknown, None),
            language=each.language,
            copy_key=copy_key(each.post.source_id, each.text, each.language),
            risk=UNKNOWN_RISK,
            needs_person=post in need_people,
            created_at=now,
            queued_at=now,
        )
        for post, each in current.items()
    ]
    for task in tasks:
        task.line = task.usual_line
    insert(tasks)


def _cancel_earlier(edits: Sequence[Revision]) -> set[int]:
    """Returns the posts that were stopped or doubted. No edit may carry those past a threshold."""
    earlier = Task.objects.filter(revision__post__in={revision.post_id for revision in edits})
    stopped = Q(revision__decisions__action__in=(Action.HIDE, Action.REMOVE))
    flagged = Q(score__gte=0.5) | Q(severe=True) | Q(reason=Task.Reason.WATCH_TERM)
    doubted = earlier.filter(stopped | Q(needs_person=True) | flagged)
    need_people = set(doubted.values_list("revision__post", flat=True))
    earlier.filter(state__in=UNDECIDED).update(state=Task.State.CANCELLED)
    return need_people


@prepared_update
def _make_newest_current(posts: Collection[int]) -> Update:
    newest = Revision.objects.filter(post=OuterRef("pk")).order_by("-id").values("id")[:1]
    values = {"revision": Subquery(newest), "decision": None, "withdrawn_at": None}
    return Post.objects.filter(pk__in=posts), values


def _tell_of(edits: Sequence[Revision]) -> None:
    decided = [each.post_id for each in edits if each.post.decision_id]
    announce(Post.objects.filter(pk__in=decided), Outbox.Type.SUPERSEDED, Outbox.Cause.EDITED)
    insert(
        Event(kind=Event.Kind.POST_EDITED, post=each.post, details={"revision": each.pk})
        for each in edits
    )
