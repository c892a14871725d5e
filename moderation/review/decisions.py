"""Turn a review into a decision and a training label."""

from dataclasses import fields

from django.db import transaction
from django.utils import timezone

from annotations.checks import check_label
from annotations.label import TERM_FIELDS, Label, LabelError
from annotations.models import StoredLabel, Term
from annotations.store import store_label
from moderation.models import Decision, Event, Outbox, Post, Review, Source, Task
from moderation.review.errors import ConflictError
from moderation.review.leases import set_state


def decide(review: Review, label: Label, *, action: str | None = None) -> tuple[Decision, bool]:
    """Returns the decision and whether it is new. Raises LabelError or ConflictError."""
    if label.verdict is None:
        raise LabelError("verdict", "is required.")
    shown = Label.from_json(review.prediction.value) if review.prediction else None
    revision = review.task.revision
    check_label(label, revision.text, _allowed_terms(shown))
    action = action or review.task.queue.policy[label.verdict]

    with transaction.atomic():
        # The post first, as intake locks them, so that an edit cannot slip in unseen or deadlock.
        post = Post.objects.select_for_update(no_key=True).get(pk=revision.post_id)
        task = Task.objects.select_for_update().get(pk=review.task_id)
        if earlier := Decision.objects.filter(review=review).first():
            if Label.from_json(earlier.value) != label or earlier.action != action:
                raise ConflictError("You have already decided this post, with another label.")
            return earlier, False
        _claim(task, review)
        method = _method(label, shown)
        decision = Decision.objects.create(
            revision=revision,
            review=review,
            user=review.user,
            prediction=review.prediction,
            value=label.to_json(),
            action=action,
            method=method,
            training_label=_training_label(review, label, method),
        )
        details = {"decision": decision.pk, "method": method, "action": action}
        Event.objects.create(kind=Event.Kind.DECIDED, user=review.user, post=post, details=details)
        settle(decision, post)
    return decision, True


def settle(decision: Decision, post: Post) -> None:
    """Make a decision the outcome. `post` must be locked."""
    if decision.training_label:
        decision.training_label.state = StoredLabel.State.SETTLED
        decision.training_label.save(update_fields=["state"])
    # The label is true of the old wording, but an "allow" must never reach an edited post.
    if post.revision_id == decision.revision_id:
        post.decision = decision
        post.save(update_fields=["decision"])
        if decision.revision.post.source.kind == Source.Kind.PLATFORM:
            Outbox.objects.create(post=post, decision=decision)


def _claim(task: Task, review: Review) -> None:
    """A lease that ran out is still good, so long as nobody else has taken the post."""
    if task.state == Task.State.DONE:
        raise ConflictError("This post was decided after your hold on it ran out.")
    holder = task.reviews.filter(state=Review.State.OPEN).first()
    if holder and holder.user_id != review.user_id and holder.expires_at > timezone.now():
        raise ConflictError("Your hold on this post ran out, and someone else is reviewing it now.")
    if holder and holder != review:
        task.reviews.filter(pk=holder.pk).update(state=Review.State.EXPIRED)
    task.reviews.filter(pk=review.pk).update(state=Review.State.DECIDED)
    set_state(task, Task.State.DONE)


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
