"""The live model against people."""

from collections import Counter, defaultdict
from heapq import nlargest
from typing import Any

from django.db.models import QuerySet
from django.utils.translation import gettext as _

from annotations.label import VERDICTS
from annotations.models import StoredLabel, Term
from inference.versions import serving
from moderation.figures.estimates import share
from moderation.figures.people import own_answers
from moderation.figures.scope import Period, Scope
from moderation.figures.tables import Cell, Column, Table
from moderation.figures.tallies import Facts, Topic, key, parts_of
from moderation.models import Decision
from moderation.models.work import verdict_in
from moderation.policy.wording import LANGUAGE_NAMES, VERDICT_NAMES
from moderation.review.outcomes import upheld
from moderation.wellbeing.exposure import mentioned_subjects, subject

Method = StoredLabel.Method

# Finding the groups that a post names takes a pass over its text.
MOST_READ_A_DAY = 1000
FLAGGED = {"hate": ("hate",), "abuse": ("hate", "offensive")}

Counts = Counter[tuple[str, str, str]]  # by language, people's verdict or a group, and the model's


def _facts(period: Period) -> Facts:
    """Each key is a sample, a language and a version, then two things that are set side by side."""
    shared = "revision__prediction__version", "people", "model", "revision__post__blind"
    read = upheld().filter(superseded_by=None, ruling=None, lead=None).exclude(method="")
    rows = period.rows(_beside_model(read), *shared, "prediction", "revision__text", "id")
    harmless = defaultdict(list)
    for place, version, people, own, is_drawn, shown, text, pk in rows:
        for sample in ("all", "random") if is_drawn and not shown else ("all",):
            yield place, key(sample, place.language, version, people, own), 1
            if people == "none":
                harmless[place.day, sample].append((pk, place, version, own, text))
    for (_day, sample), posts in harmless.items():
        for _pk, place, version, own, text in nlargest(MOST_READ_A_DAY, posts):
            for named in ("", *mentioned_subjects(text, place.language)):
                yield place, key(f"harmless-{sample}", place.language, version, named, own), 1

    answers = period.rows(_beside_model(own_answers()), *shared, "method")
    for place, version, people, own, is_drawn, method in answers:
        if method in (Method.ACCEPTED, Method.CORRECTED):
            yield place, key("shown", place.language, version, people, own), 1
        elif is_drawn and method == Method.BLIND:
            yield place, key("hidden", place.language, version, people, own), 1


MODEL = Topic("model", _facts)


def model(scope: Scope) -> list[Table]:
    live = {language: str(version.pk) for language, version in serving().items()}
    counts: defaultdict[str, Counts] = defaultdict(Counter)
    for each, count in MODEL.total(scope).items():
        sample, language, version, people, own = parts_of(each)
        if live[language] == version:
            counts[sample][language, people, own] = count
    samples = (
        (
            "random",
            _("Blind checks"),
            _("Drawn at random and judged without the model, so these figures are unbiased."),
        ),
        (
            "all",
            _("All reviewed posts"),
            _("These are mostly the riskiest posts, and seeing the prediction flatters it."),
        ),
    )
    tables = []
    for sample, title, note in samples:
        found = counts[sample]
        tables += [_confusion(sample, title, note, found), _by_language(sample, title, found)]
    following = _following(counts["hidden"], counts["shown"])
    return [*tables, following, _false_alarms(counts["harmless-random"], counts["harmless-all"])]


def _beside_model(decisions: QuerySet[Decision]) -> QuerySet[Any]:
    """Not those that began as a language model's, which would measure how the two agree."""
    scored = decisions.filter(suggestion=None, revision__prediction__isnull=False)
    return scored.annotate(
        people=verdict_in("value"), model=verdict_in("revision__prediction__value")
    )


def _total(counts: Counts, languages: Any, people: Any, predicted: Any) -> int:
    return sum(
        n for (a, b, c), n in counts.items() if a in languages and b in people and c in predicted
    )


def _confusion(sample: str, title: str, note: str, counts: Counts) -> Table:
    columns = [Column(f"model_{v}", f"{_('Model')}: {VERDICT_NAMES[v]}") for v in VERDICTS]
    rows: list[list[Cell]] = [
        [
            str(VERDICT_NAMES[people]),
            *(_total(counts, LANGUAGE_NAMES, [people], [v]) for v in VERDICTS),
        ]
        for people in VERDICTS
    ]
    return Table(
        f"confusion-{sample}",
        title,
        note,
        [Column("people", _("People")), *columns],
        rows,
        "matrix",
    )


def _by_language(sample: str, title: str, counts: Counts) -> Table:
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
    return Table(f"languages-{sample}", f"{title} · {_('Language')}", note, columns, rows)


def _following(hidden: Counts, shown: Counts) -> Table:
    def followed(counts: Counts, verdict: str) -> Cell:
        same = _total(counts, LANGUAGE_NAMES, [verdict], [verdict])
        return share(same, _total(counts, LANGUAGE_NAMES, VERDICTS, [verdict]))

    rows: list[list[Cell]] = [
        [str(VERDICT_NAMES[each]), followed(hidden, each), followed(shown, each)]
        for each in VERDICTS
    ]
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


def _false_alarms(blind: Counts, decided: Counts) -> Table:
    groups = Term.objects.filter(kind=Term.Kind.GROUP)
    names = {"": _("All")} | {subject(term.kind, term.key): term.name for term in groups}
    samples = [_flagged_by_subject(blind), _flagged_by_subject(decided)]
    return Table(
        "false-alarms",
        _("False alarms"),
        _("Flagged among posts that people found harmless, up to 1,000 a day, by whom they name."),
        [
            Column("group", _("Groups")),
            Column("blind", _("Blind checks"), True),
            Column("reviewed", _("All reviewed posts"), True),
        ],
        [
            [name, *(sample.get(group) for sample in samples)]
            for group, name in names.items()
            if any(group in sample for sample in samples)
        ],
    )


def _flagged_by_subject(counts: Counts) -> dict[str, Cell]:
    return {
        named: share(
            *(
                _total(counts, LANGUAGE_NAMES, [named], each)
                for each in (FLAGGED["abuse"], VERDICTS)
            )
        )
        for named in {named for _language, named, _verdict in counts}
    }
