"""Pile-ons, watched threads and watch terms."""

from datetime import timedelta
from typing import Any

from django import forms
from django.contrib import messages
from django.core.exceptions import ValidationError
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils import timezone
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy
from django.views.decorators.http import require_POST

from annotations.models import Term
from inference.bundled import WRITTEN_IN
from moderation.models import (
    Role,
    Source,
    WatchTerm,
)
from moderation.pages.access import SignedInRequest, requires
from moderation.pages.fields import ANY
from moderation.policy.wording import LANGUAGE_NAMES
from moderation.watch.lists import active_terms, active_threads, end_watch, watch_term, watch_thread
from moderation.watch.pile_ons import hottest


def _categories() -> list[tuple[int, str]]:
    terms = Term.objects.filter(kind=Term.Kind.CATEGORY, retired=False)
    return [(term.pk, term.name) for term in terms]


class TermForm(forms.Form):
    phrase = forms.CharField(
        label=gettext_lazy("Word or phrase"),
        help_text=gettext_lazy("Give its plain form. Suffixes, prefixes and disguises match too."),
        max_length=100,
        widget=forms.TextInput({"dir": "auto"}),
    )
    category_id = forms.TypedChoiceField(
        label=gettext_lazy("Category"), choices=_categories, coerce=int
    )
    language = forms.ChoiceField(
        label=gettext_lazy("Language"),
        choices=[
            ANY,
            *((code, LANGUAGE_NAMES[code]) for code in WRITTEN_IN),
        ],
        required=False,
    )
    exact = forms.BooleanField(label=gettext_lazy("Without suffixes or prefixes"), required=False)
    days = forms.IntegerField(
        label=gettext_lazy("For how many days"), min_value=1, max_value=365, initial=30
    )


class ThreadForm(forms.Form):
    source = forms.ModelChoiceField(Source.objects.all())
    thread_id = forms.CharField(max_length=200, strip=False)
    hours = forms.IntegerField(min_value=1, max_value=24 * 30)


@requires(Role.SUPERVISOR)
def watch(request: SignedInRequest) -> HttpResponse:
    form = TermForm(request.POST or None)
    if form.is_valid():
        values = dict(form.cleaned_data)
        until = timezone.now() + timedelta(days=values.pop("days"))
        try:
            watch_term(WatchTerm(**values, expires_at=until, user=request.user))
        except ValidationError as error:
            form.add_error("phrase", error.messages)
        else:
            messages.success(request, _("Saved. Matches from the last 3 days are being queued."))
            return redirect("watch")
    watched = active_threads()
    keys = {(thread.source_id, thread.thread_id) for thread in watched}
    context = {
        "threads": [
            (each, (each["source"], each["name"]) in keys) for each in hottest("thread_id")
        ],
        "authors": hottest("author"),
        "watched": watched,
        "terms": active_terms().order_by("-id"),
        "form": form,
    }
    return render(request, "triage/watch.html", context)


@require_POST
@requires(Role.SUPERVISOR)
def thread(request: SignedInRequest) -> HttpResponse:
    form = ThreadForm(request.POST)
    if form.is_valid():
        watch_thread(**form.cleaned_data, by=request.user)
        messages.success(request, _("The thread's posts are going to review."))
    else:
        messages.error(request, _("Choose a thread, and up to 720 hours."))
    return redirect("watch")


@require_POST
@requires(Role.SUPERVISOR)
def ending(request: SignedInRequest, id: int, kind: Any) -> HttpResponse:
    end_watch(get_object_or_404(kind, pk=id), by=request.user)
    return redirect("watch")
