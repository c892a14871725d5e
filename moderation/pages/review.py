from typing import Any

from django.http import HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_POST, require_safe

from annotations.label import TERM_FIELDS
from annotations.language import direction
from annotations.models import Term
from moderation.models import Review, Role
from moderation.pages.access import SignedInRequest, requires
from moderation.review.leases import describe_lull, resume_or_lease


@require_safe
@requires(Role.MODERATOR)
def desk(request: SignedInRequest) -> HttpResponse:
    return render(request, "review/desk.html")


@require_POST
@requires(Role.MODERATOR)
def next_post(request: SignedInRequest) -> HttpResponse:
    if review := resume_or_lease(request.user):
        return render(request, "review/post.html", _context(review))
    return render(request, "review/lull.html", {"lull": describe_lull()})


def _context(review: Review) -> dict[str, Any]:
    revision = review.task.revision
    predicted = review.prediction.value if review.prediction else {}
    terms: dict[str, list[Term]] = {field: [] for field in TERM_FIELDS}
    for term in Term.objects.all():
        if not term.retired or term.key in predicted.get(term.kind, ()):
            terms[term.kind].append(term)
    return terms | {
        "review": review,
        "revision": revision,
        "post": revision.post,
        "predicted": predicted,
        "direction": direction(revision.text),
        "parent_direction": direction(revision.parent_text),
        "policy": review.task.queue.policy,
        "for_script": {
            "draft": f"{review.user_id}-{review.task_id}",
            "text": revision.text,
            "predicted": predicted or None,
        },
    }
