"""A run's figures, laid out for its page."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from django.utils.translation import gettext as _

from annotations.models import Term
from inference.evaluation.comparison import FIGURES, Contrast
from inference.evaluation.gate import is_clearly_worse
from moderation.figures.estimates import share
from moderation.figures.tables import Column, Table
from moderation.models import Ruling, Run
from moderation.policy.wording import KIND_NAMES, LANGUAGE_NAMES, VERDICT_NAMES

# A gain or loss of this much reaches the end of its bar.
BAR_REACH = 0.2
# A bootstrap over fewer posts gives intervals that look certain and are not.
FEWEST_POSTS = 5


@dataclass(frozen=True)
class Line:
    name: Any
    contrast: Contrast

    @property
    def tone(self) -> str:
        if is_clearly_worse(self.contrast):
            return "worse"
        return "better" if self.contrast["gain"]["low"] > 0 else ""

    @property
    def bar(self) -> dict[str, str]:
        gain = self.contrast["gain"]
        places = {"low": gain["low"], "value": gain["value"], "high": gain["high"]}
        return {
            name: f"{min(1, max(0, 0.5 + value / BAR_REACH / 2)):.1%}"
            for name, value in places.items()
        }


@dataclass(frozen=True)
class Section:
    title: Any
    note: Any
    lines: list[Line]


def curves(run: Run) -> list[Table]:
    drawn = ((1, _("Training loss")), (2, _("Overall figure on the dev labels")))
    tables = [
        Table(
            "",
            title,
            "",
            [Column("step", _("Step")), Column("", title)],
            [(point[0], point[column]) for point in run.curve if point[column] is not None],
        )
        for column, title in drawn
    ]
    return [table for table in tables if table.rows]


def comparison_tables(run: Run) -> dict[str, list[Section]]:
    comparison: Any = run.comparison
    tiers = {
        "blind": _("Blind reviews only."),
        "unswayed": _("Blind reviews and imported labels only."),
        "all": _("Too few blind reviews, so these include people who saw a prediction."),
    }
    own = comparison["languages"]
    site = [Section(LANGUAGE_NAMES[n], tiers[run.details["tiers"][n]], _heads(own[n])) for n in own]
    if len(site) != 1 and comparison["heads"]:
        site.insert(0, Section(_("All languages"), "", _heads(comparison["heads"])))
    decides = _("%(language)s (decides)")
    bundled = [
        Line(
            LANGUAGE_NAMES[name]
            if name not in comparison["checked"]
            else decides % {"language": LANGUAGE_NAMES[name]},
            heads["overall"],
        )
        for name, heads in comparison["bundled"].items()
    ]
    note = _(
        "Model-written posts, harmless and abusive. "
        "They decide for a language with too few test labels of some verdict."
    )
    check = [Section(_("Bundled check"), note, bundled)] if bundled else []
    return {"heads": site + check, "groups": _groups(comparison["groups"])}


def threshold_rows(run: Run) -> list[dict[str, Any]]:
    previews = run.details.get("thresholds", [])
    rulings = Ruling.objects.in_bulk([each["ruling"] for each in previews])
    return [
        {
            "ruling": rulings[each["ruling"]],
            "cells": [
                share(*each[side][figure])
                for figure in ("taken", "wrong")
                for side in ("live", "candidate")
            ],
        }
        for each in previews
    ]


def _heads(heads: Mapping[str, Contrast]) -> list[Line]:
    names = {
        "overall": _("Overall"),
        "spans": _("Spans"),
        "intensity": _("Intensity within one point"),
        **VERDICT_NAMES,
        **KIND_NAMES,
    }
    return [Line(names[head], heads[head]) for head in FIGURES if head in heads]


def _groups(groups: Mapping[str, Mapping[str, Contrast]]) -> list[Section]:
    names = {term.key: term.name for term in Term.objects.exclude(kind=Term.Kind.CATEGORY)}
    sides = {"caught": _("Abuse that is flagged"), "spared": _("Harmless mentions left alone")}
    sections = [
        Section(
            title,
            "",
            [Line(names.get(k, k), own[side]) for k, own in groups.items() if side in own],
        )
        for side, title in sides.items()
    ]
    for section in sections:
        enough = (line for line in section.lines if line.contrast["posts"] >= FEWEST_POSTS)
        section.lines[:] = sorted(enough, key=lambda line: -line.contrast["posts"])
    return [section for section in sections if section.lines]
