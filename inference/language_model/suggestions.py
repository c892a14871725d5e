"""A language model's label for a text, zero-shot or few-shot."""

from collections.abc import Mapping, Sequence
from typing import Any

from annotations.label import HARMLESS, MAX_INTENSITY, VERDICT_FLAGS, Label, sorted_terms
from annotations.taxonomy import Taxonomy
from inference.language_model.alignment import align
from inference.language_model.client import Endpoint, Fault, LanguageModelError, complete
from inference.language_model.prompts import as_data, labelling_instructions
from inference.language_model.replies import items_of, object_with

MOST_SPANS = 40


def suggest(
    endpoint: Endpoint,
    text: str,
    taxonomy: Taxonomy,
    examples: Sequence[tuple[str, Label]] = (),
    *,
    meanings: Mapping[str, str] | None = None,
) -> Label:
    """Always a valid decision, of which only the intensity may be unknown.

    Raises LanguageModelError.
    """
    messages = [labelling_instructions(taxonomy, meanings or {})]
    for shown, label in examples:
        answer = _as_answer(shown, label, taxonomy)
        messages += [as_data("user", {"post": shown}), as_data("assistant", answer)]
    messages.append(as_data("user", {"post": text}))
    reply = complete(endpoint, messages, temperature=0)
    return _as_label(text, object_with("verdict", reply), taxonomy)


def _as_answer(text: str, label: Label, taxonomy: Taxonomy) -> dict[str, Any]:
    """Without what is unknown, which the model would learn to answer as empty."""
    label = HARMLESS if label.offensive is False else label
    spans = label.spans and [
        {"text": text[span.start : span.end], "category": span.category}
        for span in label.spans
        if span.category in taxonomy.categories
    ]
    answer = {
        "verdict": label.verdict,
        "spans": None if label.spans and not spans else spans,
        "targets": label.targets and _known(list(label.targets), taxonomy.targets),
        "groups": label.groups and _known(list(label.groups), taxonomy.groups),
        "intensity": label.intensity and round(label.intensity),
    }
    return {name: value for name, value in answer.items() if value is not None}


def _as_label(text: str, answer: Mapping[str, Any], taxonomy: Taxonomy) -> Label:
    verdicts = _known(answer["verdict"], tuple(VERDICT_FLAGS))
    if len(verdicts) != 1:
        raise LanguageModelError(Fault.UNUSABLE)
    hate, offensive = VERDICT_FLAGS[verdicts[0]]
    if not offensive:
        return HARMLESS
    quotes = [
        (span["text"], category)
        for span in items_of(answer.get("spans"))[:MOST_SPANS]
        if isinstance(span, dict) and isinstance(span.get("text"), str)
        for category in _known(span.get("category"), taxonomy.categories)[:1]
    ]
    spans, intensity = align(text, quotes), answer.get("intensity")
    return Label(
        hate=hate,
        offensive=True,
        spans=spans,
        categories=sorted_terms(span.category for span in spans if span.category),
        targets=_known(answer.get("targets"), taxonomy.targets) if hate else (),
        groups=_known(answer.get("groups"), taxonomy.groups) if hate else (),
        intensity=intensity if type(intensity) is int and 0 < intensity <= MAX_INTENSITY else None,
    )


def _known(names: Any, keys: Sequence[str]) -> tuple[str, ...]:
    given = {"_".join(name.lower().split()) for name in items_of(names) if isinstance(name, str)}
    return sorted_terms(key for key in keys if key.lower() in given)
