"""Score texts within a request.

In a language that the model does not know, its yes is passed on, but its no means nothing.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Literal, NamedTuple

import regex

from annotations.label import Label, Span
from annotations.language import OTHER, language_of
from annotations.patterns import HANDLE, LINK
from inference.decoding import Prediction
from moderation.instant.live import score_on_cpu
from moderation.intake.receive import MAX_TEXT

# For one request, which holds one of the web server's few threads while it is scored.
MAX_TEXTS = 100
MAX_CHARACTERS = MAX_TEXT

_NOT_WORDING = regex.compile(rf"{LINK}|{HANDLE}")
_LETTER = regex.compile(r"\p{Alphabetic}")


class Aspect(NamedTuple):
    """A part of our label that another service has a name for."""

    flag: Literal["hate", "offensive"]
    category: str | None = None


class Finding(NamedTuple):
    is_flagged: bool
    score: float
    spans: tuple[Span, ...] = ()


@dataclass(frozen=True)
class Judgement:
    language: str
    is_foreign: bool  # it has words, in a language that the model does not know
    model_version: str
    prediction: Prediction

    @property
    def language_supported(self) -> bool:
        return self.language != OTHER

    def finding(self, aspect: Aspect) -> Finding | None:
        """None if it is unknown."""
        label, score = self.prediction.label, getattr(self.prediction, aspect.flag)
        spans = tuple(s for s in label.spans or () if aspect.category in (None, s.category))
        is_in_category = bool(spans) or not aspect.category
        if getattr(label, aspect.flag) and is_in_category:
            return Finding(True, score, spans)
        if self.is_foreign:
            return None
        return Finding(False, score if is_in_category else 0.0)

    def to_json(self) -> dict[str, Any]:
        is_known = not self.is_foreign or self.prediction.label.offensive
        value = self.prediction.to_json() if is_known else Label().to_json() | {"scores": None}
        names = ("language", "language_supported", "model_version")
        return value | {name: getattr(self, name) for name in names}


def judge(texts: Sequence[str], tags: Sequence[str | None] | None = None) -> list[Judgement]:
    """A text's language is detected, unless its tag says."""
    languages = list(map(language_of, texts, tags or [None] * len(texts), strict=True))
    scored = score_on_cpu(texts, languages)
    return [
        Judgement(language, language == OTHER and _has_words(text), version.name, prediction)
        for text, language, (version, prediction) in zip(texts, languages, scored, strict=True)
    ]


def _has_words(text: str) -> bool:
    """Emoji and numbers are in no language, so they are not in a foreign one."""
    return bool(_LETTER.search(_NOT_WORDING.sub("", text)))
