"""The desk, and the fragments that it fetches: a post, or why there is none."""

from typing import Any

from django import forms
from django.http import HttpResponse, JsonResponse
from django.shortcuts import get_object_or_404, render
from django.views.decorators.http import require_POST, require_safe

from annotations.label import MAX_INTENSITY, TERM_FIELDS
from annotations.models import Term
from inference.identities import usual_targets
from moderation.models import Action, Queue, Review, Role, Wellbeing
from moderation.pages.access import SignedInRequest, requires
from moderation.pages.wellbeing import WellbeingForm
from moderation.policy.wording import VERDICT_NAMES
from moderation.review.context import earlier_decisions, escalations
from moderation.review.copies import count_copies, threads_of_copies
from moderation.review.errors import ConflictError
from moderation.review.leases import held_by, release, resume_or_lease, reviews_of
from moderation.review.order import describe_lull
from moderation.review.passing import MAX_NOTE, bring_back
from moderation.review.undo import undo
from moderation.triage.routing import queues_of
from moderation.watch.lists import watchlist
from moderation.wellbeing.limits import wellbeing_of

IDS = forms.RegexField(r"^[0-9]{1,18}(?:,[0-9]{1,18}){0,99}$", required=False)


@require_safe
@requires(Role.MODERATOR)
def desk(request: SignedInRequest) -> HttpResponse:
    if not hasattr(request.user, "wellbeing"):
        return render(
            request,
            "people/wellbeing.html",
            {"form": WellbeingForm(instance=Wellbeing()), "is_first": True},
        )
    context = {
        "terms": Term.objects.filter(retired=False),
        "max_note": MAX_NOTE,
        "queue": _chosen_queue(request),
    }
    return render(request, "review/desk.html", context)


@require_POST
@requires(Role.MODERATOR)
def next_post(request: SignedInRequest) -> HttpResponse:
    queue = chosen.pk if (chosen := _chosen_queue(request)) else None
    try:
        besides = [int(pk) for pk in IDS.clean(request.GET.get("besides")).split(",") if pk]
        review = resume_or_lease(request.user, besides=besides, queue=queue)
    except forms.ValidationError:
        return JsonResponse({"detail": "besides must be a list of review ids."}, status=400)
    except ConflictError as error:
        return JsonResponse({"detail": str(error)}, status=409)
    if review:
        return _post(request, review)
    return render(request, "review/lull.html", {"lull": describe_lull(request.user, queue)})


@require_POST
@requires(Role.MODERATOR)
def reopened_post(request: SignedInRequest, id: int) -> HttpResponse:
    try:
        return _post(request, undo(get_object_or_404(reviews_of(request.user), pk=id)))
    except ConflictError as error:
        return JsonResponse({"detail": str(error)}, status=409)


@require_POST
@requires(Role.MODERATOR)
def leave(request: SignedInRequest) -> HttpResponse:
    release(held_by(request.user))
    return HttpResponse(status=204)


@require_POST
@requires(Role.MODERATOR)
def skipped(request: SignedInRequest) -> HttpResponse:
    bring_back(request.user)
    return HttpResponse(status=204)


def _chosen_queue(request: SignedInRequest) -> Queue | None:
    chosen = request.GET.get("queue")
    return (
        next((q for q in queues_of(request.user) if str(q.pk) == chosen), None) if chosen else None
    )


def _post(request: SignedInRequest, review: Review) -> HttpResponse:
    task, revision = review.task, review.task.revision
    predicted = review.prediction.value if review.prediction else {}
    wellbeing = wellbeing_of(request.user)
    terms = _terms(predicted)
    matches = watchlist().find(revision.text, revision.language)
    copies = count_copies(review)
    context = terms | {
        "copies": copies,
        "threads": threads_of_copies(review) if copies else (),
        "watched": dict.fromkeys(match.term for match in matches),
        "folds_context": wellbeing.mask_spans or wellbeing.cover_severe,
        "review": review,
        "revision": revision,
        "post": revision.post,
        "predicted": predicted,
        "summary": [term.name for kind in terms for term in _named(terms, kind, predicted)],
        "covered": wellbeing.cover_severe and task.severe is not False,
        "earlier": earlier_decisions(revision.post),
        "escalations": escalations(revision.post),
        "verdicts": VERDICT_NAMES,
        "actions": Action.choices,
        "intensities": range(1, MAX_INTENSITY + 1),
        "for_script": {
            "draft": f"{review.user_id}-{review.task_id}",
            "text": revision.text,
            "predicted": predicted or None,
            "matches": [{"start": start, "end": end} for start, end, _ in matches],
            "policy": task.queue.policy,
            "usualTargets": _usual_targets(terms),
            "masked": wellbeing.mask_spans,
        },
    }
    return render(request, "review/post.html", context)


def _terms(predicted: dict[str, Any]) -> dict[str, list[Term]]:
    """Retired terms come last, and only if predicted, so that the others keep their keys."""
    terms: dict[str, list[Term]] = {field: [] for field in TERM_FIELDS}
    for term in Term.objects.order_by("retired", "id"):
        if not term.retired or term.key in predicted.get(term.kind, ()):
            terms[term.kind].append(term)
    return terms


def _named(terms: dict[str, list[Term]], kind: str, label: dict[str, Any]) -> list[Term]:
    return [term for term in terms[kind] if term.key in label.get(kind, ())]


def _usual_targets(terms: dict[str, list[Term]]) -> dict[str, list[str]]:
    offered = {term.key for term in terms["targets"]}
    return {term.key: sorted(offered & {*usual_targets(term.key)}) for term in terms["groups"]}
