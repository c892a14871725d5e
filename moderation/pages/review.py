"""The desk, and the fragments that it fetches: a post, or why there is none."""

from django import forms
from django.core.exceptions import PermissionDenied
from django.http import HttpResponse, JsonResponse
from django.shortcuts import get_object_or_404, render
from django.views.decorators.http import require_POST, require_safe

from annotations.models import Term
from moderation.models import Role, Wellbeing
from moderation.pages.access import SignedInRequest, requires
from moderation.pages.leased import render_post
from moderation.pages.wellbeing import WellbeingForm
from moderation.review.errors import ConflictError
from moderation.review.leases import held_by, release, resume_or_lease, reviews_of
from moderation.review.order import Desk, describe_lull
from moderation.review.passing import MAX_NOTE, bring_back
from moderation.review.undo import undo
from moderation.triage.routing import queues_of

IDS = forms.RegexField(r"^[0-9]{1,18}(?:,[0-9]{1,18}){0,99}$", required=False)


@require_safe
@requires(Role.MODERATOR)
def desk(request: SignedInRequest, audits: bool = False) -> HttpResponse:
    chosen = _chosen_desk(request, audits)
    if not hasattr(request.user, "wellbeing"):
        return render(
            request,
            "people/wellbeing.html",
            {"form": WellbeingForm(instance=Wellbeing()), "is_first": True},
        )
    context = {
        "terms": Term.objects.filter(retired=False),
        "max_note": MAX_NOTE,
        "queue": chosen.queue,
        "audits": audits,
    }
    return render(request, "review/desk.html", context)


@require_POST
@requires(Role.MODERATOR)
def next_post(request: SignedInRequest, audits: bool = False) -> HttpResponse:
    chosen = _chosen_desk(request, audits)
    try:
        besides = [int(pk) for pk in IDS.clean(request.GET.get("besides")).split(",") if pk]
        review = resume_or_lease(chosen, besides=besides)
    except forms.ValidationError:
        return JsonResponse({"detail": "besides must be a list of review ids."}, status=400)
    except ConflictError as error:
        return JsonResponse({"detail": str(error)}, status=409)
    if review:
        return render_post(request, review)
    return render(request, "review/lull.html", {"lull": describe_lull(chosen), "audits": audits})


@require_POST
@requires(Role.MODERATOR)
def reopened_post(request: SignedInRequest, id: int) -> HttpResponse:
    try:
        return render_post(request, undo(get_object_or_404(reviews_of(request.user), pk=id)))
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


def _chosen_desk(request: SignedInRequest, audits: bool) -> Desk:
    if audits and not request.user.is_supervisor:
        raise PermissionDenied
    chosen = request.GET.get("queue")
    queues = queues_of(request.user) if chosen else ()
    queue = next((each for each in queues if str(each.pk) == chosen), None)
    return Desk(request.user, queue, audits=audits, with_copies=True, with_suggestions=True)
