"""How common hate really is, from the posts that were drawn whatever their score."""

from django.db.models import QuerySet
from django.db.models.functions import Coalesce
from django.utils.translation import gettext as _

from annotations.label import TERM_FIELDS, Label
from annotations.models import Term
from moderation.figures.estimates import Estimate, share, wilson
from moderation.figures.scope import Period, Scope, posts
from moderation.figures.tables import Cell, Column, Table
from moderation.figures.tallies import Counts, Facts, Topic, add, key
from moderation.models import Post, Task
from moderation.policy.wording import KIND_NAMES

MOST_SPELLS = 14


def drawn(among: QuerySet[Task]) -> QuerySet[Task]:
    own = among.filter(revision__post__blind=True)
    return own.annotate(posted=Coalesce("revision__post__created_at", "revision__received_at"))


def _facts(period: Period) -> Facts:
    # As a list, so that the index of the random share leads.
    own = drawn(posts().filter(revision__post__in=Post.objects.filter(blind=True)))
    for place, value in period.rows(own, "revision__post__decision__value", by="posted"):
        yield place, "drawn", 1
        if value and value["verdict"]:
            label = Label.from_json(value)
            yield place, "labelled", 1
            yield place, "hate", bool(label.hate)
            yield place, "offensive", bool(label.offensive)
            for kind in TERM_FIELDS:
                if label.offensive and (terms := getattr(label, kind)) is not None:
                    yield place, kind, 1
                    yield from ((place, key(kind, term), 1) for term in terms)


PREVALENCE = Topic("prevalence", _facts)


def prevalence(scope: Scope) -> list[Table]:
    spell_of = scope.spells(MOST_SPELLS)
    spells = sorted(set(spell_of.values()))
    counts = PREVALENCE.by_spell(scope, spell_of)
    for spell in spells:
        add(counts[None], counts[spell])

    coverage = _("Drawn at random: %(drawn)s posts, of which %(labelled)s have a verdict.")
    columns = [Column("name", ""), Column("date", _("Date")), Column("share", "", True)]
    verdicts: list[list[Cell]] = [
        [name, spell, share(counts[spell][flag], counts[spell]["labelled"])]
        for flag, name in (("hate", _("Hate")), ("offensive", _("Hate or offensive")))
        for spell in (None, *spells)
    ]
    note = coverage % counts[None]
    tables = [Table("verdicts", _("Verdict"), note, columns, verdicts, "panels")]
    for field in TERM_FIELDS:
        terms: list[list[Cell]] = [
            [term.name, spell, _term_share(counts[spell], term)]
            for term in Term.objects.filter(kind=field)
            for spell in (None, *spells)
        ]
        note = _("As a share of all posts, by posting date.")
        tables.append(Table(field, KIND_NAMES[field], note, columns, terms, "panels"))
    return tables


def _term_share(counts: Counts, term: Term) -> Estimate | None:
    """Only abusive posts can lack their details, so leaving those out would understate the share.

    The ones with details stand for them, and the interval is as wide as that smaller sample's.
    """
    labelled, abusive, detailed = counts["labelled"], counts["offensive"], counts[term.kind]
    if not labelled or (abusive and not detailed):
        return None
    size = labelled * detailed / abusive if abusive else labelled
    count = counts[key(term.kind, term.key)]
    return Estimate(count / size, *wilson(count / size, size), round(size), count)
