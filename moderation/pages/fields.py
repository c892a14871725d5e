"""Form fields that several pages share."""

from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from annotations.models import Term
from moderation.policy.wording import KIND_NAMES, LANGUAGE_NAMES
from moderation.wellbeing.exposure import SUBJECT_FIELDS, subject


def chips(label: Any, choices: Any, **options: Any) -> forms.TypedMultipleChoiceField:
    options.setdefault("required", False)
    widget = forms.CheckboxSelectMultiple
    return forms.TypedMultipleChoiceField(label=label, choices=choices, widget=widget, **options)


def languages_read() -> forms.TypedMultipleChoiceField:
    return chips(_("Reads posts in"), LANGUAGE_NAMES, required=True)


def category_choices() -> list[tuple[str, str]]:
    return [(term.key, term.name) for term in Term.objects.filter(kind=Term.Kind.CATEGORY)]


def subject_choices() -> list[tuple[Any, list[tuple[str, str]]]]:
    # Retired terms too, since the model goes on predicting them.
    terms = Term.objects.all()
    return [
        (KIND_NAMES[kind], [(subject(kind, t.key), t.name) for t in terms if t.kind == kind])
        for kind in SUBJECT_FIELDS
    ]


def percent(label: Any, *, least: int = 1, most: int = 100, **options: Any) -> forms.IntegerField:
    return forms.IntegerField(label=label, min_value=least, max_value=most, **options)
