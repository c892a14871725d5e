"""What helps to judge a post, besides its own words."""

from django.db.models import Count, Max, QuerySet

from moderation.models import Decision, Post, Review, Task
from moderation.supervision.votes import votes_on

MOST_EARLIER = MOST_REASONS = 5


def earlier_decisions(post: Post) -> list[Decision]:
    """What people made of the author's other posts, the newest first."""
    if not post.author:
        return []
    decided = Post.objects.filter(
        source=post.source_id, author=post.author, decision__user__isnull=False
    )
    latest = decided.exclude(pk=post.pk).select_related("decision").order_by("-id")[:MOST_EARLIER]
    return [other.decision for other in latest if other.decision]


def report_reasons(post: Post) -> list[tuple[str, int]]:
    """What reporters said, and how many said it: the commonest, then the latest."""
    if not post.reports:
        return []
    said = post.user_reports.exclude(reason="").values("reason")
    counted = said.annotate(count=Count("id"), latest=Max("id")).order_by("-count", "-latest")
    return list(counted.values_list("reason", "count")[:MOST_REASONS])


def shown_kind(task: Task) -> str:
    """A second opinion and a gold post look like any other review."""
    return Task.Kind.REVIEW if task.kind in (Task.Kind.OPINION, Task.Kind.GOLD) else task.kind


def opinions_on_show(task: Task) -> list[Decision]:
    if task.kind == Task.Kind.ADJUDICATION:
        return list(votes_on(task.revision_id))
    if task.kind == Task.Kind.APPEAL:
        return list(filter(None, [task.revision.post.decision or task.subject]))
    return [task.subject] if task.kind == Task.Kind.AUDIT and task.subject else []


def escalations(post: Post) -> QuerySet[Review]:
    """Of every wording, so that an edit cannot shake off a moderator's concern."""
    reviews = Review.objects.filter(task__revision__post=post, state=Review.State.ESCALATED)
    return reviews.exclude(task__kind=Task.Kind.GOLD).select_related("user").order_by("id")
