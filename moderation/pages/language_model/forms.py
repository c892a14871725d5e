from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from annotations.models import Term
from inference.bundled import WRITTEN_IN
from inference.language_model.client import DEADLINE_SECONDS, is_sendable
from moderation.language_model.commissions import MOST_WANTED
from moderation.language_model.shots import MOST_SHOTS
from moderation.models import Queue
from moderation.pages.fields import validate_url
from moderation.policy.wording import KIND_NAMES, LANGUAGE_NAMES

CLASS_KINDS = (Term.Kind.CATEGORY, Term.Kind.TARGET)


def validate_key(key: str) -> None:
    if not is_sendable(key):
        raise forms.ValidationError(_("A key has only Latin letters, digits and signs."))


class LanguageModelForm(forms.Form):
    # Any address will do, unlike a webhook's: the usual one is on this very machine.
    url = forms.CharField(
        label=_("URL"),
        help_text=_("Of any server with OpenAI's chat API, such as Ollama or vLLM."),
        max_length=2000,
        validators=[validate_url],
        widget=forms.URLInput({"dir": "ltr", "placeholder": "http://127.0.0.1:11434/v1"}),
    )
    name = forms.CharField(
        label=_("The model's name"), max_length=80, widget=forms.TextInput({"dir": "ltr"})
    )
    key = forms.CharField(
        label=_("Key, if it needs one"),
        help_text=_("It is never shown again. Left blank, it is kept unless the URL changes."),
        max_length=1000,
        required=False,
        validators=[validate_key],
        widget=forms.PasswordInput({"dir": "ltr", "autocomplete": "new-password"}),
    )
    seconds = forms.IntegerField(
        label=_("Seconds to wait for a reply"), min_value=1, max_value=600, initial=DEADLINE_SECONDS
    )
    shots = forms.IntegerField(
        label=_("Labelled examples to send with each post"),
        help_text=_("From the training split, whatever their queue."),
        min_value=0,
        max_value=MOST_SHOTS,
        initial=0,
    )
    queues = forms.ModelMultipleChoiceField(
        Queue.objects.filter(retired=False),
        label=_("Suggest labels in these queues"),
        help_text=_("Their waiting posts are sent, and moderators start from its suggestion."),
        required=False,
        widget=forms.CheckboxSelectMultiple,
    )


class CommissionForm(forms.Form):
    term = forms.ModelChoiceField(
        Term.objects.filter(kind__in=CLASS_KINDS, retired=False), label=_("Category or target")
    )
    language = forms.ChoiceField(
        label=_("Language"), choices={key: LANGUAGE_NAMES[key] for key in WRITTEN_IN}
    )
    wanted = forms.IntegerField(label=_("How many"), min_value=1, max_value=MOST_WANTED, initial=20)

    def __init__(self, *args: Any, **options: Any) -> None:
        super().__init__(*args, **options)
        field: Any = self.fields["term"]
        field.widget.choices = [
            (KIND_NAMES[kind], [(t.pk, t.name) for t in field.queryset if t.kind == kind])
            for kind in CLASS_KINDS
        ]
