"""The dashboard, and each of its tables as CSV."""

from datetime import timedelta
from typing import Any, cast

from django import forms
from django.http import Http404, HttpResponse, HttpResponseBadRequest
from django.shortcuts import render
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext_lazy as _
from django.views.decorators.http import require_safe

from moderation.figures.agreement import agreement_tables
from moderation.figures.keeping import freshness
from moderation.figures.model import model
from moderation.figures.people import people
from moderation.figures.prevalence import prevalence
from moderation.figures.scope import Scope
from moderation.figures.tables import write_csv
from moderation.figures.volume import volume
from moderation.models import Queue, Role
from moderation.pages.access import SignedInRequest, requires
from moderation.pages.fields import ANY, choice, day_field, one_of
from moderation.pages.navigation import Link
from moderation.policy.wording import LANGUAGE_NAMES

USUAL_DAYS = 28
STILL_COUNTING = _("Some days are still being counted, so these figures are incomplete.")
TOPICS = {
    "volume": (_("Volume"), volume),
    "prevalence": (_("Prevalence"), prevalence),
    "people": (_("People"), people),
    "agreement": (_("Agreement"), agreement_tables),
    "model": (_("Model"), model),
}


class ScopeForm(forms.Form):
    first_day = day_field(_("From"))
    last_day = day_field(_("To"))
    queue = one_of(Queue.objects.all(), _("Queue"))
    language = choice(_("Language"), [ANY, *LANGUAGE_NAMES.items()])

    def clean(self) -> None:
        given = self.cleaned_data
        given["last_day"] = given.get("last_day") or timezone.localdate()
        given["first_day"] = given.get("first_day") or given["last_day"] - timedelta(USUAL_DAYS - 1)
        if given["first_day"] > given["last_day"]:
            self.add_error("first_day", _("The period ends before it begins."))


@require_safe
@requires(Role.SUPERVISOR)
def dashboard(request: SignedInRequest, topic: str = "volume") -> HttpResponse:
    if topic not in TOPICS:
        raise Http404
    title, figures = TOPICS[topic]
    form = ScopeForm(request.GET)
    context: dict[str, Any] = {}
    if form.is_valid():
        scope = Scope(**form.cleaned_data)
        context = {"freshness": freshness(scope), "tables": figures(scope)}
        # So that the page shows the period that it filled in.
        form = ScopeForm(initial=form.cleaned_data)
    query = request.GET.urlencode()
    topics = [
        Link(str(name), f"{reverse('topic', args=[key])}?{query}", key == topic)
        for key, (name, _figures) in TOPICS.items()
    ]
    context |= {"form": form, "topic": topic, "title": title, "topics": topics}
    return render(request, "figures/dashboard.html", context)


@require_safe
@requires(Role.SUPERVISOR)
def download(request: SignedInRequest, topic: str, key: str) -> HttpResponse:
    form = ScopeForm(request.GET)
    if not form.is_valid():
        return HttpResponseBadRequest(form.errors.as_text(), content_type="text/plain")
    scope = Scope(**form.cleaned_data)
    if (counted := freshness(scope)) and counted.uncounted_days:
        return HttpResponse(STILL_COUNTING, status=503, content_type="text/plain; charset=utf-8")
    tables = TOPICS[topic][1](scope) if topic in TOPICS else []
    table = next((each for each in tables if each.key == key), None)
    if not table:
        raise Http404
    name = f"hakem-{key}-{scope.first_day}-{scope.last_day}.csv"
    response = HttpResponse(
        # Without the byte order mark, Excel would garble Turkish and Arabic names.
        "\ufeff",
        content_type="text/csv; charset=utf-8",
        headers={"Content-Disposition": f'attachment; filename="{name}"'},
    )
    write_csv(table, cast(Any, response))
    return response
