"""The admin's frozen datasets."""

from typing import Any

from django.core.exceptions import ValidationError
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render

from annotations.models import Dataset
from annotations.store import settled_labels
from moderation.datasets.freezing import freeze
from moderation.datasets.summary import erased_counts, previous_version, summary_of
from moderation.exports.jobs import request_export
from moderation.models import Role
from moderation.pages.access import SignedInRequest, requires
from moderation.pages.datasets.balance import balance_tables, described_filters
from moderation.pages.datasets.exports import listing
from moderation.pages.datasets.forms import ExportForm, FreezeForm


@requires(Role.ADMIN)
def datasets(request: SignedInRequest) -> HttpResponse:
    erased = erased_counts()
    frozen = Dataset.objects.order_by("-id")
    context = {
        "datasets": [(each, summary_of(each), erased.get(each.pk, 0)) for each in frozen],
        "has_labels": settled_labels().exists(),
    }
    return _with_exports(request, None, "datasets/datasets.html", context)


@requires(Role.ADMIN)
def dataset(request: SignedInRequest, id: int) -> HttpResponse:
    shown = get_object_or_404(Dataset, pk=id)
    previous = previous_version(shown)
    context = {
        "previous": previous,
        "summary": summary_of(shown),
        "erased": erased_counts().get(shown.pk, 0),
        "filters": described_filters(shown),
        "tables": balance_tables(shown, previous),
    }
    return _with_exports(request, shown, "datasets/dataset.html", context)


def _with_exports(
    request: SignedInRequest, shown: Dataset | None, template: str, context: dict[str, Any]
) -> HttpResponse:
    form = ExportForm(request.POST if request.method == "POST" else None)
    if form.is_valid():
        request_export(shown, form.options, by=request.user)
        return redirect(request.path)
    return render(request, template, context | listing(shown) | {"form": form})


@requires(Role.ADMIN)
def new_dataset(request: SignedInRequest) -> HttpResponse:
    name = request.GET.get("name", "").replace("\0", "")
    last = Dataset.objects.filter(name=name).order_by("version").last()
    initial = {"name": last.name, **last.filters} if last else {}
    form = FreezeForm(request.POST if request.method == "POST" else None, initial=initial)
    if form.is_valid():
        try:
            frozen = freeze(form.cleaned_data["name"], form.filters(), by=request.user)
        except ValidationError as error:
            form.add_error(None, error)
        else:
            return redirect("dataset", frozen.pk)
    return render(request, "datasets/freeze.html", {"form": form})
