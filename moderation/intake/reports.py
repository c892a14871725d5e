"""Users' reports of a post."""

from django.db import transaction
from django.utils.crypto import salted_hmac

from moderation.models import Post, Report, Task
from moderation.review.decisions import lock_post

MAX_REASON = 1000
MAX_REPORTS = 2**31 - 1


@transaction.atomic
def report(post: Post, *, reporter: str, reason: str) -> bool:
    """False if this reporter has reported it before. Raises ConflictError."""
    post = lock_post(post.pk)
    # Different for each post, so that nobody can list what one person has reported.
    mark = salted_hmac(f"reporter of {post.pk}", reporter, algorithm="sha256").hexdigest()
    if not Report.objects.get_or_create(post=post, reporter=mark, defaults={"reason": reason})[1]:
        return False
    Post.objects.filter(pk=post.pk).update(reports=min(post.reports + 1, MAX_REPORTS))
    # That raises the post, and brings it back from automation.
    Task.of_posts.filter(revision=post.revision_id).update(stale=True)
    return True
