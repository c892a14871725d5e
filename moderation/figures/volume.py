"""How many posts came, what became of them, and how long they waited."""

from collections import Counter, defaultdict
from datetime import date

import numpy as np
from django.db.models import Q
from django.utils import timezone
from django.utils.translation import gettext as _

from moderation.figures.scope import Scope
from moderation.figures.tables import Cell, Column, Table
from moderation.find.periods import start_of
from moderation.models import Task

MOST_SPELLS = 62
IS_OPEN = Q(state__in=(Task.State.UNSCORED, Task.State.WAITING, Task.State.LEASED))
FATES = (Task.State.DONE, Task.State.AUTOMATED, Task.State.UNREVIEWED)


def volume(scope: Scope) -> list[Table]:
    spell_of, zone = scope.spells(MOST_SPELLS), timezone.get_current_timezone()
    spells, start = sorted(set(spell_of.values())), start_of(scope.first_day)
    came: Counter[date | None] = Counter()
    left: Counter[tuple[date | None, str]] = Counter()
    minutes: defaultdict[date | None, list[float]] = defaultdict(list)
    backlog = 0
    # A post that was erased while it waited is in none of the figures.
    tasks = scope.tasks().filter(IS_OPEN | Q(state__in=FATES, closed_at__gte=start))
    for state, created, closed in tasks.values_list("state", "created_at", "closed_at").iterator():
        backlog += created < start
        came[spell_of.get(created.astimezone(zone).date())] += 1
        if closed and state in FATES:
            spell = spell_of.get(closed.astimezone(zone).date())
            left[spell, state] += 1
            if state == Task.State.DONE:
                minutes[spell].append((closed - created).total_seconds() / 60)

    flow: list[list[Cell]] = [
        [spell, came[spell], *(left[spell, fate] for fate in FATES)] for spell in spells
    ]
    backlogs: list[list[Cell]] = []
    for spell in spells:
        backlog += came[spell] - sum(left[spell, fate] for fate in FATES)
        backlogs.append([spell, backlog])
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
                key,
                _("Time to decision, in minutes"),
                note,
                [day, Column("minutes", name)],
                [[spell, _within(percent, minutes[spell])] for spell in spells],
                "lines",
            )
            for key, percent, name, note in (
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


def _within(percent: int, minutes: list[float]) -> float | None:
    return round(float(np.percentile(minutes, percent)), 1) if minutes else None
