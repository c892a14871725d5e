"""The admin's list of people."""

from django import forms
from django.contrib import messages
from django.core.exceptions import ValidationError
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _

from moderation.links import site_url
from moderation.models import Role, User
from moderation.pages.access import SignedInRequest, requires
from moderation.pages.fields import languages_read
from moderation.people.accounts import add_user, deactivate, password_path, reactivate, set_role
from moderation.people.keys import live_keys


class InvitationForm(forms.ModelForm):  # type: ignore[type-arg]
    class Meta:
        model = User
        fields = ("username", "role", "email")


class RoleForm(forms.ModelForm):  # type: ignore[type-arg]
    reads = languages_read()

    class Meta:
        model = User
        fields = ("role", "reads")


@requires(Role.ADMIN)
def people(request: SignedInRequest) -> HttpResponse:
    form = InvitationForm(request.POST if request.method == "POST" else None)
    if form.is_valid():
        name, role, email = (form.cleaned_data[field] for field in InvitationForm.Meta.fields)
        user = add_user(name=name, role=role, email=email, password=None, by=request.user)
        return _link(request, user)
    context = {"form": form, "people": User.objects.order_by("-is_active", "username")}
    return render(request, "manage/people.html", context)


@requires(Role.ADMIN)
def person(request: SignedInRequest, id: int) -> HttpResponse:
    user = get_object_or_404(User, pk=id)
    form = RoleForm(request.POST or None, initial={"role": user.role, "reads": user.reads})
    try:
        match request.POST.get("do"):
            case "role" if form.is_valid():
                set_role(user, **form.cleaned_data, by=request.user)
                messages.success(request, _("Saved."))
            case "link" if user.is_active:
                return _link(request, user)
            case "deactivate":
                deactivate(user, by=request.user)
            case "reactivate":
                reactivate(user, by=request.user)
                return _link(request, user)
            case _:
                context = {"person": user, "form": form, "keys": live_keys().filter(user=user)}
                return render(request, "manage/person.html", context)
    except ValidationError as error:
        messages.error(request, error.message)
        return redirect("person", id)
    # Admins who have just demoted themselves may no longer see the list.
    return redirect("home" if user == request.user else "people")


def _link(request: SignedInRequest, user: User) -> HttpResponse:
    link = site_url(request) + password_path(user, by=request.user)
    return render(request, "manage/link.html", {"name": user.username, "secret": link})
