"""The admin's start page: add posts, and see the main figures."""

from typing import Any

from django import forms
from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.utils import timezone
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy
from django.views.decorators.http import require_POST, require_safe

from annotations.store import settled_labels
from inference.versions import serving
from moderation.intake.local import load_samples, paste_post
from moderation.intake.receive import MAX_TEXT
from moderation.language_model.health import is_failing
from moderation.models import Post, Role, Source, Task
from moderation.models.work import IS_LIVE
from moderation.pages.access import SignedInRequest, requires
from moderation.review.order import SCORING_PATIENCE, riskiest_first, unscored_since

# Counting stops here, so that the page costs the same on a site of any size.
MOST_COUNTED = 10_000


class PasteForm(forms.Form):
    text = forms.RegexField(
        r"\S",
        label=gettext_lazy("Text of the post"),
        max_length=MAX_TEXT,
        error_messages={"invalid": gettext_lazy("Type or paste some text.")},
        widget=forms.Textarea({"rows": 4, "dir": "auto"}),
    )


@requires(Role.MODERATOR)
def home(request: SignedInRequest) -> HttpResponse:
    if not request.user.is_admin:
        return redirect("review")
    form = PasteForm(request.POST if request.method == "POST" else None)
    if form.is_valid():
        paste_post(form.cleaned_data["text"])
        messages.success(request, _("Your post is queued. The riskiest waiting post comes first."))
        return redirect("review")
    context = {
        "form": form,
        "is_language_model_failing": is_failing(),
        "is_empty": not Post.objects.exists(),
        "has_samples": Source.objects.filter(kind=Source.Kind.SAMPLES).exists(),
    }
    return render(request, "home.html", context | _figures())


@require_safe
@requires(Role.ADMIN)
def figures(request: SignedInRequest) -> HttpResponse:
    return render(request, "figures.html", _figures())


def _figures() -> dict[str, Any]:
    overdue = unscored_since(timezone.now() - SCORING_PATIENCE).filter(line=Task.Line.LIVE)
    waiting = sum(tasks[:MOST_COUNTED].count() for tasks in (riskiest_first(), overdue))
    return {
        "waiting": min(waiting, MOST_COUNTED),
        "escalated": riskiest_first(Task.Line.ESCALATED).filter(IS_LIVE)[:MOST_COUNTED].count(),
        "labels": settled_labels()[:MOST_COUNTED].count(),
        "most_counted": MOST_COUNTED,
        "versions": dict.fromkeys(serving().values()),
    }


@require_POST
@requires(Role.ADMIN)
def samples(request: SignedInRequest) -> HttpResponse:
    if load_samples():
        messages.success(request, _("The samples are queued. They never become training labels."))
    return redirect("review")
