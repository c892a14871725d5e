from typing import Any, cast

from django import forms
from django.utils.translation import gettext_lazy as _

from annotations.formats.catalogue import FORMATS
from annotations.models import Term
from moderation.datasets.filters import Filters
from moderation.datasets.places import places
from moderation.exports.options import Options
from moderation.pages.fields import chips, day_field
from moderation.policy.wording import KIND_NAMES, LANGUAGE_NAMES

ONLY_NAMES = {
    "corrected": _("Corrected"),
    "audited": _("Audited"),
    "unanimous": _("Unanimous"),
    "drawn": _("From the random share"),
    "people": _("Made by people"),
    "real": _("Not synthetic"),
}
SCHEME_NAMES = {
    "2-class": _("2 classes"),
    "4-class": _("4 classes"),
    "6-class": _("6 classes"),
    "general-targets": _("4 general targets"),
    "homophobia": _("Homophobic, hateful, neutral"),
    "arabic-7": _("7 Arabic classes"),
}


def _switch(label: Any, *, on: bool = False) -> forms.BooleanField:
    return forms.BooleanField(label=label, required=False, initial=on)


class FreezeForm(forms.Form):
    name = forms.CharField(
        label=_("Name"),
        max_length=100,
        help_text=_("A name that is in use makes that dataset's next version."),
        widget=forms.TextInput({"dir": "auto"}),
    )
    since = day_field(_("Labelled from"))
    until = day_field(_("Labelled until"))
    languages = chips(_("Language"), LANGUAGE_NAMES)
    queues = chips(_("Queue"), ())
    collections = chips(_("Collection"), ())
    categories = chips(KIND_NAMES["categories"], ())
    groups = chips(KIND_NAMES["groups"], ())
    only = chips(_("Only labels that are all of these"), ONLY_NAMES)

    def __init__(self, *args: Any, **options: Any) -> None:
        super().__init__(*args, **options)
        named = places()
        terms = Term.objects.all()
        choices = {
            "queues": sorted(
                {(name, name) for name, collection in named if name and not collection}
            ),
            "collections": sorted({(name, name) for _queue, name in named if name}),
            **{
                kind: [(term.key, term.name) for term in terms if term.kind == kind]
                for kind in ("categories", "groups")
            },
        }
        for name, offered in choices.items():
            # Dropping a filter that the last version had would silently widen the next.
            kept = [
                (each, each) for each in self.initial.get(name, ()) if each not in dict(offered)
            ]
            cast(forms.ChoiceField, self.fields[name]).choices = offered + kept
            if not offered + kept:
                del self.fields[name]

    def clean(self) -> None:
        since, until = self.cleaned_data.get("since"), self.cleaned_data.get("until")
        if since and until and until < since:
            self.add_error("until", _("The period ends before it begins."))

    def filters(self) -> Filters:
        chosen = {name: each for name, each in self.cleaned_data.items() if each and name != "name"}
        days = {name: chosen[name].isoformat() for name in ("since", "until") if name in chosen}
        return Filters(**chosen | days)


class ExportForm(forms.Form):
    format = forms.ChoiceField(
        label=_("Format"), choices={name: each.title for name, each in FORMATS.items()}
    )
    schemes = chips(_("Class schemes"), SCHEME_NAMES)
    votes = _switch(_("Add every single vote"))
    predictions = _switch(_("Add the model's predictions for unreviewed posts"))
    redact = _switch(_("Replace handles, e-mail addresses, phone numbers and links"), on=True)
    pseudonyms = _switch(_("Give posts, authors and moderators pseudonyms"), on=True)

    def clean(self) -> None:
        if not self.errors:
            self.options = Options(**self.cleaned_data)
