"""The guided set-up: label a sample, say how much the team can read, and confirm."""

from typing import Any

from django import forms
from django.contrib import messages
from django.core.exceptions import ValidationError
from django.db import transaction
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy
from django.views.decorators.http import require_POST

from inference.versions import serving
from moderation.capacity.estimates import (
    ALLOW_SCORES,
    HIDE_SCORES,
    Thresholds,
    false_alarms,
    left_for_people,
    misses,
    propose,
)
from moderation.capacity.rulings import set_thresholds
from moderation.capacity.surveys import current_survey, draw_survey, labelled_bands, progress
from moderation.models import (
    Controls,
    Role,
)
from moderation.pages.access import SignedInRequest, requires
from moderation.pages.fields import percent
from moderation.policy.wording import LANGUAGE_NAMES
from moderation.triage.controls import set_controls


class CapacityForm(forms.Form):
    capacity = forms.IntegerField(
        label=gettext_lazy("Posts that the team can read in a day"), min_value=1, max_value=10**8
    )
    posts = forms.IntegerField(
        label=gettext_lazy("Posts that arrive in a day"), min_value=1, max_value=10**8
    )
    spot_percent = percent(gettext_lazy("Percent that people still check"))


class ThresholdsForm(forms.Form):
    def __init__(self, data: Any, proposed: dict[str, Thresholds]) -> None:
        super().__init__(data)
        for language, own in proposed.items():
            for name, scores in (("allow", ALLOW_SCORES), ("hide", HIDE_SCORES)):
                self.fields[f"{name}_{language}"] = forms.TypedChoiceField(
                    label=LANGUAGE_NAMES[language],
                    choices=[("", _("Never")), *((score, f"{score:.0%}") for score in scores)],
                    coerce=float,
                    empty_value=None,
                    required=False,
                    initial=getattr(own, name),
                )

    def chosen(self, language: str) -> Thresholds:
        return Thresholds(*(self.cleaned_data[f"{name}_{language}"] for name in ("allow", "hide")))


@require_POST
@requires(Role.ADMIN)
def survey(request: SignedInRequest) -> HttpResponse:
    try:
        draw_survey(by=request.user)
    except ValidationError as error:
        messages.error(request, error.message)
    return redirect("thresholds")


@requires(Role.ADMIN)
def thresholds(request: SignedInRequest) -> HttpResponse:
    if not (drawn := current_survey()):
        return render(request, "triage/thresholds.html")
    initial = {"posts": drawn.posts_a_day, "spot_percent": Controls.objects.get().spot_percent}
    form = CapacityForm(request.GET or None, initial=initial)
    bands = labelled_bands(drawn, form.cleaned_data["posts"] if form.is_valid() else 1)
    context = {"survey": drawn, "progress": progress(drawn), "ready": bands, "form": form}
    if not (bands and form.is_valid()):
        return render(request, "triage/thresholds.html", context)

    capacity, posts, spot_percent = form.cleaned_data.values()
    chosen = propose(bands, posts, capacity, spot_percent / 100)
    choice = ThresholdsForm(request.POST or None, chosen)
    if choice.is_valid():
        chosen = {each: choice.chosen(each) for each in bands}
        if "confirm" in request.POST:
            with transaction.atomic():
                set_controls(spot_percent=spot_percent, by=request.user)
                set_thresholds(chosen, serving(), by=request.user)
            messages.success(request, _("Saved."))
            return redirect("automation")
    rows = [
        (
            language,
            [
                (choice[f"allow_{language}"], misses(bands[language], own.allow)),
                (choice[f"hide_{language}"], false_alarms(bands[language], own.hide)),
            ],
        )
        for language, own in chosen.items()
    ]
    left = left_for_people(bands, chosen, posts, spot_percent / 100)
    context |= {"rows": rows, "left": round(left), "capacity": capacity}
    return render(request, "triage/thresholds.html", context)
