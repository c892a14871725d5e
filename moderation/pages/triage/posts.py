"""Find posts, and see one's history."""

from typing import Any

from django import forms
from django.db.models import QuerySet
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, render
from django.utils.translation import gettext_lazy
from django.views.decorators.http import require_safe

from moderation.find.search import find_posts
from moderation.models import (
    Action,
    Post,
    Role,
    Ruling,
    Source,
    Task,
    User,
)
from moderation.pages.access import SignedInRequest, requires
from moderation.policy.wording import LANGUAGE_NAMES
from moderation.wellbeing.limits import is_shielded_from

PAGE = 50
ANY = ("", gettext_lazy("Any"))


def _choice(label: Any, choices: Any) -> forms.ChoiceField:
    return forms.ChoiceField(label=label, choices=choices, required=False)


class SearchForm(forms.Form):
    q = forms.CharField(
        label=gettext_lazy("Search"),
        max_length=2000,
        required=False,
        widget=forms.SearchInput({"dir": "auto"}),
    )
    by = _choice(
        gettext_lazy("In"),
        {
            "text": gettext_lazy("Text"),
            "author": gettext_lazy("Author"),
            "link": gettext_lazy("Link"),
            "id": gettext_lazy("Source's id"),
            "thread": gettext_lazy("Thread's id"),
        },
    )
    state = _choice(
        gettext_lazy("Status"),
        [
            ANY,
            ("waiting", gettext_lazy("Waiting")),
            ("by_person", gettext_lazy("Decided by a person")),
            ("by_rule", gettext_lazy("Decided automatically")),
            ("unreviewed", gettext_lazy("Unreviewed")),
        ],
    )
    action = _choice(gettext_lazy("Action"), [ANY, *Action.choices])
    language = _choice(gettext_lazy("Language"), [ANY, *LANGUAGE_NAMES.items()])
    source = forms.ModelChoiceField(
        Source.objects.order_by("name"),
        label=gettext_lazy("Source"),
        empty_label=ANY[1],
        required=False,
    )
    hours = forms.IntegerField(
        label=gettext_lazy("Last hours"), min_value=1, max_value=100_000, required=False
    )
    ruling = forms.ModelChoiceField(Ruling.objects.all(), widget=forms.HiddenInput, required=False)
    before = forms.IntegerField(
        widget=forms.HiddenInput, min_value=1, max_value=2**62, required=False
    )

    def posts(self) -> QuerySet[Post]:
        """On every page."""
        if not self.is_valid():
            return Post.objects.none()
        given = {name: value for name, value in self.cleaned_data.items() if value}
        given.pop("before", None)
        return find_posts(**given)


def rows_of(posts: QuerySet[Post], user: User, most: int) -> list[dict[str, Any]]:
    related = posts.select_related("source", "revision", "decision__user", "decision__ruling")
    return [
        {"post": post, "task": task, "is_shielded": is_shielded_from(user, task)}
        for post in related.prefetch_related("revision__tasks")[:most]
        if post.revision
        for task in post.revision.tasks.all()
    ]


@require_safe
@requires(Role.SUPERVISOR)
def posts(request: SignedInRequest) -> HttpResponse:
    form = SearchForm(request.GET)
    found = form.posts()
    if before := form.cleaned_data.get("before"):
        found = found.filter(pk__lt=before)
    rows = rows_of(found, request.user, PAGE + 1)
    older = rows[PAGE - 1]["post"].pk if len(rows) > PAGE else None
    return render(request, "triage/posts.html", {"form": form, "rows": rows[:PAGE], "older": older})


@require_safe
@requires(Role.SUPERVISOR)
def post(request: SignedInRequest, id: int) -> HttpResponse:
    found = get_object_or_404(Post.objects.select_related("source"), pk=id)
    tasks = Task.objects.filter(revision__post=found).select_related("revision", "queue")
    tasks = tasks.prefetch_related("revision__decisions__user", "revision__decisions__ruling")
    wordings = [
        (task, is_shielded_from(request.user, task)) for task in tasks.order_by("-id")[:PAGE]
    ]
    return render(request, "triage/post.html", {"post": found, "wordings": wordings})
