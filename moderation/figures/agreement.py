"""How far people agree, on the posts that got several opinions."""

from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterator, Sequence
from itertools import combinations
from typing import Any

from django.db.models import Exists, OuterRef
from django.db.models.functions import Length
from django.utils.translation import gettext as _

from annotations import agreement
from annotations.agreement import Pairs, Spans
from annotations.label import Label
from annotations.models import Term
from moderation.figures.scope import Period, Scope
from moderation.figures.tables import Cell, Column, Table
from moderation.figures.tallies import Facts, Topic, key, parts_of
from moderation.find.periods import within
from moderation.supervision.votes import standing_votes

RELAXATIONS = (0.9, 0.5)

Tallied = defaultdict[str, Counter[Any]]  # by the first part of a key, then the rest


def _facts(period: Period) -> Facts:
    """A post's votes all count on the day of its last."""
    later = standing_votes().filter(revision=OuterRef("revision"), pk__gt=OuterRef("pk"))
    last_votes = standing_votes().exclude(Exists(later))
    voted_on = standing_votes().filter(within(period.first_day, period.last_day))
    votes = standing_votes().filter(revision__in=voted_on.values("revision"))
    posts = defaultdict(list)
    for revision, value in votes.values_list("revision", "value"):
        posts[revision].append(Label.from_json(value))
    for place, revision, length in period.rows(last_votes, "revision", Length("revision__text")):
        for name, amount in (*_answers(posts[revision]), *_marks(posts[revision], length)):
            yield place, name, amount


def _answers(labels: Sequence[Label]) -> Iterator[tuple[str, int]]:
    """For each question, the answers that were given together."""
    named = [
        each.categories or ()
        for each in labels
        if each.categories is not None or each.offensive is False
    ]
    questions: dict[str, Sequence[object]] = {
        "verdict": [each.verdict for each in labels],
        "hate": [each.hate for each in labels],
        "intensity": [each.intensity or None for each in labels],
        # One question for all, since a category that is added later counts as not named.
        "categories": [" ".join(each) for each in named],
    }
    for question, answers in questions.items():
        if len(given := sorted(str(each) for each in answers if each is not None)) > 1:
            yield key(question, *given), 1


def _marks(labels: Sequence[Label], length: int) -> Iterator[tuple[str, int]]:
    for one, other in combinations(map(_spans, labels), 2):
        if not length or one is None or other is None:
            continue
        markings = [(one, other), *(agreement.relax(one, other, least) for least in RELAXATIONS)]
        for level, marking in enumerate(markings):
            for pair, characters in agreement.character_pairs(*marking, length).items():
                yield key(f"characters{level}", *pair), characters
        for category in {span.category for span in (*one, *other)}:
            yield key("marked", category), 1
        yield key("marked", ""), bool(one or other)


AGREEMENT = Topic("agreement", _facts)


def agreement_tables(scope: Scope) -> list[Table]:
    counts: Tallied = defaultdict(Counter)
    for each, count in AGREEMENT.total(scope).items():
        name, *parts = parts_of(each)
        counts[name][tuple(parts)] = count
    categories = list(Term.objects.filter(kind=Term.Kind.CATEGORY))
    return [_alphas(counts, categories), _characters(counts, categories)]


def _alphas(counts: Tallied, categories: Sequence[Term]) -> Table:
    def row(
        name: str,
        question: str,
        read: Callable[[str], Hashable] = str,
        distance: Callable[..., float] = agreement.nominal,
    ) -> list[Cell]:
        units: Counter[Sequence[Hashable]] = Counter()
        for answers, count in counts[question].items():
            units[tuple(map(read, answers))] += count
        return [name, units.total(), agreement.krippendorff_alpha(units, distance)]

    def names(term: Term) -> Callable[[str], bool]:
        return lambda named: term.key in named.split()

    return Table(
        "alpha",
        _("Krippendorff's alpha"),
        _("1 is full agreement, and 0 is what chance would give."),
        [Column("answer", ""), Column("posts", _("Posts")), Column("alpha", _("Alpha"))],
        [
            row(_("Verdict"), "verdict"),
            row(_("Hate"), "hate"),
            row(_("Intensity"), "intensity", int, agreement.interval),
            *(row(term.name, "categories", names(term)) for term in categories),
        ],
    )


def _characters(counts: Tallied, categories: Sequence[Term]) -> Table:
    levels: list[Pairs] = [counts[f"characters{level}"] for level in range(1 + len(RELAXATIONS))]

    def row(name: str, category: str) -> list[Cell]:
        own = [agreement.only(category, pairs) if category else pairs for pairs in levels]
        count = counts["marked"][(category,)]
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
        [row(_("All"), ""), *(row(term.name, term.key) for term in categories)],
    )


def _spans(label: Label) -> Spans | None:
    if label.offensive is False:
        return ()
    return label.spans if all(span.category for span in label.spans or ()) else None
