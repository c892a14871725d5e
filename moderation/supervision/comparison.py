"""Labels side by side, with what they do not share marked."""

from collections.abc import Hashable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from django.utils.translation import gettext as _

from annotations.label import Label
from annotations.models import Term
from moderation.models import Action, Decision
from moderation.policy.wording import VERDICT_NAMES

MOST_SPANS = 12


@dataclass(frozen=True)
class Item:
    text: str
    differs: bool
    category: str = ""
    hue: int = 0


@dataclass(frozen=True)
class Side:
    title: str
    value: Mapping[str, Any]  # a label, and perhaps an action

    @classmethod
    def of(cls, title: str, decision: Decision) -> Side:
        return cls(
            title,
            decision.value | {"action": decision.action, "other_reason": decision.other_reason},
        )


def decider(decision: Decision) -> str:
    if decision.is_by_majority:
        return _("By majority")
    return decision.user.username if decision.user else _("Decided automatically")


def against_model(decision: Decision) -> list[Side]:
    prediction = decision.prediction or decision.revision.prediction
    model = [Side(_("Model"), prediction.value)] if prediction else []
    return [*model, Side.of(decider(decision), decision)]


def compare(text: str, sides: Sequence[Side], terms: Sequence[Term]) -> list[dict[str, Any]]:
    """For each side, its title and the items of each field. An unknown field differs from none."""
    names = {(term.kind, term.key): term.name for term in terms}
    categories = [term.key for term in terms if term.kind == Term.Kind.CATEGORY]
    hues = {key: number for number, key in enumerate(categories, 1)}
    answers = [dict(_answers(side.value)) for side in sides]

    def item(field: str, key: Any) -> Item:
        differs = any(key not in other.get(field, [key]) for other in answers)
        if field == "spans":
            category = names.get(("categories", key.category), "?")
            return Item(text[key.start : key.end], differs, category, hues.get(key.category, 0))
        return Item(_wording(field, key) or names.get((field, key), key), differs)

    return [
        {
            "title": side.title,
            "is_partial": "spans" not in own,
            "more": len(own.get("spans", ())[MOST_SPANS:]),
        }
        | {
            field: [item(field, key) for key in keys[: MOST_SPANS if field == "spans" else None]]
            for field, keys in own.items()
        }
        for side, own in zip(sides, answers, strict=True)
    ]


def _answers(value: Mapping[str, Any]) -> Iterator[tuple[str, Sequence[Hashable]]]:
    label = Label.from_json(value)
    if label.verdict:
        yield "verdict", [label.verdict]
    if "action" in value:
        yield "action", [value["action"], *["other_reason"] * value["other_reason"]]
    if label.intensity or label.offensive is False:
        yield "intensity", [label.intensity] if label.intensity else []
    for field in ("spans", "targets", "groups"):
        if (keys := getattr(label, field)) is not None or label.offensive is False:
            yield field, keys or ()


def _wording(field: str, key: Any) -> str:
    if field == "verdict":
        return str(VERDICT_NAMES[key])
    if field == "action":
        return _("Another reason") if key == "other_reason" else str(Action(key).label)
    return f"{_('Intensity')} {key:g}" if field == "intensity" else ""
