"""How much of the team's work is checked."""

from django import forms
from django.contrib import messages
from django.forms import model_to_dict
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext_lazy as _

from moderation.models import Controls, Role
from moderation.pages.access import SignedInRequest, requires
from moderation.pages.fields import percent
from moderation.triage.controls import set_controls


class ChecksForm(forms.Form):
    audit_percent = percent(
        _("Decisions drawn for audit, in percent"),
        least=0,
        help_text=_("Of each person's decisions, accepts as much as corrections."),
    )
    blind_percent = percent(
        _("Posts drawn for a blind check, in percent"),
        least=0,
        help_text=_("Drawn as they arrive, whatever their score, and reviewed without the model."),
    )
    gold_percent = percent(
        _("Reviews that are gold posts, in percent"),
        least=0,
        most=50,
        help_text=_("Each person gets each gold post once at most."),
    )


@requires(Role.ADMIN)
def checks(request: SignedInRequest) -> HttpResponse:
    form = ChecksForm(request.POST or None, initial=model_to_dict(Controls.objects.get()))
    if form.is_valid():
        set_controls(by=request.user, **form.cleaned_data)
        messages.success(request, _("Saved."))
        return redirect("checks")
    advice = _("Second opinions are set for each queue, on the Queues page.")
    context = {"form": form, "title": _("Checks"), "advice": advice}
    return render(request, "triage/form.html", context)
