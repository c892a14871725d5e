"""Erasure, legal holds and retention."""

from django import forms
from django.contrib import messages
from django.core.exceptions import PermissionDenied
from django.db.models import QuerySet
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext_lazy as _
from django.views.decorators.http import require_POST

from moderation.models import Controls, Post, Role, Source
from moderation.pages.access import SignedInRequest, requires
from moderation.pages.listing import ListForm
from moderation.pages.post_rows import rows_of, with_details
from moderation.privacy.erasure import erase
from moderation.privacy.holds import hold, lift_hold
from moderation.privacy.retention import older_than
from moderation.review.errors import ConflictError
from moderation.triage.controls import set_controls

PREVIEWED = 10


class RetentionForm(forms.Form):
    days = forms.IntegerField(
        label=_("Erase posts after this many days"),
        help_text=_("Leave it blank to keep them. Their training labels go with them."),
        min_value=1,
        max_value=36_500,
        initial=lambda: Controls.objects.get().retention_days,
        required=False,
    )


class ErasureForm(forms.Form):
    source = forms.ModelChoiceField(Source.objects.order_by("name"), label=_("Source"))
    by = forms.ChoiceField(
        label=_("Erase by"), choices={"external_id": _("Source's id"), "author": _("Author")}
    )
    q = forms.CharField(
        label=_("Id or author"),
        max_length=200,
        strip=False,
        widget=forms.TextInput({"dir": "auto"}),
    )

    def posts(self) -> QuerySet[Post]:
        given = self.cleaned_data
        return Post.objects.filter(
            source=given["source"], erased_at=None, **{given["by"]: given["q"]}
        )

    def clean(self) -> None:
        if not self.errors and not self.posts().exists():
            self.add_error("q", _("No post matches."))


@requires(Role.ADMIN)
def privacy(request: SignedInRequest) -> HttpResponse:
    form = RetentionForm(request.POST if request.method == "POST" else None)
    if form.is_valid():
        days = form.cleaned_data["days"]
        if days and "confirmed" not in request.POST and older_than(days).exists():
            return _confirm(request, older_than(days), form)
        set_controls(retention_days=days, by=request.user)
        messages.success(request, _("Saved."))
        return redirect("privacy")
    return _overview(request, form, ErasureForm())


@require_POST
@requires(Role.ADMIN)
def erasure(request: SignedInRequest) -> HttpResponse:
    form = ErasureForm(request.POST)
    if not form.is_valid():
        return _overview(request, RetentionForm(), form)
    if "confirmed" not in request.POST:
        return _confirm(request, form.posts(), form)
    counts = erase(form.posts(), cause="admin", by=request.user)
    done = _("Posts erased: %(erased)s. Kept by a legal hold: %(held)s.")
    messages.success(request, done % vars(counts))
    return redirect("privacy")


@require_POST
@requires(Role.SUPERVISOR)
def holding(request: SignedInRequest, id: int) -> HttpResponse:
    """Any supervisor can save a threat from erasure, but only an admin lets it go."""
    post = get_object_or_404(Post, pk=id)
    if "lift" in request.POST and not request.user.is_admin:
        raise PermissionDenied
    try:
        (lift_hold if "lift" in request.POST else hold)(post, by=request.user)
    except ConflictError as error:
        messages.error(request, str(error))
    return redirect("post", post.pk)


def _overview(
    request: SignedInRequest, retention: RetentionForm, form: ErasureForm
) -> HttpResponse:
    held, older = ListForm(request.GET).page_of(
        with_details(Post.objects.filter(held=True)).order_by("-id")
    )
    context = {
        "retention": retention,
        "form": form,
        "rows": rows_of(held, request.user),
        "older": older,
    }
    return render(request, "privacy/privacy.html", context)


def _confirm(request: SignedInRequest, posts: QuerySet[Post], form: forms.Form) -> HttpResponse:
    newest = list(with_details(posts).order_by("-id")[:PREVIEWED])
    context = {
        "form": form,
        "count": posts.count(),
        "held": posts.filter(held=True).count(),
        "rows": rows_of(newest, request.user),
    }
    return render(request, "privacy/confirm.html", context)
