"""What acts without a person, and the switch that pauses it."""

from django import forms
from django.core.exceptions import PermissionDenied
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext_lazy
from django.views.decorators.http import require_POST

from moderation.capacity.rulings import end_rulings, set_closing, spot_checks, thresholds_in_force
from moderation.models import (
    Controls,
    Role,
    Ruling,
)
from moderation.pages.access import SignedInRequest, requires
from moderation.pages.fields import percent
from moderation.triage.controls import set_controls


class ClosingForm(forms.Form):
    hours = forms.IntegerField(
        label=gettext_lazy("After how many hours"), min_value=1, max_value=24 * 365, initial=48
    )
    below = percent(gettext_lazy("Scoring below, in percent"), most=50, initial=10)


@requires(Role.SUPERVISOR)
def automation(request: SignedInRequest) -> HttpResponse:
    if request.method == "POST" and not request.user.is_admin:
        raise PermissionDenied
    form = ClosingForm(request.POST or None)
    if form.is_valid():
        hours, below = form.cleaned_data["hours"], form.cleaned_data["below"] / 100
        set_closing(hours=hours, below=below, by=request.user)
        return redirect("automation")
    active = Ruling.objects.filter(is_active=True).order_by("language", "kind")
    context = {
        "controls": Controls.objects.get(),
        "rulings": [(ruling, spot_checks(ruling)) for ruling in active],
        "in_force": thresholds_in_force(),
        "form": form,
    }
    return render(request, "triage/automation.html", context)


@require_POST
@requires(Role.SUPERVISOR)
def pause(request: SignedInRequest) -> HttpResponse:
    set_controls(paused="resume" not in request.POST, by=request.user)
    return redirect("automation")


@require_POST
@requires(Role.ADMIN)
def ending(request: SignedInRequest, id: int) -> HttpResponse:
    end_rulings(Ruling.objects.filter(pk=id), by=request.user)
    return redirect("automation")
