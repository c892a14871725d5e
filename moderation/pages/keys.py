"""Rotate and revoke keys: a source's by an admin, and a person's by that person."""

from django.contrib import messages
from django.db.models import Q
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from moderation.models import Key, Role
from moderation.pages.access import SignedInRequest, requires
from moderation.people.keys import revoke_key, rotate_key


@require_POST
@requires(Role.MODERATOR)
def rotation(request: SignedInRequest, id: int) -> HttpResponse:
    # Not another person's, even for an admin, who would then hold a key that acts in their name.
    own = Q(user=request.user)
    key = get_object_or_404(Key, own | Q(user=None) if request.user.is_admin else own, pk=id)
    try:
        secret = rotate_key(key, by=request.user)
    except Key.DoesNotExist:
        messages.error(request, _("The key no longer works."))
        return _back(request, key)
    key.refresh_from_db()
    return render(request, "manage/key.html", {"name": key.owner, "secret": secret, "old": key})


@require_POST
@requires(Role.MODERATOR)
def revocation(request: SignedInRequest, id: int) -> HttpResponse:
    key = get_object_or_404(Key if request.user.is_admin else request.user.keys, pk=id)
    revoke_key(key, by=request.user)
    messages.success(request, _("The key no longer works."))
    return _back(request, key)


def _back(request: SignedInRequest, key: Key) -> HttpResponse:
    if key.source_id:
        return redirect("sources")
    return redirect("account") if key.user == request.user else redirect("person", key.user_id)
