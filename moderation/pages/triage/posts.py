"""Find posts, and see one's history."""

from django import forms
from django.db.models import QuerySet
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, render
from django.utils.translation import gettext_lazy
from django.views.decorators.http import require_safe

from annotations.models import Term
from moderation.find.search import find_posts
from moderation.log.timeline import timeline
from moderation.models import (
    Action,
    Appeal,
    Gold,
    Post,
    Role,
    Ruling,
    Source,
    Task,
)
from moderation.pages.access import SignedInRequest, requires
from moderation.pages.fields import ANY, choice, one_of, search_field
from moderation.pages.listing import PAGE, ListForm
from moderation.pages.post_rows import rows_of, with_details
from moderation.policy.wording import LANGUAGE_NAMES
from moderation.review.context import report_reasons
from moderation.supervision.comparison import against_model, compare
from moderation.supervision.gold import can_be_gold
from moderation.wellbeing.limits import is_shielded_from


class SearchForm(ListForm):
    q = search_field()
    by = choice(
        gettext_lazy("In"),
        {
            "text": gettext_lazy("Text"),
            "author": gettext_lazy("Author"),
            "link": gettext_lazy("Link"),
            "id": gettext_lazy("Source's id"),
            "thread": gettext_lazy("Thread's id"),
        },
    )
    state = choice(
        gettext_lazy("Status"),
        [
            ANY,
            ("waiting", gettext_lazy("Waiting")),
            ("by_person", gettext_lazy("Decided by a person")),
            ("by_rule", gettext_lazy("Decided automatically")),
            ("unreviewed", gettext_lazy("Unreviewed")),
        ],
    )
    action = choice(gettext_lazy("Action"), [ANY, *Action.choices])
    language = choice(gettext_lazy("Language"), [ANY, *LANGUAGE_NAMES.items()])
    source = one_of(Source.objects.order_by("name"), gettext_lazy("Source"))
    hours = forms.IntegerField(
        label=gettext_lazy("Last hours"), min_value=1, max_value=100_000, required=False
    )
    ruling = forms.ModelChoiceField(Ruling.objects.all(), widget=forms.HiddenInput, required=False)

    def posts(self) -> QuerySet[Post]:
        """On every page."""
        return find_posts(**self.filters)[0] if self.is_valid() else Post.objects.none()


@require_safe
@requires(Role.SUPERVISOR)
def posts(request: SignedInRequest) -> HttpResponse:
    form = SearchForm(request.GET)
    matching, is_by_index = find_posts(**form.filters)
    found, older = form.search_page(with_details(matching), is_by_index=is_by_index)
    context = {"form": form, "rows": rows_of(found, request.user), "older": older}
    return render(request, "triage/posts.html", context)


@require_safe
@requires(Role.SUPERVISOR)
def post(request: SignedInRequest, id: int) -> HttpResponse:
    found = get_object_or_404(with_details(Post.objects.all()), pk=id)
    tasks = Task.of_posts.filter(revision__post=found).select_related("revision", "queue")
    context = {
        "post": found,
        "wordings": [
            (task, is_shielded_from(request.user, task)) for task in tasks.order_by("-id")[:PAGE]
        ],
        "steps": timeline(found),
        "appeal": Appeal.objects.filter(revision=found.revision_id).first(),
        "reports": report_reasons(found),
        "is_gold": Gold.objects.filter(revision=found.revision_id).exists(),
        "can_be_gold": can_be_gold(found),
    }
    if decision := found.decision:
        sides = against_model(decision)
        context["sides"] = compare(decision.revision.text, sides, list(Term.objects.all()))
    return render(request, "triage/post.html", context)
