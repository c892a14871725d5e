"""The admin's list of sources and their keys."""

from django import forms
from django.contrib import messages
from django.db.models import Prefetch
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy
from django.views.decorators.http import require_POST

from moderation.intake.sources import set_drop_in_queueing
from moderation.models import Role, Source
from moderation.pages.access import SignedInRequest, requires
from moderation.people.keys import add_source_key, live_keys


class SourceForm(forms.Form):
    name = forms.CharField(label=gettext_lazy("Name"), max_length=100)


@requires(Role.ADMIN)
def sources(request: SignedInRequest) -> HttpResponse:
    form = SourceForm(request.POST if request.method == "POST" else None)
    if form.is_valid():
        name = form.cleaned_data["name"]
        # No redirect, since the key would have to be stored somewhere to cross it.
        context = {"name": name, "secret": add_source_key(name, by=request.user)}
        return render(request, "manage/key.html", context)
    platforms = Source.objects.filter(kind=Source.Kind.PLATFORM).order_by("name")
    listed = platforms.prefetch_related(Prefetch("keys", live_keys()))
    return render(request, "manage/sources.html", {"form": form, "sources": listed})


@require_POST
@requires(Role.ADMIN)
def queueing(request: SignedInRequest, id: int) -> HttpResponse:
    source = get_object_or_404(Source, pk=id, kind=Source.Kind.PLATFORM)
    set_drop_in_queueing(source, is_on=request.POST.get("queue") == "on", by=request.user)
    messages.success(request, _("Saved."))
    return redirect("sources")
