"""Make new wordings their posts' current ones, and open a task for each."""

from collections.abc import Sequence

from django.db import transaction
from django.db.models import OuterRef, Q, Subquery

from annotations.label import Label
from moderation.intake.folding import copy_key
from moderation.models import Action, Event, Outbox, Post, Revision, Task
from moderation.scoring.leases import unleased
from moderation.tasks import wake_scorer
from moderation.triage.risk import UNKNOWN_RISK
from moderation.triage.routing import Router
from moderation.webhooks.outbox import announce

UNDECIDED = (Task.State.UNSCORED, Task.State.WAITING, Task.State.UNREVIEWED)


def queue_wordings(fresh: Sequence[Revision], edits: Sequence[Revision]) -> None:
    # If posts are already waiting, the worker has been woken and will find these too.
    if not unleased().exists():
        transaction.on_commit(wake_scorer)
    Revision.objects.bulk_create(fresh)
    earlier = Task.objects.filter(revision__post__in={revision.post_id for revision in edits})
    # An edit must not carry a post that was stopped or doubted past a threshold.
    stopped = Q(revision__decisions__action__in=(Action.HIDE, Action.REMOVE))
    flagged = Q(score__gte=0.5) | Q(severe=True) | Q(reason=Task.Reason.WATCH_TERM)
    doubted = earlier.filter(stopped | Q(needs_person=True) | flagged)
    need_people = set(doubted.values_list("revision__post", flat=True))
    earlier.filter(state__in=UNDECIDED).update(state=Task.State.CANCELLED)

    current = {revision.post_id: revision for revision in fresh}
    newest = Revision.objects.filter(post=OuterRef("pk")).order_by("-id").values("id")[:1]
    decided = [each.post_id for each in edits if each.post.decision_id]
    posts = Post.objects.filter(pk__in=current)
    posts.update(revision=Subquery(newest), decision=None, withdrawn_at=None)
    announce(Post.objects.filter(pk__in=decided), Outbox.Type.SUPERSEDED, Outbox.Cause.EDITED)
    router = Router()
    tasks = [
        Task(
            revision=each,
            queue=router.queue_for(each, Label(), None),
            language=each.language,
            copy_key=copy_key(each.post.source_id, each.text, each.language),
            risk=UNKNOWN_RISK,
            needs_person=post in need_people,
        )
        for post, each in current.items()
    ]
    for task in tasks:
        task.line = task.usual_line
    Task.objects.bulk_create(tasks)
    Event.objects.bulk_create(
        Event(kind=Event.Kind.POST_EDITED, post=each.post, details={"revision": each.pk})
        for each in edits
    )
