"""A dataset's figures and filters, in the reader's language."""

from collections.abc import Mapping
from datetime import date
from typing import Any, NamedTuple

from django.utils.formats import date_format
from django.utils.translation import gettext_lazy as _

from annotations.models import Dataset, Example, Term
from moderation.datasets.summary import summary_of
from moderation.pages.datasets.forms import ONLY_NAMES, FreezeForm
from moderation.policy.wording import KIND_NAMES, LANGUAGE_NAMES, PARTIAL_NAMES, VERDICT_NAMES

HEADINGS = {"verdict": _("Verdict"), "language": _("Language"), **KIND_NAMES}


class Line(NamedTuple):
    name: Any
    splits: list[int]
    total: int
    share: float
    change: int


def balance_tables(dataset: Dataset, previous: Dataset | None) -> list[tuple[Any, list[Line]]]:
    summary, names = summary_of(dataset), _names()
    earlier = summary_of(previous)["balance"] if previous else {}
    tables = []
    for kind, heading in HEADINGS.items():
        now, before = summary["balance"].get(kind, {}), earlier.get(kind, {})
        lines = []
        for key in dict.fromkeys([*names[kind], *now, *before]):
            if key in now or key in before:
                splits = [now.get(key, {}).get(split, 0) for split in Example.Split.values]
                total = sum(splits)
                change = total - sum(before.get(key, {}).values())
                name = names[kind].get(key, key)
                lines.append(Line(name, splits, total, total / summary["labels"], change))
        if lines:
            tables.append((heading, lines))
    return tables


def described_filters(dataset: Dataset) -> list[tuple[Any, list[Any]]]:
    names = _names()
    return [
        (
            field.label,
            [date_format(date.fromisoformat(value))]
            if isinstance(value, str)
            else [names.get(name, {}).get(key, key) for key in value],
        )
        for name, field in FreezeForm.base_fields.items()
        if (value := dataset.filters.get(name))
    ]


def _names() -> dict[str, Mapping[str, Any]]:
    terms = Term.objects.all()
    return {
        "verdict": {**VERDICT_NAMES, **PARTIAL_NAMES},
        "language": LANGUAGE_NAMES,
        "languages": LANGUAGE_NAMES,
        "only": ONLY_NAMES,
        **{kind: {t.key: t.name for t in terms if t.kind == kind} for kind in KIND_NAMES},
    }
