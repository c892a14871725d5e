"""The choices that do not depend on what the file holds."""

from collections.abc import Mapping
from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from moderation.intake.sources import open_source
from moderation.models import Import, User
from moderation.pages.imports import wording

AUTOMATIC = _("Automatic")


def optional(label: Any, names: Mapping[str, Any], blank: Any = AUTOMATIC) -> forms.ChoiceField:
    return forms.ChoiceField(label=label, choices=[("", blank), *names.items()], required=False)


class UploadForm(forms.Form):
    file = forms.FileField(
        label=_("File"),
        max_length=255,
        help_text=_("CSV, TSV, xlsx, JSON, JSON Lines or a Label Studio export, up to 1 GiB."),
    )
    kind = forms.ChoiceField(label=_("Import as"), choices=Import.Kind.choices)


class ReadingForm(forms.Form):
    sheet = forms.CharField(label=_("Sheet"), required=False, strip=False, widget=forms.Select)
    encoding = optional(_("Encoding"), wording.ENCODING_NAMES, "UTF-8 / UTF-16")
    separator = optional(_("Separator"), wording.SEPARATOR_NAMES)
    quoted = optional(_("Quotation marks"), wording.QUOTE_NAMES)
    header_row = forms.IntegerField(
        label=_("Header row"),
        help_text=_("0 if there is none."),
        min_value=0,
        required=False,
        widget=forms.NumberInput({"placeholder": AUTOMATIC}),
    )
    dates = optional(_("Dates"), wording.DATE_NAMES)
    verdict = optional(_("Verdict of rows that give none"), wording.MEANING_NAMES, "–")


class PostsForm(forms.Form):
    name = forms.CharField(
        label=_("Source"),
        max_length=100,
        help_text=_("A row whose id this source already has is an edit of that post."),
    )
    is_collection = forms.BooleanField(
        label=_("A research collection"),
        help_text=_("Scored and open to labelling, but outside the live queues and figures."),
        required=False,
    )
    topic = forms.CharField(label=_("The collection's topic"), max_length=200, required=False)

    def clean_topic(self) -> str:
        topic: str = self.cleaned_data["topic"]
        if topic and not self.cleaned_data["is_collection"]:
            raise forms.ValidationError(_("Only a collection has a topic."))
        return topic

    def apply(self, job: Import, *, by: User) -> None:
        job.source = open_source(**self.cleaned_data, by=by)


class LabelsForm(forms.Form):
    name = forms.CharField(label=_("Origin"), max_length=100)
    made_by = forms.ChoiceField(
        label=_("Labelled by"),
        choices=[("", "–"), ("people", _("Human labellers")), ("model", _("A model"))],
        help_text=_("A row that names its own origin or maker keeps it."),
    )

    def apply(self, job: Import, *, by: User) -> None:
        job.origin = self.cleaned_data["name"]
        job.by_model = self.cleaned_data["made_by"] == "model"
