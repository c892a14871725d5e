"""One leased post, as the desk shows it."""

from collections.abc import Mapping
from typing import Any

from django.http import HttpResponse
from django.shortcuts import render
from django.utils.translation import gettext as _

from annotations.label import MAX_INTENSITY, TERM_FIELDS, Label
from annotations.models import Term
from inference.identities import usual_targets
from moderation.models import Action, Decision, Queue, Review, Task
from moderation.pages.access import SignedInRequest
from moderation.policy.wording import VERDICT_NAMES
from moderation.review.context import (
    earlier_decisions,
    escalations,
    opinions_on_show,
    report_reasons,
    shown_kind,
)
from moderation.review.copies import copy_ids, threads_of_copies
from moderation.supervision.comparison import Side, against_model, compare
from moderation.watch.lists import watchlist
from moderation.wellbeing.exposure import is_severe
from moderation.wellbeing.limits import wellbeing_of


def render_post(request: SignedInRequest, review: Review) -> HttpResponse:
    task, revision = review.task, review.task.revision
    predicted = review.prediction.value if review.prediction else {}
    drafted = (review.draft and review.draft.value) or {}
    wellbeing = wellbeing_of(request.user)
    kind, opinions = shown_kind(task), opinions_on_show(task)
    terms = _terms([drafted, *(each.value for each in opinions)])
    sides = _sides(review, opinions)
    is_blind = not predicted and (task.reason == Task.Reason.SURVEY or revision.post.blind)
    matches = watchlist().find(revision.text, revision.language)
    copies = len(copy_ids(review))
    context = terms | {
        "copies": copies,
        "threads": threads_of_copies(review) if copies else (),
        "watched": dict.fromkeys(match.term for match in matches),
        "folds_context": wellbeing.mask_spans or wellbeing.cover_severe,
        "review": review,
        "revision": revision,
        "post": revision.post,
        "predicted": predicted,
        "drafted": drafted,
        "summary": [term.name for field in terms for term in _named(terms, field, drafted)],
        "kind": kind,
        "is_blind": is_blind,
        "sides": compare(revision.text, sides, [term for own in terms.values() for term in own]),
        # Covering only the severe ones would give a hidden prediction away.
        "covered": wellbeing.cover_severe and (is_blind or _may_be_severe(review)),
        "earlier": earlier_decisions(revision.post),
        "escalations": () if task.kind == Task.Kind.GOLD else escalations(revision.post),
        "reports": report_reasons(revision.post),
        "verdicts": VERDICT_NAMES,
        "actions": Action.choices,
        "intensities": range(1, MAX_INTENSITY + 1),
        "for_script": {
            "draft": f"{review.user_id}-{review.task_id}",
            "text": revision.text,
            "kind": kind,
            "start": _start(review, opinions),
            "sides": [_editable(side.value, task.queue) for side in sides],
            "masks": _masks(review, sides),
            "matches": [{"start": start, "end": end} for start, end, _ in matches],
            "policy": task.queue.policy,
            "usualTargets": _usual_targets(terms),
            "masked": wellbeing.mask_spans,
        },
    }
    return render(request, "review/post.html", context)


def _sides(review: Review, opinions: list[Decision]) -> list[Side]:
    """Only a supervisor is told whose decision it is."""
    if review.task.kind == Task.Kind.ADJUDICATION:
        title = _("Opinion %(number)s")
        return [Side.of(title % {"number": n}, vote) for n, vote in enumerate(opinions, 1)]
    if review.task.kind == Task.Kind.AUDIT:
        return against_model(opinions[0])
    return [Side.of(_("The decision under appeal"), decision) for decision in opinions]


def _start(review: Review, opinions: list[Decision]) -> dict[str, Any] | None:
    """The label that the form begins with. An adjudicator is not nudged towards any."""
    if review.task.kind == Task.Kind.ADJUDICATION:
        return None
    if opinions:
        return _editable(Side.of("", opinions[0]).value, review.task.queue)
    if review.suggestion:
        return _editable(review.suggestion.value or {}, review.task.queue)
    return review.prediction.value if review.prediction else None


def _masks(review: Review, sides: list[Side]) -> list[Any]:
    """What either model marked, so that a suggestion never lowers a shield."""
    shown = [each.value or {} for each in (review.prediction, review.suggestion) if each]
    labels: list[Mapping[str, Any]] = [*shown] or [side.value for side in sides[:1]]
    return [span for label in labels for span in label.get("spans") or ()]


def _may_be_severe(review: Review) -> bool:
    suggested = Label.from_json((review.suggestion and review.suggestion.value) or {})
    return review.task.severe is not False or bool(is_severe(suggested, review.task.revision))


def _editable(value: Mapping[str, Any], queue: Queue) -> dict[str, Any]:
    """The form has no place for the unknown, or for the mean of several intensities."""
    verdict, action = value["verdict"], value.get("action")
    return {
        "verdict": verdict or "",
        "spans": [span for span in value["spans"] or () if span["category"]],
        "targets": value["targets"] or [],
        "groups": value["groups"] or [],
        "intensity": round(value["intensity"] or 0),
        "action": None if action == queue.policy.get(verdict) else action,
        "otherReason": value.get("other_reason", False),
    }


def _terms(shown: list[dict[str, Any]]) -> dict[str, list[Term]]:
    """Retired terms come last, and only if on show, so that the others keep their keys."""
    terms: dict[str, list[Term]] = {field: [] for field in TERM_FIELDS}
    for term in Term.objects.order_by("retired", "id"):
        if not term.retired or any(term.key in (label.get(term.kind) or ()) for label in shown):
            terms[term.kind].append(term)
    return terms


def _named(terms: dict[str, list[Term]], kind: str, label: dict[str, Any]) -> list[Term]:
    return [term for term in terms[kind] if term.key in label.get(kind, ())]


def _usual_targets(terms: dict[str, list[Term]]) -> dict[str, list[str]]:
    offered = {term.key for term in terms["targets"]}
    return {term.key: sorted(offered & {*usual_targets(term.key)}) for term in terms["groups"]}
