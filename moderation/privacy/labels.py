"""Take erased posts out of the training data."""

from collections.abc import Collection, Sequence

from django.db.models import Q

from annotations.digests import digest
from annotations.models import Example, StoredLabel
from moderation.models import Decision, Post, Revision
from moderation.review.labelling import make_labels
from moderation.review.outcomes import refresh_labels

KEPT = ("unanimous", "audited_at", "created_at")


def labels_of(posts: Sequence[Post], revisions: Sequence[Revision], *, nameless: bool) -> list[int]:
    """Those with a post's text and id, even if imported, and perhaps imported ones with no id."""
    by_id = {post.pk: post for post in posts}
    made_here, imported = set(), set()
    for revision in revisions:
        post, text = by_id[revision.post_id], digest(revision.text)
        made_here.add((text, post.external_id, post.source.name))
        imported |= {(text, post.external_id), *[(text, "")] * nameless}
    alike = StoredLabel.objects.filter(example__digest__in={text for text, _ in imported})
    rows = alike.values_list("id", "example__digest", "reference", "origin", "method")
    return [
        pk
        for pk, text, reference, origin, method in rows
        if (text, reference, origin) in made_here
        or (method == StoredLabel.Method.IMPORTED and (text, reference) in imported)
    ]


def erase_labels(ids: Collection[int], revisions: Sequence[Revision]) -> None:
    """The posts must already be marked as erased."""
    _hand_to_copies(ids)
    labels = StoredLabel.objects.filter(pk__in=ids)
    examples = list(labels.values_list("example", flat=True))
    labels.delete()
    # A synthetic post's text is stored before it has any label.
    is_own = Q(pk__in=examples) | Q(digest__in={digest(each.text) for each in revisions})
    Example.objects.filter(is_own, labels=None).delete()
    # An erased copy no longer holds up the label that it shared.
    shared = Decision.objects.filter(revision__in=revisions)
    refresh_labels(shared.values_list("training_label", flat=True))


def _hand_to_copies(ids: Collection[int]) -> None:
    """Other people's copies rest on these labels, and get one with their own words instead."""
    surviving = Decision.objects.filter(training_label__in=ids, revision__post__erased_at=None)
    for label in StoredLabel.objects.filter(pk__in=surviving.values("training_label")):
        heirs = surviving.filter(training_label=label)
        heir = heirs.filter(superseded_by=None).first() or heirs.earliest("id")
        make_labels([heir], **{name: getattr(label, name) for name in KEPT})
        if (new := heir.training_label) and new != label:
            heirs.update(training_label=new)
            refresh_labels([new.pk])
