"""What the site's thresholds would do under a candidate, and how they follow a new version."""

from collections.abc import Collection, Sequence
from typing import Any

from annotations.label import Label
from annotations.rows import Row
from inference.decoding import Prediction
from inference.evaluation.comparison import Case
from inference.scorer import Scorer
from inference.versions import Serving
from moderation.capacity.rulings import replace_ruling, thresholds_in_force
from moderation.models import Action, Queue, Revision, Ruling, Source, User
from moderation.triage.placing import catches

RECENT_POSTS = 500


def preview_thresholds(
    rivals: Serving, candidate: Scorer, tested: Sequence[Case]
) -> list[dict[str, Any]]:
    """For each, and for both models: the recent posts that it takes, and its errors on the test."""
    rulings, policy = thresholds_in_force(rivals), Queue.objects.get(is_default=True).policy
    recent = {name: _recent(name, rivals, candidate) for name in {r.language for r in rulings}}
    previews = []
    for ruling in rulings:
        posts = recent[ruling.language]
        known = [c for c in tested if c.row.language == ruling.language and c.row.label.verdict]
        preview: dict[str, Any] = {"ruling": ruling.pk}
        for side in ("live", "candidate"):
            taken, judged = (_caught(own, side, ruling, policy) for own in (posts, known))
            wrong = sum(
                (policy[row.label.verdict] == Action.ALLOW) != (ruling.kind == Ruling.Kind.ALLOW)
                for row in judged
            )
            preview[side] = {"taken": [len(taken), len(posts)], "wrong": [wrong, len(judged)]}
        previews.append(preview)
    return previews


def carry_over(rulings: Collection[Ruling], versions: Serving, *, by: User | None) -> None:
    for ruling in rulings:
        version = versions[ruling.language]
        replace_ruling(
            ruling.kind, ruling.language, by or ruling.user, score=ruling.score, version=version
        )


def bring_back(displaced: Collection[int], restored: Serving, *, by: User | None) -> None:
    """The restored versions' thresholds return, except where someone has ended automation."""
    active = Ruling.objects.filter(is_active=True, language__in=restored)
    slots = set(active.values_list("kind", "language"))
    earlier = [
        each
        for each in Ruling.objects.filter(pk__in=displaced).order_by("id")
        if (each.kind, each.language) in slots and each.version_id == restored[each.language].pk
    ]
    carry_over(earlier, restored, by=by)


def _recent(language: str, rivals: Serving, candidate: Scorer) -> list[Case]:
    scored = Revision.objects.filter(
        language=language,
        state=Revision.State.SCORED,
        post__source__kind=Source.Kind.PLATFORM,
        prediction__version=rivals[language],
    )
    rows = list(scored.order_by("-id").values_list("text", "prediction__value")[:RECENT_POSTS])
    predictions = candidate.score([text for text, _ in rows])
    return [
        Case(Row("", text, Label()), Prediction.from_json(value), new)
        for (text, value), new in zip(rows, predictions, strict=True)
    ]


def _caught(cases: Sequence[Case], side: str, ruling: Ruling, policy: Any) -> list[Row]:
    predictions = ((case.row, getattr(case, side)) for case in cases)
    return [row for row, own in predictions if catches(ruling, policy, own.label, own.offensive)]
