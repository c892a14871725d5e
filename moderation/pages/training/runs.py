"""One run: its progress, then its comparison with the live model, and its promotion."""

from datetime import timedelta
from typing import Any

from django import forms
from django.contrib import messages
from django.core.exceptions import ValidationError
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils import timezone
from django.utils.translation import gettext_lazy as _
from django.views.decorators.http import require_POST, require_safe
from django_htmx.http import HttpResponseClientRefresh

from annotations.models import Term
from inference.bundled import WRITTEN_IN, bundled_rows
from inference.versions import serving
from moderation.models import Difference, Role, Run, Task
from moderation.pages.access import SignedInRequest, requires
from moderation.pages.fields import ANY, choice
from moderation.pages.listing import ListForm
from moderation.pages.training.tables import comparison_tables, curves, threshold_rows
from moderation.supervision.comparison import Side, compare
from moderation.training.promotion import is_live, is_outdated, objections, promote
from moderation.training.runs import can_discard, cancel_run, compare_again, discard_candidate
from moderation.wellbeing.limits import is_shielded_from

PATIENCE = timedelta(seconds=30)


class PromotionForm(forms.Form):
    reason = forms.CharField(
        label=_("Why it should go live all the same"),
        max_length=500,
        widget=forms.Textarea({"rows": 2, "dir": "auto"}),
    )
    keep_thresholds = forms.BooleanField(
        label=_("Let the thresholds act on the new version"),
        help_text=_("Otherwise they go idle, and people get those posts."),
        required=False,
    )

    def __init__(self, data: Any, run: Run) -> None:
        super().__init__(data)
        if not objections(run):
            del self.fields["reason"]
        if not run.details.get("thresholds"):
            del self.fields["keep_thresholds"]


class DifferencesForm(ListForm):
    kind = choice(_("Show"), [ANY, *Difference.Kind.choices])


@requires(Role.ADMIN)
def run(request: SignedInRequest, id: int) -> HttpResponse:
    shown = get_object_or_404(Run.objects.select_related("dataset", "base", "version"), pk=id)
    is_unattended = shown.leased_until < timezone.now() - PATIENCE
    context = {"run": shown, "curves": curves(shown), "is_unattended": is_unattended}
    if request.htmx:
        if not shown.is_active:
            return HttpResponseClientRefresh()
        return render(request, "training/progress.html", context)
    form = PromotionForm(request.POST if request.method == "POST" else None, shown)
    if form.is_valid():
        try:
            promote(shown, by=request.user, **form.cleaned_data)
        except ValidationError as error:
            form.add_error(None, error)
        else:
            messages.success(request, _("It is live. The waiting posts are being scored again."))
            return redirect("models")
    context |= {"form": form, "can_discard": can_discard(shown)}
    if shown.state == Run.State.FINISHED:
        versions = serving()
        context |= {
            "objections": objections(shown),
            "is_live": is_live(shown, versions),
            "is_outdated": is_outdated(shown, versions),
            "tables": comparison_tables(shown),
            "thresholds": threshold_rows(shown),
            "differences": [
                (kind, shown.differences.filter(kind=kind).count()) for kind in Difference.Kind
            ],
        }
    return render(request, "training/run.html", context)


@require_POST
@requires(Role.ADMIN)
def change(request: SignedInRequest, id: int) -> HttpResponse:
    shown = get_object_or_404(Run, pk=id)
    try:
        match request.POST.get("do"):
            case "cancel":
                cancel_run(shown, by=request.user)
            case "discard":
                discard_candidate(shown, by=request.user)
            case "compare":
                compare_again(shown)
    except ValidationError as error:
        messages.error(request, error.message)
    return redirect("run", id)


@require_safe
@requires(Role.ADMIN)
def differences(request: SignedInRequest, id: int) -> HttpResponse:
    shown, form = get_object_or_404(Run, pk=id), DifferencesForm(request.GET)
    found = shown.differences.filter(**form.filters).select_related("label__example")
    page, older = form.page_of(found.order_by("-id"))
    terms, rows = list(Term.objects.all()), []
    bundled = {row.id: row for row in bundled_rows("test", WRITTEN_IN)}
    for each in page:
        if each.label:
            text, value = each.label.example.text, each.label.value
        elif row := bundled.get(each.bundled_id):
            text, value = row.text, row.label.to_json()
        else:
            continue
        values = {_("Label"): value, _("Live model"): each.live, _("Candidate"): each.candidate}
        sides = [Side(str(title), own) for title, own in values.items()]
        rows.append({"difference": each, "text": text, "sides": compare(text, sides, terms)})
    context = {"run": shown, "form": form, "rows": rows, "older": older}
    context["is_shielded"] = is_shielded_from(request.user, Task())
    return render(request, "training/differences.html", context)
