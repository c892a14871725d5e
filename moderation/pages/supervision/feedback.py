"""What supervisors have said of one's own decisions."""

from django.http import HttpResponse
from django.shortcuts import render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_safe

from annotations.models import Term
from moderation.models import Role
from moderation.pages.access import SignedInRequest, requires
from moderation.pages.listing import ListForm
from moderation.pages.post_rows import own_tasks
from moderation.supervision.comparison import Side, compare
from moderation.supervision.feedback import feedback_for, mark_feedback_read
from moderation.wellbeing.limits import is_shielded_from


@require_safe
@requires(Role.MODERATOR)
def feedback(request: SignedInRequest) -> HttpResponse:
    user, terms = request.user, list(Term.objects.all())
    own = feedback_for(user).select_related("decision__revision", "result", "user")
    audits, older = ListForm(request.GET).page_of(own)
    tasks = own_tasks(audit.decision.revision_id for audit in audits)
    rows = [
        {
            "audit": audit,
            "is_new": audit.result.announce_at > user.feedback_read_at,
            "is_shielded": is_shielded_from(user, tasks[audit.decision.revision_id]),
            "sides": compare(
                audit.decision.revision.text,
                [
                    Side.of(_("Your decision"), audit.decision),
                    Side.of(audit.user.username, audit.result),
                ],
                terms,
            ),
        }
        for audit in audits
        if audit.result
    ]
    mark_feedback_read(user)
    return render(request, "supervision/feedback.html", {"rows": rows, "older": older})
