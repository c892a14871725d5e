"""The stored labels that the model confidently contradicts."""

from django.db.models import OuterRef, Subquery
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST, require_safe

from annotations.models import Term
from moderation.models import Doubt, Role, Task
from moderation.pages.access import SignedInRequest, requires
from moderation.review.outcomes import upheld
from moderation.supervision.comparison import Side, compare
from moderation.training.doubts import is_reading, open_doubts, settle_doubt
from moderation.wellbeing.limits import is_shielded_from

SHOWN = 30
MOST_COUNTED = 1000


@require_safe
@requires(Role.SUPERVISOR)
def doubts(request: SignedInRequest) -> HttpResponse:
    user, terms = request.user, list(Term.objects.all())
    standing = upheld().filter(training_label=OuterRef("label"), superseded_by=None)
    readable = open_doubts(user)
    page = readable.select_related("label__example").annotate(
        decision=Subquery(standing.order_by("id").values("id")[:1])
    )
    rows = [
        {
            "doubt": each,
            "sides": compare(
                each.label.example.text,
                [Side(_("Label"), each.label.value), Side(_("Model"), each.prediction)],
                terms,
            ),
        }
        for each in page[:SHOWN]
    ]
    context = {
        "rows": rows,
        "count": readable[:MOST_COUNTED].count(),
        "is_reading": is_reading(),
        "most_counted": MOST_COUNTED,
        "is_shielded": is_shielded_from(user, Task()),
    }
    return render(request, "training/doubts.html", context)


@require_POST
@requires(Role.SUPERVISOR)
def answer(request: SignedInRequest, id: int) -> HttpResponse:
    doubt = get_object_or_404(Doubt, pk=id)
    if open_doubts(request.user).filter(pk=id).exists():
        settle_doubt(doubt, is_right="wrong" not in request.POST, by=request.user)
    return redirect("doubts")
