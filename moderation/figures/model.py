"""The live model against people."""

from collections import Counter
from typing import Any

from django.db.models import Count, QuerySet
from django.utils.translation import gettext as _

from annotations.label import VERDICTS
from annotations.models import StoredLabel, Term
from inference.versions import served_by, serving
from moderation.figures.estimates import share
from moderation.figures.people import own_answers
from moderation.figures.scope import Scope
from moderation.figures.tables import Cell, Column, Table
from moderation.models import Decision
from moderation.models.work import verdict_in
from moderation.policy.wording import LANGUAGE_NAMES, VERDICT_NAMES
from moderation.review.outcomes import upheld
from moderation.wellbeing.exposure import mentioned_subjects, subject

Method = StoredLabel.Method

# Finding the groups that a post names takes a pass over its text.
MOST_READ = 5000
VERDICTS_OF = {"people": verdict_in("value"), "model": verdict_in("revision__prediction__value")}
FLAGGED = {"hate": ("hate",), "abuse": ("hate", "offensive")}

Counts = Counter[tuple[str, str, str]]  # by language, people's verdict and the model's


def model(scope: Scope) -> list[Table]:
    read = upheld().filter(superseded_by=None, ruling=None, lead=None).exclude(method="")
    decided = _beside_model(scope.decisions(read))
    blind = decided.filter(revision__post__blind=True, prediction=None)
    samples = (
        (
            "random",
            _("Blind checks"),
            blind,
            _("Drawn at random and judged without the model, so these figures are unbiased."),
        ),
        (
            "all",
            _("All reviewed posts"),
            decided,
            _("These are mostly the riskiest posts, and seeing the prediction flatters it."),
        ),
    )
    tables = []
    for key, title, decisions, note in samples:
        rows = decisions.values_list("revision__language", "people", "model").annotate(Count("id"))
        counts: Counts = Counter({(language, people, own): n for language, people, own, n in rows})
        tables += [_confusion(key, title, note, counts), _by_language(key, title, counts)]
    return [*tables, _following(scope), _false_alarms(blind, decided)]


def _beside_model(decisions: QuerySet[Decision]) -> QuerySet[Any]:
    """Not those that began as a language model's, which would measure how the two agree."""
    is_live = served_by(serving(), "revision__language", "revision__prediction__version")
    return decisions.filter(is_live, suggestion=None).annotate(**VERDICTS_OF)


def _total(counts: Counts, languages: Any, people: Any, predicted: Any) -> int:
    return sum(
        n for (a, b, c), n in counts.items() if a in languages and b in people and c in predicted
    )


def _confusion(key: str, title: str, note: str, counts: Counts) -> Table:
    columns = [Column(f"model_{v}", f"{_('Model')}: {VERDICT_NAMES[v]}") for v in VERDICTS]
    rows: list[list[Cell]] = [
        [
            str(VERDICT_NAMES[people]),
            *(_total(counts, LANGUAGE_NAMES, [people], [v]) for v in VERDICTS),
        ]
        for people in VERDICTS
    ]
    return Table(
        f"confusion-{key}", title, note, [Column("people", _("People")), *columns], rows, "matrix"
    )


def _by_language(key: str, title: str, counts: Counts) -> Table:
    rows: list[list[Cell]] = []
    for language, name in LANGUAGE_NAMES.items():
        if _total(counts, [language], VERDICTS, VERDICTS):
            rows.append([str(name)])
            for flagged in FLAGGED.values():
                both = _total(counts, [language], flagged, flagged)
                rows[-1].append(share(both, _total(counts, [language], VERDICTS, flagged)))
                rows[-1].append(share(both, _total(counts, [language], flagged, VERDICTS)))
    columns = [
        Column("language", _("Language")),
        Column("hate_precision", _("Hate: precision"), True),
        Column("hate_recall", _("Hate: recall"), True),
        Column("abuse_precision", _("Any abuse: precision"), True),
        Column("abuse_recall", _("Any abuse: recall"), True),
    ]
    note = _("Precision is how often its flag was right. Recall is how much it found.")
    return Table(f"languages-{key}", f"{title} · {_('Language')}", note, columns, rows)


def _following(scope: Scope) -> Table:
    answers = _beside_model(scope.decisions(own_answers()))
    hidden = answers.filter(revision__post__blind=True, method=Method.BLIND)
    shown = answers.filter(method__in=(Method.ACCEPTED, Method.CORRECTED))
    rows: list[list[Cell]] = [[str(VERDICT_NAMES[verdict])] for verdict in VERDICTS]
    for sample in (hidden, shown):
        counted = sample.values_list("people", "model").annotate(Count("id"))
        counts = Counter({(people, own): n for people, own, n in counted})
        for row, verdict in zip(rows, VERDICTS, strict=True):
            row.append(share(counts[verdict, verdict], sum(counts[v, verdict] for v in VERDICTS)))
    return Table(
        "following",
        _("Do people just follow the model?"),
        _("How often they gave its verdict. A wide gap suggests that seeing it sways them."),
        [
            Column("model", _("Model")),
            Column("hidden", _("Prediction hidden"), True),
            Column("shown", _("Prediction shown"), True),
        ],
        rows,
    )


def _false_alarms(blind: QuerySet[Any], decided: QuerySet[Any]) -> Table:
    groups = Term.objects.filter(kind=Term.Kind.GROUP)
    names = {"": _("All")} | {subject(term.kind, term.key): term.name for term in groups}
    samples = [_flagged_by_subject(blind), _flagged_by_subject(decided)]
    return Table(
        "false-alarms",
        _("False alarms"),
        _("Flagged among the newest 5,000 posts that people found harmless, by whom they name."),
        [
            Column("group", _("Groups")),
            Column("blind", _("Blind checks"), True),
            Column("reviewed", _("All reviewed posts"), True),
        ],
        [
            [name, *(sample.get(key) for sample in samples)]
            for key, name in names.items()
            if any(key in sample for sample in samples)
        ],
    )


def _flagged_by_subject(decisions: QuerySet[Any]) -> dict[str, Cell]:
    harmless = decisions.filter(people="none").order_by("-id")
    named: Counter[str] = Counter()
    flagged: Counter[str] = Counter()
    rows = harmless.values_list("revision__text", "revision__language", "model")
    for text, language, verdict in rows[:MOST_READ]:
        subjects = {"", *mentioned_subjects(text, language)}
        named.update(subjects)
        flagged.update(subjects if verdict != "none" else ())
    return {key: share(flagged[key], count) for key, count in named.items()}
