"""One exported row, whatever the format."""

import json
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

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

    @cached_property
    def row(self) -> dict[str, Any]:
        return {
            **{name: getattr(self, name) for name in _BEFORE_LABEL},
            **self.label.to_json(),
            **{scheme_column(name): EXPORT_SCHEMES[name](self.label) for name in self.schemes},
            **{name: getattr(self, name) for name in _AFTER_LABEL},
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
