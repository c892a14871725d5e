"""What helps to judge a post, besides its own words."""

from django.db.models import QuerySet

from moderation.models import Decision, Post, Review

MOST_EARLIER = 5


def earlier_decisions(post: Post) -> list[Decision]:
    """What people made of the author's other posts, the newest first."""
    if not post.author:
        return []
    decided = Post.objects.filter(
        source=post.source_id, author=post.author, decision__user__isnull=False
    )
    latest = decided.exclude(pk=post.pk).select_related("decision").order_by("-id")[:MOST_EARLIER]
    return [other.decision for other in latest if other.decision]


def escalations(post: Post) -> QuerySet[Review]:
    """Of every wording, so that an edit cannot shake off a moderator's concern."""
    reviews = Review.objects.filter(task__revision__post=post, state=Review.State.ESCALATED)
    return reviews.select_related("user").order_by("id")
