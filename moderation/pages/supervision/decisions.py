"""Find any decision, and take it to the audit desk."""

from typing import Any

from django.contrib import messages
from django.db.models import BooleanField, Exists, ExpressionWrapper, OuterRef, Subquery
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext_lazy as _
from django.views.decorators.http import require_POST, require_safe

from moderation.find.decisions import find_decisions
from moderation.models import Action, Audit, Decision, Queue, Role, User
from moderation.pages.access import SignedInRequest, requires
from moderation.pages.fields import ANY, category_choices, choice, day_field, one_of, search_field
from moderation.pages.listing import ListForm
from moderation.pages.post_rows import own_tasks
from moderation.policy.wording import METHOD_NAMES, VERDICT_NAMES
from moderation.review.errors import ConflictError
from moderation.supervision.audits import standing_audits, take_for_audit
from moderation.supervision.judges import took_part
from moderation.wellbeing.limits import is_shielded_from


def _categories() -> list[tuple[str, Any]]:
    return [ANY, *category_choices()]


class DecisionsForm(ListForm):
    q = search_field()
    person = one_of(User.objects.order_by("username"), _("Person"))
    first_day = day_field(_("From"))
    last_day = day_field(_("To"))
    queue = one_of(Queue.objects.all(), _("Queue"))
    category = choice(_("Category"), _categories)
    outcome = choice(
        _("Outcome"), [ANY, (_("Verdict"), VERDICT_NAMES), (_("Action"), Action.choices)]
    )
    made = choice(
        _("How it was made"),
        [ANY, *METHOD_NAMES.items(), ("automatic", _("Decided automatically"))],
    )
    audit = choice(_("Audit"), [ANY, ("none", _("Not audited")), *Audit.Outcome.choices])


@require_safe
@requires(Role.SUPERVISOR)
def decisions(request: SignedInRequest) -> HttpResponse:
    form = DecisionsForm(request.GET)
    audits = standing_audits().filter(decision=OuterRef("pk")).order_by("-id")
    matching, is_by_index = find_decisions(**form.filters)
    found = matching.annotate(
        audited=Subquery(audits.values("outcome")[:1]),
        is_own=ExpressionWrapper(took_part(request.user), BooleanField()),
        is_superseded=Exists(Decision.objects.filter(supersedes=OuterRef("pk"))),
    )
    page, older = form.search_page(
        found.select_related("revision__post__source", "user", "ruling", "queue"),
        is_by_index=is_by_index,
    )
    tasks = own_tasks(each.revision_id for each in page)
    rows = [(each, is_shielded_from(request.user, tasks[each.revision_id])) for each in page]
    return render(
        request, "supervision/decisions.html", {"form": form, "rows": rows, "older": older}
    )


@require_POST
@requires(Role.SUPERVISOR)
def pick(request: SignedInRequest, id: int) -> HttpResponse:
    decision = get_object_or_404(Decision, pk=id)
    try:
        take_for_audit(decision, by=request.user)
    except ConflictError as error:
        messages.error(request, str(error))
        return redirect("post", decision.revision.post_id)
    return redirect("audit")
