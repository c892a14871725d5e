"""The admin's rules, which send posts to queues."""

from typing import Any

from django import forms
from django.core.exceptions import ValidationError
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from moderation.models import (
    Queue,
    Role,
    Route,
    Source,
)
from moderation.pages.access import SignedInRequest, requires
from moderation.pages.fields import category_choices, chips, percent, subject_choices
from moderation.policy.wording import LANGUAGE_NAMES
from moderation.triage.queues import delete_route, raise_route, save_route


def _sources() -> list[tuple[int, str]]:
    return list(Source.objects.order_by("name").values_list("id", "name"))


def _subjects() -> list[tuple[str, str]]:
    return [choice for _kind, choices in subject_choices() for choice in choices]


class RouteForm(forms.ModelForm):  # type: ignore[type-arg]
    queue = forms.ModelChoiceField(
        Queue.objects.filter(retired=False, collection=None),
        label=gettext_lazy("Send to"),
        empty_label=None,
    )
    languages = chips(gettext_lazy("Language"), LANGUAGE_NAMES)
    sources = chips(gettext_lazy("Source"), _sources, coerce=int)
    categories = chips(gettext_lazy("Categories"), category_choices)
    subjects = chips(gettext_lazy("Targets and groups"), _subjects)
    least_percent = percent(gettext_lazy("Lowest score, in percent"), required=False)
    least_reports = forms.IntegerField(
        label=gettext_lazy("Fewest reports"), min_value=1, max_value=1_000_000, required=False
    )

    class Meta:
        model = Route
        fields = (
            "queue",
            "languages",
            "sources",
            "categories",
            "subjects",
            "least_percent",
            "least_reports",
        )

    def clean(self) -> None:
        if not self.errors and not any(self.cleaned_data[name] for name in self.Meta.fields[1:]):
            raise ValidationError(_("Set at least one condition."))


def described_routes() -> list[tuple[Route, list[tuple[Any, str]]]]:
    """Each rule with its conditions, in the words of its form."""
    fields: dict[str, Any] = RouteForm().fields
    names = {name: dict(getattr(fields[name], "choices", ())) for name in RouteForm.Meta.fields[1:]}

    def describe(name: str, value: Any) -> str:
        return " / ".join(str(names[name][key]) for key in value) if names[name] else str(value)

    return [
        (
            each,
            [
                (fields[name].label, describe(name, value))
                for name in names
                if (value := getattr(each, name))
            ],
        )
        for each in Route.objects.select_related("queue")
    ]


@requires(Role.ADMIN)
def route(request: SignedInRequest, id: int | None = None) -> HttpResponse:
    edited = get_object_or_404(Route, pk=id) if id else Route()
    form = RouteForm(request.POST or None, instance=edited)
    match request.POST.get("do"):
        case "raise" if id:
            raise_route(edited, by=request.user)
        case "delete" if id:
            delete_route(edited, by=request.user)
        case _ if form.is_valid():
            save_route(edited, by=request.user)
        case _:
            advice = _("A post must meet every condition that you set, and one choice in each.")
            context = {"form": form, "title": _("Rule"), "advice": advice}
            return render(request, "triage/form.html", context)
    return redirect("queues")
