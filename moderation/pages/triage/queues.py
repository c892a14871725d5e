"""The list of queues, and the admin's form for one."""

from typing import Any

from django import forms
from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy
from django.views.decorators.http import require_safe

from moderation.models import (
    Action,
    Queue,
    Role,
    User,
)
from moderation.pages.access import SignedInRequest, requires
from moderation.pages.fields import percent
from moderation.pages.triage.routes import described_routes
from moderation.policy.wording import VERDICT_NAMES
from moderation.triage.backlog import backlogs
from moderation.triage.fates import last_day
from moderation.triage.queues import save_queue
from moderation.triage.routing import queues_of


class QueueForm(forms.ModelForm):  # type: ignore[type-arg]
    target_minutes = forms.IntegerField(
        label=gettext_lazy("Time target, in minutes"), min_value=1, max_value=1_000_000
    )
    members = forms.ModelMultipleChoiceField(
        User.objects.filter(is_active=True).order_by("username"),
        label=gettext_lazy("Members"),
        help_text=gettext_lazy("Choose nobody, and everyone works it."),
        widget=forms.CheckboxSelectMultiple,
        required=False,
    )
    opinion_percent = percent(
        gettext_lazy("Posts that get several opinions, in percent"),
        least=0,
        help_text=gettext_lazy("If they disagree, one more person settles it."),
    )
    opinions = forms.TypedChoiceField(
        label=gettext_lazy("Opinions on each"), choices={2: "2", 3: "3"}, coerce=int
    )
    retired = forms.BooleanField(
        label=gettext_lazy("Retired"),
        help_text=gettext_lazy("Its rules are deleted, and its posts go to the other queues."),
        required=False,
    )

    class Meta:
        model = Queue
        fields = (
            "name",
            "order",
            "target_minutes",
            "members",
            "opinion_percent",
            "opinions",
            "retired",
        )

    def __init__(self, *args: Any, **options: Any) -> None:
        super().__init__(*args, **options)
        self.fields["order"].help_text = _(
            "The model learns most from the posts that it is least certain of."
            " Threats still come first."
        )
        for verdict, name in VERDICT_NAMES.items():
            self.fields[verdict] = forms.ChoiceField(
                label=_("Action proposed for: %(verdict)s") % {"verdict": name},
                choices=Action.choices,
                initial=self.instance.policy[verdict],
            )
        self.order_fields(["name", "order", "target_minutes", "members", *VERDICT_NAMES])
        if self.instance.is_default:
            del self.fields["members"]
        if self.instance.is_default or self.instance.collection_id or not self.instance.pk:
            del self.fields["retired"]


@require_safe
@requires(Role.MODERATOR)
def queues(request: SignedInRequest) -> HttpResponse:
    user = request.user
    own = queues_of(user)
    context: dict[str, Any] = {
        "backlogs": backlogs(
            (Queue.objects.all() if user.is_supervisor else own).filter(retired=False)
        ),
        "own": own,
        "day": dict(last_day()) if user.is_supervisor else None,
    }
    if request.htmx:
        return render(request, "triage/backlog.html", context)
    if user.is_admin:
        context |= {"routes": described_routes(), "retired": Queue.objects.filter(retired=True)}
    return render(request, "triage/queues.html", context)


@requires(Role.ADMIN)
def queue(request: SignedInRequest, id: int | None = None) -> HttpResponse:
    edited = get_object_or_404(Queue, pk=id) if id else Queue()
    title = edited.name or _("New queue")
    form = QueueForm(request.POST or None, instance=edited)
    if form.is_valid():
        edited.policy = {verdict: form.cleaned_data[verdict] for verdict in VERDICT_NAMES}
        save_queue(edited, form.cleaned_data.get("members", ()), by=request.user)
        messages.success(request, _("Saved."))
        return redirect("queues")
    return render(request, "triage/form.html", {"form": form, "title": title})
