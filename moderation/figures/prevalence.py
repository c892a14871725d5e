"""How common hate really is, from the posts that were drawn whatever their score."""

from collections import defaultdict
from collections.abc import Sequence
from datetime import date

from django.db.models.functions import Coalesce
from django.utils import timezone
from django.utils.translation import gettext as _

from annotations.label import TERM_FIELDS, Label
from annotations.models import Term
from moderation.figures.estimates import Estimate, share, wilson
from moderation.figures.scope import Scope
from moderation.figures.tables import Cell, Column, Table
from moderation.policy.wording import KIND_NAMES

MOST_SPELLS = 14


def prevalence(scope: Scope) -> list[Table]:
    spell_of = scope.spells(MOST_SPELLS)
    spells = sorted(set(spell_of.values()))
    drawn = scope.tasks().filter(revision__post__blind=True)
    posted = drawn.annotate(posted=Coalesce("revision__post__created_at", "revision__received_at"))
    rows = posted.filter(scope.during("posted")).values_list(
        "posted", "revision__post__decision__value"
    )
    labels: defaultdict[date | None, list[Label]] = defaultdict(list)
    for at, value in rows:
        if value and value["verdict"]:
            for spell in (None, spell_of[timezone.localdate(at)]):
                labels[spell].append(Label.from_json(value))

    coverage = _("Drawn at random: %(drawn)s posts, of which %(labelled)s have a verdict.")
    columns = [Column("name", ""), Column("date", _("Date")), Column("share", "", True)]
    verdicts: list[list[Cell]] = [
        [name, spell, share(sum(getattr(each, flag) for each in labels[spell]), len(labels[spell]))]
        for flag, name in (("hate", _("Hate")), ("offensive", _("Hate or offensive")))
        for spell in (None, *spells)
    ]
    note = coverage % {"drawn": len(rows), "labelled": len(labels[None])}
    tables = [Table("verdicts", _("Verdict"), note, columns, verdicts, "panels")]
    for field in TERM_FIELDS:
        terms: list[list[Cell]] = [
            [term.name, spell, _term_share(labels[spell], term)]
            for term in Term.objects.filter(kind=field)
            for spell in (None, *spells)
        ]
        note = _("As a share of all posts, by posting date.")
        tables.append(Table(field, KIND_NAMES[field], note, columns, terms, "panels"))
    return tables


def _term_share(labels: Sequence[Label], term: Term) -> Estimate | None:
    """Only abusive posts can lack their details, so leaving those out would understate the share.

    The ones with details stand for them, and the interval is as wide as that smaller sample's.
    """
    abusive = [getattr(label, term.kind) for label in labels if label.offensive]
    detailed = [keys for keys in abusive if keys is not None]
    if not labels or (abusive and not detailed):
        return None
    size = len(labels) * len(detailed) / len(abusive) if abusive else len(labels)
    count = sum(term.key in keys for keys in detailed)
    return Estimate(count / size, *wilson(count / size, size), round(size), count)
