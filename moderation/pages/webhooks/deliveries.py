"""An endpoint's deliveries and their attempts, as its page lists them."""

from datetime import datetime, timedelta
from http.client import responses
from typing import Any

from django.utils import timezone

from moderation.models import Delivery, Endpoint
from moderation.pages.home import MOST_COUNTED
from moderation.pages.webhooks.forms import DeliveriesForm
from moderation.webhooks.health import given_up
from moderation.webhooks.sending import Attempt, Fault

SOON = timedelta(seconds=40)


def deliveries_context(endpoint: Endpoint, form: DeliveriesForm) -> dict[str, Any]:
    found = endpoint.deliveries.select_related("event__post").order_by("-id")
    if state := form.filters.get("state"):
        found = found.filter(state=state)
    if post := form.filters.get("post"):
        found = found.filter(event__post__external_id=post)
    page, older = form.page_of(found)
    pending = endpoint.deliveries.filter(state=Delivery.State.PENDING)
    return {
        "endpoint": endpoint,
        "filters": form,
        "rows": [(each, [_describe(Attempt(**a)) for a in each.attempts[::-1]]) for each in page],
        "older": older,
        "waiting": pending[:MOST_COUNTED].count(),
        "given_up": given_up().filter(endpoint=endpoint)[:MOST_COUNTED].count(),
        "most_counted": MOST_COUNTED,
        "is_busy": endpoint.state == Endpoint.State.ON
        and pending.filter(due_at__lte=timezone.now() + SOON).exists(),
    }


def _describe(attempt: Attempt) -> dict[str, Any]:
    status = attempt.status
    answer = f"{status} {responses.get(status, '')}" if status else Fault(attempt.fault).label
    at = datetime.fromisoformat(attempt.at)
    return {"at": at, "answer": answer, "milliseconds": attempt.milliseconds}
