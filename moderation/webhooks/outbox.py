"""Write events, in the transaction of whatever they tell of. Only platforms get any."""

from collections.abc import Collection

from django.db.models import QuerySet

from annotations.database.prepared import prepared
from annotations.database.rows import insert, new
from moderation.models import Decision, Endpoint, Outbox, Post, Source

Type, Cause = Outbox.Type, Outbox.Cause


def announce(posts: QuerySet[Post], type: Outbox.Type, cause: Outbox.Cause) -> None:
    """Of the posts as they now are. They must be locked if their decisions have changed."""
    own = posts.filter(source__kind=Source.Kind.PLATFORM).order_by("id")
    rows = own.values_list("id", "source", "revision", "decision", "revision__prediction")
    insert(
        new(
            Outbox,
            type=type,
            cause=cause,
            post_id=post,
            source_id=source,
            revision_id=revision,
            decision_id=decision,
            prediction_id=prediction if type == Type.SCORED else None,
        )
        for post, source, revision, decision, prediction in rows
    )


def announce_scores(revisions: Collection[int]) -> None:
    """For wordings that have just got their first predictions, before they are triaged."""
    if sources := {source for source, types in _subscriptions() if Type.SCORED in types}:
        posts = Post.objects.filter(revision__in=revisions, source__in=sources, withdrawn_at=None)
        announce(posts, Type.SCORED, Cause.SCORED)


def announce_appeal(result: Decision, appealed: Decision) -> None:
    cause = Cause.UPHELD if result.action == appealed.action else Cause.OVERTURNED
    announce(Post.objects.filter(decision=result), Type.APPEAL_RESOLVED, cause)


@prepared
def _subscriptions() -> QuerySet[Endpoint, tuple[int, list[str]]]:
    return Endpoint.objects.values_list("source", "types")
