"""The admin's page that asks for synthetic examples."""

from django.core.exceptions import ValidationError
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from moderation.language_model.commissions import cancel, commission, open_commissions
from moderation.language_model.health import explained, is_failing
from moderation.models import Commission, LanguageModel, Queue, Role, Source
from moderation.pages.access import SignedInRequest, requires
from moderation.pages.language_model.forms import CommissionForm
from moderation.pages.listing import ListForm


@requires(Role.ADMIN)
def synthetic(request: SignedInRequest) -> HttpResponse:
    form = CommissionForm(request.POST if request.method == "POST" else None)
    if form.is_valid():
        try:
            commission(**form.cleaned_data, by=request.user)
            return redirect("synthetic")
        except ValidationError as error:
            form.add_error(None, error)
    jobs, older = ListForm(request.GET).page_of(
        Commission.objects.select_related("term").order_by("-id")
    )
    context = {
        "form": form,
        "url": LanguageModel.objects.values_list("url", flat=True).first(),
        "is_language_model_failing": is_failing(),
        "jobs": [(job, explained(job.fault)) for job in jobs],
        "older": older,
        "is_writing": open_commissions().exists(),
        "queue": Queue.objects.filter(collection__kind=Source.Kind.SYNTHETIC).first(),
    }
    return render(request, "language_model/synthetic.html", context)


@require_POST
@requires(Role.ADMIN)
def cancellation(request: SignedInRequest, id: int) -> HttpResponse:
    cancel(get_object_or_404(Commission, pk=id).pk)
    return redirect("synthetic")
