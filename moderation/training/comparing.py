"""Set a run's candidate beside what is live."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from django.conf import settings

from annotations.label import TERM_FIELDS
from annotations.rows import Row
from inference.bundled import bundled_rows
from inference.decoding import Prediction
from inference.evaluation.comparison import FLAGS, Case
from inference.evaluation.gate import compare
from inference.evaluation.scorable import scorable
from inference.loaded import load_version, scorers_for
from inference.scorer import Scorer, score_by_language
from inference.versions import serving
from moderation.models import Difference, Run
from moderation.training.labels import testing_rows
from moderation.training.thresholds import preview_thresholds


def compare_with_live(run: Run) -> tuple[dict[str, Any], list[Difference]]:
    """The run's new fields, and unsaved differences. Both models run as they would be served."""
    assert run.version
    rivals = {name: version for name, version in serving().items() if name in run.languages}
    live = scorers_for(rivals)
    candidate = load_version(run.version, settings.MODEL_DEVICE)
    tested = [each for each in testing_rows(run, [run.version, *rivals.values()]) if each[2]]
    judging = [row for language, _, rows in tested for row in scorable(rows, live[language])]
    site = _cases(judging, live, candidate)
    bundled = _cases(bundled_rows("test", run.languages), live, candidate)
    details = {
        "tiers": {language: tier for language, tier, _ in tested},
        "thresholds": preview_thresholds(rivals, candidate, site),
    }
    results = {
        "rivals": {language: version.pk for language, version in rivals.items()},
        "comparison": compare(site, bundled),
        "details": run.details | details,
    }
    # The list is read from its end, so the site's own posts go last.
    differences = _differences(run, bundled, "bundled_id"), _differences(run, site, "label_id")
    return results, [each for own in differences for each in own]


def _cases(rows: Sequence[Row], live: Mapping[str, Scorer], candidate: Scorer) -> list[Case]:
    texts = [row.text for row in rows]
    before = score_by_language(live, texts, [str(row.language) for row in rows])
    return list(map(Case, rows, before, candidate.score(texts), strict=True))


def _differences(run: Run, cases: Sequence[Case], id_field: str) -> Iterator[Difference]:
    for row, live, new in cases:
        if any(getattr(live.label, n) != getattr(new.label, n) for n in (*FLAGS, *TERM_FIELDS)):
            yield Difference(
                run=run,
                kind=_kind(_right(row, new) - _right(row, live)),
                live=live.to_json(),
                candidate=new.to_json(),
                **{id_field: row.id},
            )


def _right(row: Row, prediction: Prediction) -> int:
    return sum(getattr(row.label, flag) == getattr(prediction.label, flag) for flag in FLAGS)


def _kind(gain: int) -> Difference.Kind:
    if not gain:
        return Difference.Kind.OTHER
    return Difference.Kind.BETTER if gain > 0 else Difference.Kind.WORSE
