"""A legal hold keeps a post from erasure and from retention."""

from django.db import transaction

from moderation.models import Event, Post, User
from moderation.privacy.erasure import erase
from moderation.review.decisions import lock_post


@transaction.atomic
def hold(post: Post, *, by: User) -> None:
    """Raises ConflictError if it is already erased."""
    if not lock_post(post.pk).held:
        Post.objects.filter(pk=post.pk).update(held=True)
        Event.objects.create(kind=Event.Kind.HELD, user=by, post=post)


def lift_hold(post: Post, *, by: User) -> None:
    """An erasure that was put off happens now."""
    with transaction.atomic():
        if Post.objects.filter(pk=post.pk, held=True).update(held=False):
            Event.objects.create(kind=Event.Kind.HOLD_LIFTED, user=by, post=post)
    erase(Post.objects.filter(pk=post.pk, erasure_due=True), cause="admin", by=by)
