"""The gold posts, and how people do on each."""

from django.contrib import messages
from django.db.models import Count
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST, require_safe

from moderation.models import Controls, Post, Role
from moderation.pages.access import SignedInRequest, requires
from moderation.pages.listing import ListForm
from moderation.pages.post_rows import rows_of, with_details
from moderation.review.errors import ConflictError
from moderation.supervision.gold import IS_RIGHT, gold_answers, listed_gold, mark_gold, unmark_gold


@require_safe
@requires(Role.SUPERVISOR)
def gold(request: SignedInRequest) -> HttpResponse:
    posts = Post.objects.filter(revision__in=listed_gold().values("revision")).order_by("-id")
    page, older = ListForm(request.GET).page_of(with_details(posts))
    answers = gold_answers().filter(revision__post__in=page).values_list("revision")
    counted = answers.annotate(right=Count("id", filter=IS_RIGHT), total=Count("id"))
    scores = {pk: own for pk, *own in counted}
    rows = rows_of(page, request.user)
    for row in rows:
        row["right"], row["answers"] = scores.get(row["post"].revision_id, (0, 0))
    context = {"rows": rows, "older": older, "percent": Controls.objects.get().gold_percent}
    return render(request, "supervision/gold.html", context)


@require_POST
@requires(Role.SUPERVISOR)
def marking(request: SignedInRequest, id: int) -> HttpResponse:
    post = get_object_or_404(Post, pk=id)
    try:
        (unmark_gold if "unmark" in request.POST else mark_gold)(post, by=request.user)
    except ConflictError as error:
        messages.error(request, str(error))
    return redirect("post", post.pk)
