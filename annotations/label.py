"""The one value that a prediction, a decision, a training label and an exported row all hold.

None always means unknown, which is not the same as false or empty.
"""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from typing import Any, Self

VERDICT_FLAGS = {"none": (False, False), "offensive": (False, True), "hate": (True, True)}
VERDICTS = tuple(VERDICT_FLAGS)
TERM_FIELDS = ("categories", "targets", "groups")
MAX_INTENSITY = 10


class LabelError(ValueError):
    def __init__(self, field: str, message: str) -> None:
        super().__init__(f"{field}: {message}")
        self.field = field
        self.message = message


@dataclass(frozen=True)
class Span:
    """Offsets count code points, and the end is exclusive."""

    start: int
    end: int
    category: str | None
    score: float | None = field(default=None, compare=False)

    def to_json(self) -> dict[str, Any]:
        value = {"start": self.start, "end": self.end, "category": self.category}
        return value if self.score is None else value | {"score": self.score}


@dataclass(frozen=True)
class Label:
    """Spans and terms are kept sorted, so that equal labels compare equal."""

    hate: bool | None = None
    offensive: bool | None = None
    spans: tuple[Span, ...] | None = None
    categories: tuple[str, ...] | None = None
    targets: tuple[str, ...] | None = None
    groups: tuple[str, ...] | None = None
    intensity: float | None = None

    @property
    def verdict(self) -> str | None:
        flags = (self.hate, self.offensive)
        return next((name for name, known in VERDICT_FLAGS.items() if known == flags), None)

    def overlaid(self, other: Label) -> Self:
        """With every field that the other knows."""
        return replace(self, **{k: value for k, value in vars(other).items() if value is not None})

    def to_json(self) -> dict[str, Any]:
        terms = {name: getattr(self, name) for name in TERM_FIELDS}
        return {
            "verdict": self.verdict,
            "hate": self.hate,
            "offensive": self.offensive,
            "spans": None if self.spans is None else [span.to_json() for span in self.spans],
            **{name: None if keys is None else list(keys) for name, keys in terms.items()},
            "intensity": self.intensity,
        }

    @classmethod
    def from_json(cls, value: Mapping[str, Any]) -> Self:
        """Read the label's fields and ignore any others. Raises LabelError."""
        hate, offensive = _read_flags(value)
        spans = _read_spans(value.get("spans"))
        categories = _read_terms(value, "categories")
        marked = [span.category for span in spans or () if span.category]
        if categories is not None or (spans is not None and len(marked) == len(spans)):
            categories = sorted_terms([*(categories or ()), *marked])
        return cls(
            hate=hate,
            offensive=offensive,
            spans=spans,
            categories=categories,
            targets=_read_terms(value, "targets"),
            groups=_read_terms(value, "groups"),
            intensity=_read_intensity(value.get("intensity")),
        )


HARMLESS = Label(False, False, spans=(), categories=(), targets=(), groups=(), intensity=0)


def sorted_terms(keys: Iterable[str]) -> tuple[str, ...]:
    return tuple(sorted(set(keys)))


def _read_flags(value: Mapping[str, Any]) -> tuple[bool | None, bool | None]:
    hate, offensive, verdict = value.get("hate"), value.get("offensive"), value.get("verdict")
    for name, flag in (("hate", hate), ("offensive", offensive)):
        if flag is not None and not isinstance(flag, bool):
            raise LabelError(name, "must be true, false or null.")
    if verdict is not None:
        if verdict not in VERDICTS:
            raise LabelError("verdict", f"must be one of {', '.join(VERDICTS)}.")
        flags = VERDICT_FLAGS[verdict]
        if hate not in (None, flags[0]) or offensive not in (None, flags[1]):
            raise LabelError("verdict", "contradicts the hate and offensive flags.")
        return flags
    if hate and offensive is False:
        raise LabelError("offensive", "cannot be false, since hate counts as offensive.")
    return (False if offensive is False else hate), (True if hate else offensive)


def _read_spans(value: Any) -> tuple[Span, ...] | None:
    if value is None:
        return None
    if not isinstance(value, list) or not all(isinstance(item, Mapping) for item in value):
        raise LabelError("spans", "must be a list of objects with start, end and category.")
    spans = [Span(i.get("start"), i.get("end"), i.get("category"), i.get("score")) for i in value]
    for index, span in enumerate(spans):
        if type(span.start) is not int or type(span.end) is not int:
            raise LabelError("spans", f"span {index} needs whole numbers for start and end.")
        if not isinstance(span.category, str | None):
            raise LabelError("spans", f"the category of span {index} must be a name or null.")
    return tuple(sorted(spans, key=lambda span: span.start))


def _read_terms(value: Mapping[str, Any], name: str) -> tuple[str, ...] | None:
    keys = value.get(name)
    if keys is None:
        return None
    if not isinstance(keys, list) or not all(isinstance(key, str) for key in keys):
        raise LabelError(name, "must be a list of names.")
    return sorted_terms(keys)


def _read_intensity(value: Any) -> float | None:
    if value is None:
        return None
    if type(value) not in (int, float) or not 0 <= value <= MAX_INTENSITY:
        raise LabelError("intensity", f"must be a number from 0 to {MAX_INTENSITY}.")
    return int(value) if value == int(value) else float(value)
