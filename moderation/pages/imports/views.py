"""The admin's pages for importing a file."""

from django.core.exceptions import ValidationError
from django.core.paginator import Paginator
from django.http import HttpResponse, StreamingHttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.http import content_disposition_header
from django.views.decorators.http import require_POST
from django_htmx.http import HttpResponseClientRefresh

from moderation.imports.background import is_held_up
from moderation.imports.bad_rows import bad_row_lines
from moderation.imports.jobs import accept_upload, default_name, end_import, start_import
from moderation.models import Import, Role, Task
from moderation.pages.access import SignedInRequest, requires
from moderation.pages.imports.choices import choices
from moderation.pages.imports.forms import LabelsForm, PostsForm, UploadForm
from moderation.pages.imports.preview import Preview
from moderation.pages.imports.wording import COUNT_NAMES
from moderation.wellbeing.limits import is_shielded_from

LISTED = 25


@requires(Role.ADMIN)
def imports(request: SignedInRequest) -> HttpResponse:
    form = UploadForm(request.POST, request.FILES) if request.method == "POST" else UploadForm()
    if form.is_valid():
        return redirect("import", accept_upload(**form.cleaned_data, by=request.user).pk)
    jobs = Import.objects.select_related("source").order_by("-id")
    page = Paginator(jobs, LISTED).get_page(request.GET.get("page"))
    return render(request, "imports/list.html", {"form": form, "jobs": page})


@requires(Role.ADMIN)
def one_import(request: SignedInRequest, id: int) -> HttpResponse:
    job = get_object_or_404(Import, pk=id)
    if job.state == Import.State.DRAFT:
        return _draft(request, job)
    if request.method == "POST":
        return HttpResponseClientRefresh() if request.htmx else redirect("import", job.pk)
    context = {
        "job": job,
        "counts": [(COUNT_NAMES[name], count) for name, count in job.counts.items()],
        "bad_rows": job.bad_rows.order_by("id")[:LISTED],
        "is_held_up": job.state == Import.State.RUNNING and job.upload and is_held_up(job),
    }
    return render(request, "imports/progress.html", context)


def _draft(request: SignedInRequest, job: Import) -> HttpResponse:
    is_starting = "start" in request.POST and not request.htmx
    kind = PostsForm if job.kind == Import.Kind.POSTS else LabelsForm
    form = kind(request.POST if is_starting else None, initial={"name": default_name(job.name)})
    with job.upload.open("rb") as file:
        preview = Preview(job, file, request.POST)
    if form.is_valid() and preview.is_ready:
        try:
            form.apply(job, by=request.user)
        except ValidationError as error:
            form.add_error(None, error.messages)
        else:
            start_import(job, preview.options)
            return redirect("import", job.pk)
    context = {"job": job, "form": form, "preview": preview, "choices": choices(preview)}
    # Nothing here has been scored, so it is shielded as an unscored post is.
    shield = {"is_shielded": is_shielded_from(request.user, Task())}
    return render(request, "imports/draft.html", context | shield)


@require_POST
@requires(Role.ADMIN)
def cancellation(request: SignedInRequest, id: int) -> HttpResponse:
    job = get_object_or_404(Import, pk=id)
    end_import(job, Import.State.CANCELLED, by=request.user)
    return redirect("imports") if job.state == Import.State.DRAFT else redirect("import", id)


@requires(Role.ADMIN)
def bad_rows(request: SignedInRequest, id: int) -> StreamingHttpResponse:
    job = get_object_or_404(Import, pk=id)
    disposition = content_disposition_header(True, f"{default_name(job.name)}-bad-rows.csv")
    headers = {"Content-Type": "text/csv; charset=utf-8", "Content-Disposition": disposition}
    return StreamingHttpResponse(bad_row_lines(job), headers=headers)
