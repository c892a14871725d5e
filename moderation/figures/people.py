"""How each person is doing."""

from typing import Any

from django.db.models import Count, F, Q, QuerySet, Sum
from django.utils.translation import gettext as _

from annotations.models import StoredLabel
from moderation.figures.estimates import mean, share
from moderation.figures.scope import Scope
from moderation.figures.tables import Cell, Column, Table
from moderation.models import Decision, Review, User
from moderation.supervision.audits import standing_audits
from moderation.supervision.gold import IS_RIGHT, gold_answers

Method = StoredLabel.Method


def own_answers() -> QuerySet[Decision]:
    """What people said at the desk, votes included, and did not undo."""
    given = Decision.objects.filter(review__state=Review.State.DECIDED)
    return given.exclude(role=Decision.Role.GOLD).exclude(
        method__in=(Method.MAJORITY, Method.AUDITED)
    )


def people(scope: Scope) -> list[Table]:
    work = _by_person(
        scope.decisions(own_answers()),
        decisions=Count("id"),
        timed=Count("seconds"),
        spent=Sum("seconds"),
        squares=Sum(F("seconds") * F("seconds")),
        accepted=Count("id", filter=Q(method=Method.ACCEPTED)),
        corrected=Count("id", filter=Q(method=Method.CORRECTED)),
    )
    gold = _by_person(
        scope.decisions(gold_answers()), right=Count("id", filter=IS_RIGHT), total=Count("id")
    )
    audited = _audits(scope)
    rows: list[list[Cell]] = []
    for person in User.objects.filter(pk__in=work | gold | audited).order_by("username"):
        own, golden = work.get(person.pk, {}), gold.get(person.pk, {})
        accepted, audits = own.get("accepted", 0), audited.get(person.pk, [])
        drawn = [overturned for is_drawn, overturned in audits if is_drawn]
        rows.append(
            [
                person.username,
                own.get("decisions", 0),
                mean(own.get("timed", 0), own.get("spent"), own.get("squares")),
                share(accepted, accepted + own.get("corrected", 0)),
                share(sum(drawn), len(drawn)),
                sum(overturned for is_drawn, overturned in audits if not is_drawn),
                share(golden.get("right", 0), golden.get("total", 0)),
            ]
        )
    columns = [
        Column("person", _("Person")),
        Column("decisions", _("Decisions")),
        Column("seconds", _("Seconds a post"), True),
        Column("accepted", _("Accepted"), True),
        Column("overturned", _("Overturned"), True),
        Column("picked_overturned", _("Picked and overturned")),
        Column("gold", _("Right on gold"), True),
    ]
    note = _(
        "The share overturned is of the audits that were drawn at random. Where two people's"
        " intervals overlap widely, the difference may be chance."
    )
    return [Table("people", _("People"), note, columns, rows)]


def _by_person(decisions: QuerySet[Decision], /, **figures: Any) -> dict[int, Any]:
    return {row["user"]: row for row in decisions.values("user").annotate(**figures).order_by()}


def _audits(scope: Scope) -> dict[int, list[tuple[bool, bool]]]:
    """For each audited decision of each person: whether it was drawn, and whether overturned."""
    alone = Decision.objects.exclude(user=None).exclude(method=Method.MAJORITY)
    audits = standing_audits().filter(decision__in=scope.decisions(alone))
    found: dict[int, list[tuple[bool, bool]]] = {}
    for _decision, user, drawn, overturned in audits.values_list(
        "decision", "decision__user"
    ).annotate(at_random=Count("id", filter=Q(drawn=True)), overturned=Count("result")):
        found.setdefault(user, []).append((drawn > 0, overturned > 0))
    return found
