"""Confirm a bulk decision, and reverse one, or a rule's."""

from uuid import uuid4

from django import forms
from django.contrib import messages
from django.core.exceptions import ValidationError
from django.core.paginator import Paginator
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse as url_for
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy
from django.views.decorators.http import require_POST, require_safe

from inference.models import ModelVersion
from moderation.find.bulk import decide_in_bulk
from moderation.find.reversal import count_standing, reverse
from moderation.models import (
    Action,
    Post,
    Role,
    Ruling,
)
from moderation.pages.access import SignedInRequest, requires
from moderation.pages.post_rows import rows_of, with_details
from moderation.pages.triage.posts import SearchForm
from moderation.policy.wording import VERDICT_NAMES
from moderation.review.outcomes import MOST_AT_ONCE

PREVIEWED, LISTED, MOST_COUNTED = 10, 50, 1000


class BulkForm(forms.Form):
    verdict = forms.ChoiceField(
        label=gettext_lazy("Verdict"),
        choices=[("", "–"), *VERDICT_NAMES.items(), ("other", gettext_lazy("Another reason"))],
    )
    action = forms.ChoiceField(label=gettext_lazy("Action"), choices=[("", "–"), *Action.choices])
    token = forms.UUIDField(widget=forms.HiddenInput)

    def clean(self) -> None:
        if [self.cleaned_data.get(name) for name in ("verdict", "action")] == ["other", "allow"]:
            raise ValidationError(_("Another reason can only hide or remove a post."))


@require_POST
@requires(Role.SUPERVISOR)
def bulk(request: SignedInRequest) -> HttpResponse:
    """The confirmation page fixes the wordings, so that what arrives later is not swept up."""
    if "everything" in request.POST:
        found = SearchForm(request.GET).posts().values_list("revision", flat=True)
        revisions = list(found[: MOST_AT_ONCE + 1])
    else:
        listed = ",".join(request.POST.getlist("revisions")).split(",")
        revisions = [int(pk) for pk in listed if pk.isdecimal() and len(pk) < 19]
    if not 0 < len(revisions) <= MOST_AT_ONCE:
        messages.error(request, _("Choose from 1 to 5,000 posts."))
        return redirect(f"{url_for('posts')}?{request.GET.urlencode()}")

    form = BulkForm(request.POST if "token" in request.POST else None, initial={"token": uuid4()})
    if form.is_valid():
        verdict, action, token = form.cleaned_data.values()
        decide_in_bulk(
            revisions, None if verdict == "other" else verdict, action, token=token, by=request.user
        )
        messages.success(request, _("Saved."))
        return redirect("rulings")
    posts = Post.objects.filter(revision__in=revisions).order_by("-id")
    context = {
        "form": form,
        "revisions": ",".join(map(str, revisions)),
        "count": posts.count(),
        "decided": posts.filter(decision__user__isnull=False).count(),
        "rows": rows_of(list(with_details(posts)[:PREVIEWED]), request.user),
    }
    return render(request, "triage/bulk.html", context)


@require_safe
@requires(Role.SUPERVISOR)
def rulings(request: SignedInRequest) -> HttpResponse:
    every = Ruling.objects.select_related("user", "version").order_by("-is_active", "-id")
    page = Paginator(every, LISTED).get_page(request.GET.get("page"))
    listed = every.filter(pk__in=[ruling.pk for ruling in page])
    unreversed = Ruling.objects.filter(reversed_at=None)
    context = {
        "page": page,
        "rulings": listed.annotate(standing=count_standing(MOST_COUNTED)),
        "most_counted": MOST_COUNTED,
        "versions": ModelVersion.objects.filter(pk__in=unreversed.values("version")),
    }
    return render(request, "triage/rulings.html", context)


@require_POST
@requires(Role.SUPERVISOR)
def reversal(request: SignedInRequest, id: int, field: str) -> HttpResponse:
    reverse(Ruling.objects.filter(**{field: id}), by=request.user)
    messages.success(request, _("Each post gets back its earlier decision, or goes to people."))
    return redirect("rulings")
