import socket

from django import forms
from django.utils.translation import gettext_lazy as _

from moderation.models import Delivery, Outbox, Source
from moderation.pages.fields import ANY, chips, choice, validate_url
from moderation.pages.listing import ListForm
from moderation.webhooks.addresses import RefusedAddressError, permitted_addresses
from moderation.webhooks.sending import host_of

MAX_ENDPOINTS = 10
USUAL_TYPES = [type for type in Outbox.Type.values if type != Outbox.Type.SCORED]


class EndpointForm(forms.Form):
    url = forms.CharField(
        label=_("URL"),
        max_length=2000,
        validators=[validate_url],
        widget=forms.URLInput({"dir": "ltr", "placeholder": "https://example.org/hakem"}),
    )
    types = chips(_("Events"), Outbox.Type.choices, required=True, initial=USUAL_TYPES)

    def clean_url(self) -> str:
        """Only to say so early: the check that counts is made at each delivery."""
        url: str = self.cleaned_data["url"]
        try:
            if "url" in self.changed_data:
                permitted_addresses(host_of(url))
        except socket.gaierror as error:
            raise forms.ValidationError(_("That host name cannot be found.")) from error
        except RefusedAddressError as error:
            message = _(
                "%(address)s is not a public address. To allow it, list its network in"
                " HAKEM_WEBHOOK_NETWORKS."
            )
            raise forms.ValidationError(message, params={"address": str(error)}) from error
        return url


class NewEndpointForm(EndpointForm):
    source = forms.ModelChoiceField(
        Source.objects.filter(kind=Source.Kind.PLATFORM).order_by("name"),
        label=_("Source"),
        empty_label=None,
    )
    field_order = ("source",)

    def clean_source(self) -> Source:
        source: Source = self.cleaned_data["source"]
        if source.endpoints.count() >= MAX_ENDPOINTS:
            raise forms.ValidationError(_("A source can have at most 10 webhooks."))
        return source


class DeliveriesForm(ListForm):
    post = forms.CharField(label=_("Post's id"), max_length=200, required=False)
    state = choice(_("Status"), [ANY, *Delivery.State.choices])
