"""A legal hold keeps a post from erasure and from retention."""

from django.db import transaction

from moderation.models import Controls, Event, Post, Revision, User
from moderation.privacy.erasure import erase
from moderation.privacy.marks import forget_erased_parents
from moderation.privacy.scrubbing import scrub
from moderation.review.decisions import lock_post
from moderation.triage.controls import hold_controls


@transaction.atomic
def hold(post: Post, *, by: User) -> None:
    """Raises ConflictError if it is already erased."""
    if not lock_post(post.pk, even_withdrawn=True).held:
        Post.objects.filter(pk=post.pk).update(held=True)
        Event.objects.create(kind=Event.Kind.HELD, user=by, post=post)


def lift_hold(post: Post, *, by: User) -> None:
    """An erasure that was put off happens now."""
    with transaction.atomic():
        hold_controls()
        if Post.objects.filter(pk=post.pk, held=True).update(held=False):
            Event.objects.create(kind=Event.Kind.HOLD_LIFTED, user=by, post=post)
            replies = list(post.revisions.exclude(parent_text=""))
            forget_erased_parents(post.source_id, replies)
            if Revision.objects.bulk_update(replies, ["parent_text", "parent_digest"]):
                Controls.objects.update(unscrubbed=True)
        # In the same transaction, since nothing would come back to it once the hold is gone.
        erase(Post.objects.filter(pk=post.pk, erasure_due=True), cause="admin", by=by)
    scrub()
