"""The terms that a label may use."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Taxonomy:
    categories: tuple[str, ...]
    targets: tuple[str, ...]
    groups: tuple[str, ...]


DEFAULT_TAXONOMY = Taxonomy(
    categories=("exclusion", "generalization", "symbolization", "insult", "threat"),
    targets=(
        "ethnicity",
        "religion",
        "gender",
        "sexual_orientation",
        "disability",
        "social_class",
        "ideology",
    ),
    groups=(
        "refugees",
        "armenians",
        "greeks",
        "kurds",
        "arabs",
        "turks",
        "iranians",
        "roma",
        "black_people",
        "jews",
        "muslims",
        "christians",
        "alevis",
        "shia",
        "atheists",
        "women",
        "lgbti",
    ),
)
