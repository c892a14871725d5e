"""Take erased posts out of the training data."""

from collections.abc import Sequence

from annotations.digests import digest
from annotations.models import Example, StoredLabel
from moderation.models import Decision, Post, Revision
from moderation.review.labelling import make_labels
from moderation.review.outcomes import refresh_labels, upheld

KEPT = ("unanimous", "audited_at", "created_at")


def erase_labels(posts: Sequence[Post], revisions: Sequence[Revision]) -> bool:
    """A label is a post's if it has its id and its text, so an imported copy of it goes too.

    The posts must already be marked as erased. Returns whether there were any labels.
    """
    by_id = {post.pk: post for post in posts}
    own = {(by_id[each.post_id].external_id, digest(each.text)) for each in revisions}
    origins = {(post.external_id, post.source.name) for post in posts}
    alike = StoredLabel.objects.filter(reference__in={reference for reference, _ in own})
    rows = alike.values_list("id", "example", "reference", "example__digest", "origin", "method")
    examples = {
        pk: example
        for pk, example, reference, text, origin, method in rows
        if (reference, text) in own
        and (method == StoredLabel.Method.IMPORTED or (reference, origin) in origins)
    }
    _hand_to_copies(list(examples))
    StoredLabel.objects.filter(pk__in=examples).delete()
    Example.objects.filter(pk__in=examples.values(), labels=None).delete()
    return bool(examples)


def _hand_to_copies(labels: Sequence[int]) -> None:
    """Other people's copies rest on these labels, and get one with their own words instead."""
    resting = upheld().filter(training_label__in=labels, superseded_by=None)
    surviving = resting.filter(revision__post__erased_at=None)
    for label in StoredLabel.objects.filter(pk__in=surviving.values("training_label")):
        heirs = surviving.filter(training_label=label)
        heir = heirs.earliest("id")
        make_labels([heir], **{name: getattr(label, name) for name in KEPT})
        if new := heir.training_label:
            Decision.objects.filter(pk__in=heirs).update(training_label=new)
            refresh_labels([new.pk])
