"""Turn a review into a decision and a training label."""

from dataclasses import fields
from datetime import timedelta

from django.conf import settings
from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext as _

from annotations.checks import check_label
from annotations.label import TERM_FIELDS, Label, LabelError
from annotations.models import StoredLabel, Term
from annotations.store import store_label
from moderation.models import Action, Decision, Event, Outbox, Post, Review, Source, Task
from moderation.review.errors import ConflictError
from moderation.review.leases import claim, lock, set_state


def decide(
    review: Review,
    label: Label,
    *,
    action: str | None = None,
    other_reason: bool = False,
    grace: bool = False,
) -> tuple[Decision, bool]:
    """Returns the decision and whether it is new. Raises LabelError or ConflictError."""
    shown = Label.from_json(review.prediction.value) if review.prediction else None
    revision = review.task.revision
    check_label(label, revision.text, _allowed_terms(shown))
    action = _action(review, label, action, other_reason)

    with transaction.atomic():
        # The post first, as intake locks them, so that an edit cannot slip in unseen or deadlock.
        post = Post.objects.select_for_update(no_key=True).get(pk=revision.post_id)
        task = lock(review)
        earlier = latest_decision(task)
        if earlier and review.state == Review.State.DECIDED:
            before = Label.from_json(earlier.value), earlier.action, earlier.other_reason
            if before != (label, action, other_reason):
                raise ConflictError(_("You have already decided this post, in another way."))
            return earlier, False
        claim(task, review)
        set_state(review, Review.State.DECIDED)
        set_state(task, Task.State.DONE)
        method = _method(label, shown) if label.verdict else ""
        decision = Decision.objects.create(
            revision=revision,
            review=review,
            user=review.user,
            prediction=review.prediction,
            value=label.to_json(),
            action=action,
            other_reason=other_reason,
            method=method,
            training_label=_training_label(review, label, method) if label.verdict else None,
            supersedes=earlier,
            announce_at=timezone.now() + timedelta(seconds=settings.UNDO_SECONDS * grace),
        )
        details = {"decision": decision.pk, "method": method, "action": action}
        Event.objects.create(kind=Event.Kind.DECIDED, user=review.user, post=post, details=details)
        settle(decision, post)
    return decision, True


def latest_decision(task: Task) -> Decision | None:
    return Decision.objects.filter(review__task=task).order_by("id").last()


def settle(decision: Decision, post: Post) -> None:
    """Make a decision the outcome. `post` must be locked."""
    _set_label_state(decision, StoredLabel.State.SETTLED)
    # The label is true of the old wording, but an "allow" must never reach an edited post.
    if post.revision_id == decision.revision_id:
        post.decision = decision
        post.save(update_fields=["decision"])
        if decision.revision.post.source.kind == Source.Kind.PLATFORM:
            Outbox.objects.create(post=post, decision=decision)


def unsettle(decision: Decision, post: Post) -> None:
    """Leave the post undecided. Within the grace, its source never hears of the decision."""
    _set_label_state(decision, StoredLabel.State.SUPERSEDED)
    if post.decision_id == decision.pk:
        post.decision = None
        post.save(update_fields=["decision"])
    if decision.announce_at > timezone.now():
        Outbox.objects.filter(decision=decision).delete()


def _set_label_state(decision: Decision, state: StoredLabel.State) -> None:
    StoredLabel.objects.filter(pk=decision.training_label_id or 0).update(state=state)


def _action(review: Review, label: Label, chosen: str | None, other_reason: bool) -> str:
    if label.verdict is None and (label != Label() or not other_reason):
        raise LabelError("verdict", "is required, unless other_reason is set and no label given.")
    if not other_reason:
        return chosen or review.task.queue.policy[label.verdict]
    if chosen == Action.ALLOW:
        raise LabelError("action", "must be hide or remove when there is another reason.")
    return chosen or Action.REMOVE


def _method(label: Label, shown: Label | None) -> str:
    if shown is None:
        return StoredLabel.Method.BLIND
    answers = [(getattr(label, each.name), getattr(shown, each.name)) for each in fields(Label)]
    agrees = all(own is None or own == predicted for own, predicted in answers)
    return StoredLabel.Method.ACCEPTED if agrees else StoredLabel.Method.CORRECTED


def _allowed_terms(shown: Label | None) -> dict[str, set[str]]:
    """A prediction is always a valid decision, even if a term in it has been retired since."""
    allowed = {field: set(getattr(shown, field, None) or ()) for field in TERM_FIELDS}
    for kind, key in Term.objects.filter(retired=False).values_list("kind", "key"):
        allowed[kind].add(key)
    return allowed


def _training_label(review: Review, label: Label, method: str) -> StoredLabel | None:
    revision, prediction = review.task.revision, review.prediction
    if revision.post.source.kind == Source.Kind.SAMPLES:
        return None
    return store_label(
        revision.text,
        revision.language,
        label,
        method=method,
        labeller=review.user.username,
        origin=revision.post.source.name,
        reference=revision.post.external_id,
        predicted=prediction.value if prediction else None,
        model_version=prediction.version.name if prediction else "",
    )
