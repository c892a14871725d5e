"""How far people agree, on the posts that got several opinions."""

from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Sequence
from itertools import combinations

from django.db.models.functions import Length
from django.utils.translation import gettext as _

from annotations import agreement
from annotations.agreement import Pairs, Spans
from annotations.label import Label
from annotations.models import Term
from moderation.figures.scope import Scope
from moderation.figures.tables import Cell, Column, Table
from moderation.supervision.votes import standing_votes

RELAXATIONS = (0.9, 0.5)

Marked = tuple[Spans, Spans, int]  # by two people, and the length of the text


def agreement_tables(scope: Scope) -> list[Table]:
    votes = scope.decisions(standing_votes()).annotate(length=Length("revision__text"))
    posts: defaultdict[tuple[int, int], list[Label]] = defaultdict(list)
    for revision, length, value in votes.values_list("revision", "length", "value"):
        posts[revision, length].append(Label.from_json(value))
    marked = [
        (one, other, length)
        for (_revision, length), labels in posts.items()
        for one, other in combinations(map(_spans, labels), 2)
        if length and one is not None and other is not None
    ]
    categories = list(Term.objects.filter(kind=Term.Kind.CATEGORY))
    return [_alphas(list(posts.values()), categories), _characters(marked, categories)]


def _alphas(posts: Sequence[Sequence[Label]], categories: Sequence[Term]) -> Table:
    def row(
        name: str,
        answer: Callable[[Label], Hashable],
        distance: Callable[..., float] = agreement.nominal,
    ) -> list[Cell]:
        units = [[a for each in labels if (a := answer(each)) is not None] for labels in posts]
        counted = sum(len(unit) > 1 for unit in units)
        return [name, counted, agreement.krippendorff_alpha(units, distance)]

    def names(term: Term) -> Callable[[Label], bool | None]:
        return lambda label: (
            term.key in (label.categories or ())
            if label.categories is not None or label.offensive is False
            else None
        )

    return Table(
        "alpha",
        _("Krippendorff's alpha"),
        _("1 is full agreement, and 0 is what chance would give."),
        [Column("answer", ""), Column("posts", _("Posts")), Column("alpha", _("Alpha"))],
        [
            row(_("Verdict"), lambda label: label.verdict),
            row(_("Hate"), lambda label: label.hate),
            row(_("Intensity"), lambda label: label.intensity or None, agreement.interval),
            *(row(term.name, names(term)) for term in categories),
        ],
    )


def _characters(marked: Sequence[Marked], categories: Sequence[Term]) -> Table:
    exact: Pairs = Counter()
    relaxed: list[Pairs] = [Counter() for _least in RELAXATIONS]
    for one, other, length in marked:
        exact.update(agreement.character_pairs(one, other, length))
        for least, pairs in zip(RELAXATIONS, relaxed, strict=True):
            pairs.update(agreement.character_pairs(*agreement.relax(one, other, least), length))

    def row(name: str, key: str | None) -> list[Cell]:
        own = [agreement.only(key, pairs) if key else pairs for pairs in (exact, *relaxed)]
        count = sum(any(key in (None, s.category) for s in (*a, *b)) for a, b, _length in marked)
        return [name, count, agreement.marked_f1(own[0]), *map(agreement.cohen_kappa, own)]

    return Table(
        "spans",
        _("Spans, by character"),
        _("Relaxed kappa forgives the edges of two spans that overlap by more than that share."),
        [
            Column("category", _("Category")),
            Column("pairs", _("Pairs with a span")),
            Column("f1", "F1"),
            Column("kappa", _("Kappa")),
            *(Column(f"kappa_iou_{least}", f"{_('Kappa')} · IoU {least}") for least in RELAXATIONS),
        ],
        [row(_("All"), None), *(row(term.name, term.key) for term in categories)],
    )


def _spans(label: Label) -> Spans | None:
    if label.offensive is False:
        return ()
    return label.spans if all(span.category for span in label.spans or ()) else None
