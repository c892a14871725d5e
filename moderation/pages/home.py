"""The admin's start page: add posts, and take the labels away."""

from django import forms
from django.contrib import messages
from django.http import HttpResponse, StreamingHttpResponse
from django.shortcuts import redirect, render
from django.utils import timezone
from django.views.decorators.http import require_POST, require_safe

from annotations.export import settled_labels
from inference.versions import live_version
from moderation.exports import export_labels
from moderation.intake.local import load_samples, paste_post
from moderation.intake.receive import MAX_TEXT
from moderation.models import Post, Role, Source
from moderation.pages.access import SignedInRequest, requires
from moderation.review.leases import riskiest_first

# Counting stops here, so that the page costs the same on a site of any size.
MOST_COUNTED = 10_000


class PasteForm(forms.Form):
    text = forms.RegexField(
        r"\S",
        label="Text of the post",
        max_length=MAX_TEXT,
        error_messages={"invalid": "Type or paste some text."},
        widget=forms.Textarea({"rows": 4, "dir": "auto"}),
    )


@requires(Role.MODERATOR)
def home(request: SignedInRequest) -> HttpResponse:
    if not request.user.is_admin:
        return redirect("review")
    form = PasteForm(request.POST if request.method == "POST" else None)
    if form.is_valid():
        paste_post(form.cleaned_data["text"])
        messages.success(request, "Your post is queued. The riskiest waiting post comes first.")
        return redirect("review")
    context = {
        "form": form,
        "is_empty": not Post.objects.exists(),
        "has_samples": Post.objects.filter(source__kind=Source.Kind.SAMPLES).exists(),
        "waiting": riskiest_first()[:MOST_COUNTED].count(),
        "labels": settled_labels()[:MOST_COUNTED].count(),
        "most_counted": MOST_COUNTED,
        "version": live_version(),
    }
    return render(request, "home.html", context)


@require_POST
@requires(Role.ADMIN)
def samples(request: SignedInRequest) -> HttpResponse:
    if added := load_samples():
        messages.success(
            request, f"{added} sample posts added. They stay out of the training labels."
        )
    return redirect("review")


@require_safe
@requires(Role.ADMIN)
def labels(request: SignedInRequest) -> StreamingHttpResponse:
    name = f"hakem-labels-{timezone.now():%Y-%m-%d}.jsonl"
    return StreamingHttpResponse(
        export_labels(by=request.user),
        content_type="application/jsonl; charset=utf-8",
        headers={"Content-Disposition": f'attachment; filename="{name}"'},
    )
