"""The admin's pages for terms and their policy text."""

from typing import Any

from django import forms
from django.conf import settings
from django.contrib import messages
from django.core.exceptions import ValidationError
from django.http import Http404, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _

from annotations.models import Term
from moderation.models import Role
from moderation.pages.access import SignedInRequest, requires
from moderation.policy.changes import save_term
from moderation.policy.wording import KIND_NAMES


class TermForm(forms.Form):
    def __init__(self, data: Any, term: Term) -> None:
        super().__init__(data)
        self.term = term
        self.fields["key"] = forms.RegexField(
            r"^[a-z][a-z0-9_]*$",
            label=_("Key"),
            help_text=_("For the API and exports: a to z, digits and _. It cannot change later."),
            max_length=50,
            initial=term.key,
            disabled=bool(term.pk),
        )
        for code, language in settings.LANGUAGES:
            attrs = {"lang": code, "dir": "rtl" if code in settings.LANGUAGES_BIDI else "ltr"}
            self.fields[f"names_{code}"] = forms.CharField(
                label=f"{_('Name')} ({language})",
                max_length=50,
                required=False,
                initial=term.names.get(code),
                widget=forms.TextInput(attrs),
            )
            self.fields[f"descriptions_{code}"] = forms.CharField(
                label=f"{_('Policy text')} ({language})",
                max_length=2000,
                required=False,
                initial=term.descriptions.get(code),
                widget=forms.Textarea(attrs | {"rows": 2}),
            )
        self.fields["retired"] = forms.BooleanField(
            label=_("Retired"),
            help_text=_("Moderators can no longer choose it. Stored labels keep it."),
            required=False,
            initial=term.retired,
        )

    def clean(self) -> None:
        values, term = self.cleaned_data, self.term
        term.key, term.retired = values.get("key", ""), values["retired"]
        term.names, term.descriptions = (
            {code: values.get(f"{field}_{code}", "") for code, _name in settings.LANGUAGES}
            for field in ("names", "descriptions")
        )
        if not term.name:
            raise ValidationError(_("Give it a name in at least one language."))


@requires(Role.ADMIN)
def taxonomy(request: SignedInRequest) -> HttpResponse:
    terms = Term.objects.order_by("retired", "id")
    kinds = [(kind, name, terms.filter(kind=kind)) for kind, name in KIND_NAMES.items()]
    return render(request, "manage/taxonomy.html", {"kinds": kinds})


@requires(Role.ADMIN)
def term(request: SignedInRequest, kind: str, key: str = "") -> HttpResponse:
    if kind not in KIND_NAMES:
        raise Http404
    edited = get_object_or_404(Term, kind=kind, key=key) if key else Term(kind=kind, names={})
    context = {"kind": KIND_NAMES[kind], "name": edited.name}
    form = TermForm(request.POST or None, edited)
    if form.is_valid():
        try:
            save_term(edited, by=request.user)
        except ValidationError as error:
            form.add_error(None, error.messages)
        else:
            messages.success(request, _("Saved."))
            return redirect("taxonomy")
    return render(request, "manage/term.html", context | {"form": form})
