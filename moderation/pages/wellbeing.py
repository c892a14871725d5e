from typing import ClassVar

from django import forms
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext_lazy as _

from moderation.models import Role, Wellbeing
from moderation.pages.access import SignedInRequest, requires
from moderation.pages.fields import subject_choices
from moderation.wellbeing.choices import save_wellbeing


class WellbeingForm(forms.ModelForm):  # type: ignore[type-arg]
    avoided = forms.MultipleChoiceField(choices=subject_choices, required=False)
    severe_per_hour = forms.IntegerField(
        label=_("Most severe posts in an hour"),
        help_text=_("After that you get only milder ones. Leave it blank for no limit."),
        min_value=0,
        max_value=1000,
        required=False,
    )
    break_minutes = forms.IntegerField(
        label=_("Minutes between break reminders"),
        help_text=_("Shown between posts, never over one. Leave it blank for none."),
        min_value=5,
        max_value=480,
        required=False,
    )

    class Meta:
        model = Wellbeing
        fields = ("mask_spans", "cover_severe", "severe_per_hour", "break_minutes", "avoided")
        labels: ClassVar = {
            "mask_spans": _("Mask the highlighted words"),
            "cover_severe": _("Cover severe posts"),
        }
        help_texts: ClassVar = {
            "mask_spans": _("You see the rest of the post, and press M to see them."),
            "cover_severe": _("You see a summary first, and can skip the post unread."),
        }


@requires(Role.MODERATOR)
def wellbeing(request: SignedInRequest) -> HttpResponse:
    own = Wellbeing.objects.filter(user=request.user).first() or Wellbeing(user_id=request.user.pk)
    form = WellbeingForm(request.POST if request.method == "POST" else None, instance=own)
    if form.is_valid():
        save_wellbeing(form.save(commit=False))
        return redirect("review")
    return render(request, "people/wellbeing.html", {"form": form})
