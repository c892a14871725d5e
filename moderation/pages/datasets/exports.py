"""Follow, download and delete exports."""

from typing import Any

from django.core.files.storage import default_storage
from django.http import FileResponse, Http404, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST, require_safe

from annotations.formats.catalogue import FORMATS
from annotations.models import Dataset
from moderation.exports.files import download_stem, stored_name
from moderation.exports.jobs import delete_export, log_download, request_export
from moderation.exports.options import Options
from moderation.models import Export, Role
from moderation.pages.access import SignedInRequest, requires
from moderation.pages.datasets.forms import SCHEME_NAMES


def listing(dataset: Dataset | None) -> dict[str, Any]:
    """A dataset's exports, or those of the current labels."""
    found = Export.objects.filter(dataset=dataset).select_related("user").order_by("-id")
    return {
        "dataset": dataset,
        "exports": [(each, *_named(each)) for each in found],
        "is_building": any(each.is_pending for each in found),
    }


def _named(export: Export) -> tuple[str, list[Any]]:
    options = Options(**export.options)
    return FORMATS[options.format].title, [SCHEME_NAMES[name] for name in options.schemes]


@require_safe
@requires(Role.ADMIN)
def exports(request: SignedInRequest, id: int | None = None) -> HttpResponse:
    dataset = None if id is None else get_object_or_404(Dataset, pk=id)
    return render(request, "datasets/exports.html", listing(dataset))


@require_POST
@requires(Role.ADMIN)
def export(request: SignedInRequest, id: int) -> HttpResponse:
    found = get_object_or_404(Export, pk=id)
    if request.POST.get("do") == "repeat":
        request_export(found.dataset, Options(**found.options), by=request.user)
    delete_export(found, by=request.user)
    return redirect("dataset", found.dataset_id) if found.dataset_id else redirect("datasets")


@require_safe
@requires(Role.ADMIN)
def download(request: SignedInRequest, id: int) -> FileResponse:
    found = get_object_or_404(Export, pk=id, state=Export.State.READY)
    try:
        file = default_storage.open(stored_name(found.token))
    except FileNotFoundError as error:
        raise Http404 from error
    log_download(found, by=request.user)
    name = f"{download_stem(found)}-{found.options['format']}.zip"
    return FileResponse(file, as_attachment=True, filename=name)
