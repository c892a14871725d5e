"""How each person is doing."""

from collections import defaultdict

from django.db.models import BooleanField, Exists, ExpressionWrapper, OuterRef, QuerySet
from django.utils.translation import gettext as _

from annotations.models import StoredLabel
from moderation.figures.estimates import mean, share
from moderation.figures.scope import Period, Scope
from moderation.figures.tables import Cell, Column, Table
from moderation.figures.tallies import Counts, Facts, Topic, key, no_counts, parts_of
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


def _facts(period: Period) -> Facts:
    for place, user, method, seconds in period.rows(own_answers(), "user", "method", "seconds"):
        yield place, key(user, "decisions"), 1
        yield place, key(user, method), 1
        if seconds is not None:
            yield place, key(user, "timed"), 1
            yield place, key(user, "spent"), seconds
            yield place, key(user, "squares"), seconds**2

    marked = ExpressionWrapper(IS_RIGHT, BooleanField())
    for place, user, is_right in period.rows(gold_answers(), "user", marked):
        yield place, key(user, "gold"), 1
        yield place, key(user, "right"), bool(is_right)

    audits = standing_audits().filter(decision=OuterRef("pk"))
    alone = Decision.objects.exclude(user=None).exclude(method=Method.MAJORITY)
    findings = Exists(audits.filter(drawn=True)), Exists(audits.exclude(result=None))
    audited = period.rows(alone.filter(Exists(audits)), "user", *findings)
    for place, user, is_drawn, is_overturned in audited:
        chosen = "drawn" if is_drawn else "picked"
        yield place, key(user, chosen), 1
        yield place, key(user, f"{chosen}_overturned"), is_overturned


PEOPLE = Topic("people", _facts)


def people(scope: Scope) -> list[Table]:
    counts: defaultdict[int, Counts] = defaultdict(no_counts)
    for each, amount in PEOPLE.total(scope).items():
        user, name = parts_of(each)
        counts[int(user)][name] = amount
    rows: list[list[Cell]] = []
    for person in User.objects.filter(pk__in=counts).order_by("username"):
        own = counts[person.pk]
        rows.append(
            [
                person.username,
                own["decisions"],
                mean(own["timed"], own["spent"], own["squares"]),
                share(own[Method.ACCEPTED], own[Method.ACCEPTED] + own[Method.CORRECTED]),
                share(own["drawn_overturned"], own["drawn"]),
                own["picked_overturned"],
                share(own["right"], own["gold"]),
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
