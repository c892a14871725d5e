"""The site's log of events."""

from django.http import HttpResponse
from django.shortcuts import render
from django.utils.translation import gettext_lazy as _
from django.views.decorators.http import require_safe

from moderation.find.periods import within
from moderation.models import Event, Role, User
from moderation.pages.access import SignedInRequest, requires
from moderation.pages.fields import ANY, choice, day_field, one_of
from moderation.pages.listing import ListForm


class LogForm(ListForm):
    kind = choice(_("Event"), [ANY, *Event.Kind.choices])
    user = one_of(User.objects.order_by("username"), _("Person"))
    first_day = day_field(_("From"))
    last_day = day_field(_("To"))


@require_safe
@requires(Role.ADMIN)
def log(request: SignedInRequest) -> HttpResponse:
    form = LogForm(request.GET)
    filters = form.filters
    period = within(filters.pop("first_day", None), filters.pop("last_day", None))
    events = Event.objects.filter(period, **filters).select_related("user", "post__source")
    page, older = form.search_page(events.order_by("-id"), is_by_index=bool(filters) and not period)
    return render(request, "supervision/log.html", {"form": form, "events": page, "older": older})
