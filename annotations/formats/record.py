"""One exported row, whatever the format."""

import json
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from operator import attrgetter
from typing import Any, Self

from annotations.label import Label
from annotations.schemes import EXPORT_SCHEMES

SETTLED, VOTE, PREDICTED, ERASED = "settled", "vote", "predicted", "erased"

_BEFORE_LABEL = ("id", "text", "language", "split")
_AFTER_LABEL = (
    "origin",
    "by_model",
    "synthetic",
    "state",
    "method",
    "labeller",
    "labelled_at",
    "author",
    "queue",
    "collection",
    "unanimous",
    "audited",
    "model_version",
    "prediction",
)
_before_label, _after_label = attrgetter(*_BEFORE_LABEL), attrgetter(*_AFTER_LABEL)
# JSON allows these raw, but some readers take them for the end of a line.
_LINE_BREAKS = {character: f"\\u{ord(character):04x}" for character in "\x85\u2028\u2029"}
_encode = json.JSONEncoder(ensure_ascii=False).encode


@dataclass(frozen=True, kw_only=True)
class Record:
    """An erased row has only its state, language and split."""

    state: str = SETTLED
    id: str | None = None
    text: str | None = None
    language: str
    split: str
    label: Label = field(default_factory=Label)
    origin: str | None = None
    by_model: bool | None = None
    synthetic: bool | None = None  # a model wrote the text
    method: str | None = None
    labeller: str | None = None
    labelled_at: str | None = None
    author: str | None = None
    queue: str | None = None
    collection: str | None = None
    unanimous: bool | None = None
    audited: bool | None = None
    model_version: str | None = None
    prediction: dict[str, Any] | None = None  # a label and its scores
    schemes: Sequence[str] = ()

    def but(self, **changes: Any) -> Self:
        """As `dataclasses.replace`, which is slow for so many fields."""
        copy = object.__new__(type(self))
        vars(copy).update(vars(self), **changes)
        for derived in ("row", "line"):
            vars(copy).pop(derived, None)
        return copy

    @cached_property
    def row(self) -> dict[str, Any]:
        return {
            **dict(zip(_BEFORE_LABEL, _before_label(self), strict=True)),
            **self.label.to_json(),
            **{scheme_column(name): EXPORT_SCHEMES[name](self.label) for name in self.schemes},
            **dict(zip(_AFTER_LABEL, _after_label(self), strict=True)),
        }

    @cached_property
    def line(self) -> bytes:
        return json_text(self.row).encode() + b"\n"


def scheme_column(name: str) -> str:
    return f"scheme_{name.replace('-', '_')}"


def columns(schemes: Sequence[str]) -> list[str]:
    return list(Record(language="", split="", schemes=schemes).row)


def json_text(value: Any) -> str:
    text = _encode(value)
    for character, escape in _LINE_BREAKS.items():
        text = text.replace(character, escape)
    return text
