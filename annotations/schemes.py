"""Class schemes from the literature, as views of a label: None where the label cannot say."""

from collections.abc import Callable, Mapping, Sequence

from annotations.label import VERDICT_FLAGS, Label

NOT_HATE = "not_hate"

# Mildest first: a post with several categories takes its most severe.
_SIX = {name: name for name in ("exclusion", "generalization", "symbolization", "insult", "threat")}
_FOUR = {
    "exclusion": "exclusion",
    "generalization": "generalization_or_symbolization",
    "symbolization": "generalization_or_symbolization",
    "insult": "insult_or_threat",
    "threat": "insult_or_threat",
}
# Attacks on Jews carry both religion and ethnicity, so the more particular targets come last.
_ARABIC_SEVEN = {
    "ideology": "ideology",
    "social_class": "social_class",
    "disability": "disability",
    "gender": "gender",
    "sexual_orientation": "gender",
    "ethnicity": "race",
    "religion": "religion",
}


def _flag(value: bool | None, name: str) -> str | None:
    return None if value is None else name if value else f"not_{name}"


def _hate_class(label: Label, keys: Sequence[str] | None, names: Mapping[str, str]) -> str | None:
    if not label.hate:
        return _flag(label.hate, "hate")
    return next((names[key] for key in reversed(list(names)) if key in (keys or ())), None)


def _homophobia(label: Label) -> str | None:
    if not label.offensive:
        return None if label.offensive is None else "neutral"
    if label.hate is False:
        return "hateful"
    if label.hate is None or label.targets is None:
        return None
    return "homophobic" if "sexual_orientation" in label.targets else "hateful"


SCHEMES: dict[str, Callable[[Label], str | None]] = {
    "hate": lambda label: _flag(label.hate, "hate"),
    "offensive": lambda label: _flag(label.offensive, "offensive"),
    "verdict": lambda label: label.verdict,
    "4-class": lambda label: _hate_class(label, label.categories, _FOUR),
    "6-class": lambda label: _hate_class(label, label.categories, _SIX),
    "homophobia": _homophobia,
    "arabic-7": lambda label: _hate_class(label, label.targets, _ARABIC_SEVEN),
}

# By the flags `hate` and `offensive`. The last two are for labels that know only one of them.
PARTIAL_VERDICTS: dict[tuple[bool | None, bool | None], str] = {
    **{flags: name for name, flags in VERDICT_FLAGS.items()},
    (False, None): NOT_HATE,
    (None, True): "offensive_or_hate",
}
_GENERAL_TARGETS = {
    "ethnicity": "ethnicity",
    "religion": "religion",
    "gender": "gender_or_sexual_orientation",
    "sexual_orientation": "gender_or_sexual_orientation",
}


def partial_verdict(label: Label) -> str | None:
    return PARTIAL_VERDICTS.get((label.hate, label.offensive))


def general_targets(label: Label) -> list[str] | None:
    """A post may have several. Any other target, or none at all, is `unspecified`."""
    if label.targets is None and label.offensive is not False:
        return None
    found = {_GENERAL_TARGETS[key] for key in label.targets or () if key in _GENERAL_TARGETS}
    return sorted(found) or ["unspecified"]


EXPORT_SCHEMES: dict[str, Callable[[Label], str | list[str] | None]] = {
    "2-class": SCHEMES["hate"],
    **{name: SCHEMES[name] for name in ("4-class", "6-class", "homophobia", "arabic-7")},
    "general-targets": general_targets,
}
