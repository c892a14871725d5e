"""The admin's pages of endpoints and their deliveries."""

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from moderation.models import Delivery, Endpoint, Role, Source
from moderation.pages.access import SignedInRequest, requires
from moderation.pages.webhooks.deliveries import deliveries_context
from moderation.pages.webhooks.forms import DeliveriesForm, EndpointForm, NewEndpointForm
from moderation.webhooks import endpoints
from moderation.webhooks.health import given_up, with_health


@requires(Role.ADMIN)
def webhooks(request: SignedInRequest) -> HttpResponse:
    form = NewEndpointForm(request.POST if request.method == "POST" else None)
    if form.is_valid():
        return _show_secret(request, *endpoints.add_endpoint(**form.cleaned_data, by=request.user))
    context = {
        "form": form,
        "endpoints": with_health().order_by("source__name", "id"),
        "has_sources": Source.objects.filter(kind=Source.Kind.PLATFORM).exists(),
    }
    return render(request, "webhooks/list.html", context)


@requires(Role.ADMIN)
def webhook(request: SignedInRequest, id: int) -> HttpResponse:
    endpoint = get_object_or_404(with_health(), pk=id)
    initial = {"url": endpoint.url, "types": endpoint.types}
    form = EndpointForm(request.POST if request.method == "POST" else None, initial=initial)
    if form.is_valid():
        endpoints.change_endpoint(endpoint, **form.cleaned_data, by=request.user)
        messages.success(request, _("Saved."))
        return redirect("webhook", id)
    context = deliveries_context(endpoint, DeliveriesForm(request.GET))
    return render(request, "webhooks/endpoint.html", context | {"form": form})


@require_POST
@requires(Role.ADMIN)
def test(request: SignedInRequest, id: int) -> HttpResponse:
    endpoints.send_test(get_object_or_404(Endpoint, pk=id))
    return redirect("webhook", id)


@require_POST
@requires(Role.ADMIN)
def switch(request: SignedInRequest, id: int) -> HttpResponse:
    change = endpoints.pause if "pause" in request.POST else endpoints.resume
    change(get_object_or_404(Endpoint, pk=id), by=request.user)
    return redirect("webhook", id)


@require_POST
@requires(Role.ADMIN)
def replay(request: SignedInRequest, id: int, delivery: int | None = None) -> HttpResponse:
    """One delivery, or all that were given up."""
    endpoint = get_object_or_404(Endpoint, pk=id)
    chosen = given_up() if delivery is None else Delivery.objects.filter(pk=delivery)
    count = endpoints.replay(endpoint, chosen, by=request.user)
    messages.success(request, _("Events queued again: %(count)s") % {"count": count})
    return redirect("webhook", id)


@require_POST
@requires(Role.ADMIN)
def rotation(request: SignedInRequest, id: int) -> HttpResponse:
    endpoint = get_object_or_404(Endpoint, pk=id)
    secret = endpoints.rotate_secret(endpoint, by=request.user)
    return _show_secret(request, endpoint, secret, is_rotated=True)


@require_POST
@requires(Role.ADMIN)
def removal(request: SignedInRequest, id: int) -> HttpResponse:
    endpoints.remove_endpoint(get_object_or_404(Endpoint, pk=id), by=request.user)
    messages.success(request, _("The webhook is deleted."))
    return redirect("webhooks")


def _show_secret(
    request: SignedInRequest, endpoint: Endpoint, secret: str, *, is_rotated: bool = False
) -> HttpResponse:
    # No redirect, so that there is no page which shows it a second time.
    context = {"endpoint": endpoint, "secret": secret, "is_rotated": is_rotated}
    return render(request, "webhooks/secret.html", context)
