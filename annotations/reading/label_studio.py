"""A Label Studio task as a row: its data, and a column for each control. Never its predictions."""

from collections.abc import Mapping
from typing import Any

from annotations.label import TERM_FIELDS
from annotations.reading.errors import BadRowError, gettext_noop

UNLABELLED = "unlabelled"
DISAGREEMENT = gettext_noop("The task's annotations disagree. Mark one as the ground truth.")


def is_task(item: Mapping[str, Any]) -> bool:
    return isinstance(item.get("data"), dict) and (
        "annotations" in item or "predictions" in item or item.keys() <= {"id", "data", "meta"}
    )


def task_cells(task: Mapping[str, Any]) -> dict[str, Any]:
    """A fault in the answers takes the spans' place, since the post itself is still sound."""
    cells = {"id": task.get("id"), **task["data"]}
    try:
        answers = _answers(task.get("annotations") or [])
    except BadRowError as error:
        return cells | {"spans": error}
    except AttributeError, KeyError, TypeError:
        message = gettext_noop("The task's annotations are not as Label Studio writes them.")
        return cells | {"spans": BadRowError("", message)}
    if not answers:
        return cells | {"state": UNLABELLED}
    # Hakem's export says which of the controls without an answer are unknown. The rest are empty.
    if isinstance(unknown := cells.get("unknown"), list):
        cells |= {name: [] for name in ("spans", *TERM_FIELDS) if name not in unknown}
    return cells | answers


def _answers(annotations: list[Any]) -> dict[str, Any]:
    given = [each for each in annotations if not each.get("was_cancelled") and each["result"]]
    trusted = [each for each in given if each.get("ground_truth")] or given
    answers = [_by_control(each["result"]) for each in trusted]
    if not answers:
        return {}
    if any("verdict" in each for each in answers):
        if any(each.get("verdict") != answers[0].get("verdict") for each in answers):
            raise BadRowError("", DISAGREEMENT)
    elif any(each != answers[0] for each in answers):
        raise BadRowError("", DISAGREEMENT)
    # Of the details, only those that everybody gave alike are known.
    return {k: v for k, v in answers[0].items() if all(each.get(k) == v for each in answers)}


def _by_control(results: list[Any]) -> dict[str, Any]:
    answers: dict[str, Any] = {}
    for result in results:
        kind, value = result["type"], result.get("value", {})
        if kind == "labels":
            answers.setdefault("spans", []).append(value)
        # An answer with offsets is about one span, and not about the post.
        elif kind in ("choices", "number", "rating") and "start" not in value:
            answer = value[kind]
            answers[str(result["from_name"])] = sorted(answer) if kind == "choices" else answer
    answers.get("spans", []).sort(key=lambda span: span["start"])
    return answers
