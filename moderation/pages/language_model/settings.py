"""The admin's page that sets the language model, and says how it is doing."""

import time

from django.contrib import messages
from django.db.models import Count, Q
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.debug import sensitive_post_parameters
from django.views.decorators.http import require_POST

from inference.language_model.client import LanguageModelError
from moderation.language_model.health import explained
from moderation.language_model.settings import remove_language_model, set_language_model
from moderation.language_model.trial import try_out
from moderation.models import LanguageModel, Queue, Role, Task
from moderation.models.work import IS_IN_BACKLOG
from moderation.pages.access import SignedInRequest, requires
from moderation.pages.language_model.forms import LanguageModelForm
from moderation.policy.wording import VERDICT_NAMES


@sensitive_post_parameters("key")
@requires(Role.ADMIN)
def language_model(request: SignedInRequest) -> HttpResponse:
    # Without the key, so that no template can show it.
    shown = ("url", "name", "seconds", "shots", "answered_at", "failures", "fault", "status")
    model = LanguageModel.objects.values(*shown).first()
    queues = list(Queue.objects.filter(has_suggestions=True))
    initial = {**(model or {}), "queues": queues}
    form = LanguageModelForm(request.POST if request.method == "POST" else None, initial=initial)
    if form.is_valid():
        set_language_model(**form.cleaned_data, by=request.user)
        messages.success(request, _("Saved."))
        return redirect("language-model")
    waiting = Task.objects.filter(IS_IN_BACKLOG, state=Task.State.WAITING, queue__in=queues)
    is_answered = Q(revision__suggestion__retry_at=None)
    counts = waiting.filter(revision__suggestion__isnull=False).aggregate(
        suggested=Count("id", filter=is_answered), put_off=Count("revision__suggestion__retry_at")
    )
    context = {
        "form": form,
        "model": model,
        "fault": explained(model["fault"], model["status"]) if model else "",
        "has_key": LanguageModel.objects.exclude(key="").exists(),
        **counts,
    }
    return render(request, "language_model/settings.html", context)


@require_POST
@requires(Role.ADMIN)
def test(request: SignedInRequest) -> HttpResponse:
    started = time.monotonic()
    try:
        label = try_out(get_object_or_404(LanguageModel))
    except LanguageModelError as error:
        messages.error(request, f"{_('The test failed.')} {explained(error.fault, error.status)}")
    else:
        said = _("It labelled a made-up insult in %(seconds).1f s: %(verdict)s. Spans: %(spans)s.")
        facts = {
            "seconds": time.monotonic() - started,
            "verdict": VERDICT_NAMES[str(label.verdict)],
            "spans": len(label.spans or ()),
        }
        messages.success(request, said % facts)
    return redirect("language-model")


@require_POST
@requires(Role.ADMIN)
def removal(request: SignedInRequest) -> HttpResponse:
    remove_language_model(by=request.user)
    return redirect("language-model")
