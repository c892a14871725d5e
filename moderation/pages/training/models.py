"""What is live, the form that starts a run, and the runs so far."""

from collections import defaultdict

from django import forms
from django.contrib import messages
from django.core.exceptions import ValidationError
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext_lazy as _
from django.views.decorators.http import require_POST

from annotations.models import Dataset
from annotations.store import settled_labels
from inference.evaluation.gate import FEWEST_LABELS
from inference.models import ModelVersion
from inference.versions import deployments
from moderation.models import Role, Run
from moderation.pages.access import SignedInRequest, requires
from moderation.pages.listing import ListForm
from moderation.policy.wording import LANGUAGE_NAMES
from moderation.scoring.rescoring import outdated
from moderation.training.promotion import objections, roll_back
from moderation.training.runs import LEAST_EFFORT, MOST_EFFORT, request_run

MOST_COUNTED = 10_000


class TrainForm(forms.Form):
    dataset = forms.ModelChoiceField(
        Dataset.objects.order_by("-id").defer("summary"),
        label=_("Dataset"),
        empty_label=_("The labels as they stand now"),
        required=False,
    )
    languages = forms.MultipleChoiceField(
        label=_("Languages"),
        choices=LANGUAGE_NAMES,
        widget=forms.CheckboxSelectMultiple,
        help_text=_(
            "The new version serves these. Choose none, and it serves those that have labels."
        ),
        required=False,
    )
    encoder = forms.CharField(
        label=_("Encoder"),
        max_length=500,
        widget=forms.TextInput({"dir": "ltr", "spellcheck": "false"}),
        help_text=_(
            "A Hugging Face name, which is downloaded, or a folder on the training machine."
            " Leave it empty to continue from the live model."
        ),
        required=False,
    )
    effort = forms.FloatField(
        label=_("Effort"),
        initial=1,
        min_value=LEAST_EFFORT,
        max_value=MOST_EFFORT,
        help_text=_("At 2 it trains for twice as long."),
    )


@requires(Role.ADMIN)
def models(request: SignedInRequest) -> HttpResponse:
    form = TrainForm(request.POST if request.method == "POST" else None)
    if form.is_valid():
        try:
            return redirect("run", request_run(by=request.user, **form.cleaned_data).pk)
        except ValidationError as error:
            form.add_error(None, error)
    live = defaultdict(list)
    for each in deployments().values():
        live[each.version].append(each)
    runs, older = ListForm(request.GET).page_of(
        Run.objects.select_related("dataset", "version").defer("curve").order_by("-id")
    )
    tested = settled_labels().filter(example__split="test", by_model=False, suggested=False)
    context = {
        "form": form,
        "live": [(v, own, any(each.fallback_id for each in own)) for v, own in live.items()],
        "runs": [(run, run.version in live, objections(run)) for run in runs],
        "older": older,
        "active": Run.objects.filter(is_active=True).first(),
        "tested": tested[:FEWEST_LABELS].count(),
        "fewest": FEWEST_LABELS,
        "outdated": outdated()[:MOST_COUNTED].count(),
        "most_counted": MOST_COUNTED,
    }
    return render(request, "training/models.html", context)


@require_POST
@requires(Role.ADMIN)
def rollback(request: SignedInRequest, id: int) -> HttpResponse:
    if roll_back(get_object_or_404(ModelVersion, pk=id), by=request.user):
        messages.success(request, _("The earlier version is live again."))
    return redirect("models")
