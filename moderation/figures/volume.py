"""How many posts came, what became of them, and how long they waited."""

from dataclasses import replace
from math import floor, log

import numpy as np
from django.utils.translation import gettext as _

from moderation.figures.scope import Period, Scope, posts
from moderation.figures.tables import Cell, Column, Table
from moderation.figures.tallies import Counts, Facts, Topic, key, parts_of
from moderation.find.periods import EARLIEST
from moderation.models import Task

MOST_SPELLS = 62
FATES = (Task.State.DONE, Task.State.AUTOMATED, Task.State.UNREVIEWED)
# Waits that are within this factor of each other may be taken as their mean.
BAND = 1.04


def _flow(period: Period) -> Facts:
    # A post that was erased while it waited is in none of the figures.
    for (place,) in period.rows(posts().filter(state__in=(*Task.OPEN, *FATES))):
        yield place, "received", 1
    for place, fate in period.rows(posts().filter(state__in=FATES), "state", by="closed_at"):
        yield place, fate, 1


def _waits(period: Period) -> Facts:
    done = posts().filter(state=Task.State.DONE)
    for place, created, closed in period.rows(done, "created_at", "closed_at", by="closed_at"):
        for name, amount in banded((closed - created).total_seconds() / 60):
            yield place, name, amount


def banded(minutes: float) -> list[tuple[str, float]]:
    band = floor(log(max(minutes, 0.05), BAND))
    return [(key("posts", band), 1), (key("minutes", band), minutes)]


FLOW, WAITS = Topic("flow", _flow), Topic("waits", _waits)


def volume(scope: Scope) -> list[Table]:
    spell_of = scope.spells(MOST_SPELLS)
    spells = sorted(set(spell_of.values()))
    moved = FLOW.by_spell(replace(scope, first_day=EARLIEST), spell_of)
    waits = WAITS.by_spell(scope, spell_of)
    flow: list[list[Cell]] = [
        [spell, *(moved[spell][name] for name in ("received", *FATES))] for spell in spells
    ]
    backlog = _growth(moved[None])
    # It can add up to less than none while the days on which posts came are still uncounted.
    backlogs: list[list[Cell]] = [
        [spell, max(0, backlog := backlog + _growth(moved[spell]))] for spell in spells
    ]
    day = Column("date", _("Date"))
    return [
        Table(
            "volume",
            _("Posts"),
            _("An edited post counts once, by its latest wording."),
            [
                day,
                Column("received", _("Received")),
                Column("by_people", _("Decided by a person")),
                Column("automatic", _("Decided automatically")),
                Column("unreviewed", _("Closed unreviewed")),
            ],
            flow,
            "lines",
        ),
        Table(
            "backlog",
            _("Backlog"),
            _("The posts that were still waiting at the end of each day or week."),
            [day, Column("waiting", _("Waiting"))],
            backlogs,
            "lines",
        ),
        # Apart, since the slowest tenth would flatten the median's line.
        *(
            Table(
                slug,
                _("Time to decision, in minutes"),
                note,
                [day, Column("minutes", name)],
                [[spell, _within(percent, waits[spell])] for spell in spells],
                "lines",
            )
            for slug, percent, name, note in (
                (
                    "median-time",
                    50,
                    _("Median"),
                    _("Half of people's decisions came this soon after the post."),
                ),
                ("slow-time", 90, _("Nine in ten within"), _("Nine in ten came this soon.")),
            )
        ),
    ]


def _growth(moved: Counts) -> int:
    return int(moved["received"] - sum(moved[fate] for fate in FATES))


def _within(percent: int, waits: Counts) -> float | None:
    bands = sorted({int(parts_of(name)[1]) for name in waits})
    if not bands:
        return None
    counts = np.array([waits[key("posts", band)] for band in bands])
    means = np.array([waits[key("minutes", band)] for band in bands]) / counts
    return round(float(np.percentile(means.repeat(counts), percent)), 1)
