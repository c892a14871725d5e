"""Form fields that several pages share."""

from typing import Any

import httpx2
from django import forms
from django.core.validators import MaxValueValidator, MinValueValidator
from django.db.models import QuerySet
from django.utils.translation import gettext_lazy as _

from annotations.models import Term
from moderation.find.periods import EARLIEST, LATEST
from moderation.policy.wording import KIND_NAMES, LANGUAGE_NAMES
from moderation.wellbeing.exposure import SUBJECT_FIELDS, subject

ANY = ("", _("Any"))
# Django shows this in an empty list box, and has no Arabic for it.
_("- Select an option -")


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


def choice(label: Any, choices: Any) -> forms.ChoiceField:
    return forms.ChoiceField(label=label, choices=choices, required=False)


def one_of(rows: QuerySet[Any], label: Any) -> forms.ModelChoiceField[Any]:
    return forms.ModelChoiceField(rows, label=label, empty_label=ANY[1], required=False)


def search_field() -> forms.CharField:
    widget = forms.SearchInput({"dir": "auto"})
    return forms.CharField(label=_("Search"), max_length=2000, required=False, widget=widget)


def day_field(label: Any) -> forms.DateField:
    widget = forms.DateInput({"type": "date"}, "%Y-%m-%d")
    bounds = [MinValueValidator(EARLIEST), MaxValueValidator(LATEST)]
    return forms.DateField(label=label, required=False, widget=widget, validators=bounds)


def validate_url(value: str) -> None:
    """Django's URLValidator would refuse a host without a dot, such as a container's name."""
    message = _("Enter a URL that starts with https:// or http://.")
    try:
        url = httpx2.URL(value)
        is_sound = url.scheme in ("http", "https") and url.host and 0 <= (url.port or 0) < 2**16
    except (httpx2.InvalidURL, ValueError) as error:
        raise forms.ValidationError(message) from error
    if not is_sound:
        raise forms.ValidationError(message)
    if url.userinfo:
        raise forms.ValidationError(_("The URL may not hold a username or password."))
