"""Whether a candidate may replace the live model."""

from collections.abc import Sequence
from typing import Literal, NamedTuple, TypedDict

from inference.bundled import WRITTEN_IN
from inference.evaluation.comparison import (
    Case,
    Contrast,
    compare_groups,
    compare_heads,
    has_every_verdict,
)

FEWEST_LABELS = 100
LEAST_CHANCE = 0.8
TOLERATED_LOSS = 0.01

Heads = dict[str, Contrast]


class Comparison(TypedDict):
    labels: int
    heads: Heads
    languages: dict[str, Heads]
    bundled: dict[str, Heads]  # by language
    checked: list[str]  # the languages that the bundled check judges
    groups: dict[str, dict[str, Contrast]]


class Refusal(NamedTuple):
    reason: Literal["too_few", "no_better", "language_worse", "check_worse"]
    language: str = ""


def compare(site: Sequence[Case], bundled: Sequence[Case]) -> Comparison:
    return Comparison(
        labels=len(site),
        heads=compare_heads(site) if site else {},
        languages=_by_language(site),
        bundled=_by_language(bundled),
        checked=[name for name in WRITTEN_IN if not _can_judge(site, name)],
        groups=compare_groups(site),
    )


def refusals(comparison: Comparison) -> list[Refusal]:
    found = []
    overall = comparison["heads"].get("overall")
    if not overall or comparison["labels"] < FEWEST_LABELS:
        found.append(Refusal("too_few"))
    elif overall["gain"]["value"] <= 0 or overall["chance"] < LEAST_CHANCE:
        found.append(Refusal("no_better"))
    own = {name: heads["overall"] for name, heads in comparison["languages"].items()}
    found += [Refusal("language_worse", name) for name in own if is_clearly_worse(own[name])]
    for name, heads in comparison["bundled"].items():
        if name in comparison["checked"] and is_clearly_worse(heads["overall"]):
            found.append(Refusal("check_worse", name))
    return found


def is_clearly_worse(contrast: Contrast) -> bool:
    return contrast["gain"]["high"] < 0 and contrast["gain"]["value"] < -TOLERATED_LOSS


def _can_judge(site: Sequence[Case], language: str) -> bool:
    return has_every_verdict([case.row for case in site if case.row.language == language])


def _by_language(cases: Sequence[Case]) -> dict[str, Heads]:
    names = sorted({str(case.row.language) for case in cases})
    found = {name: compare_heads([c for c in cases if c.row.language == name]) for name in names}
    return {name: heads for name, heads in found.items() if heads}
