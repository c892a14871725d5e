"""Add people and change what they may do. Nobody is deleted, since decisions name them."""

from datetime import timedelta

from django.contrib.auth.password_validation import validate_password
from django.contrib.auth.tokens import default_token_generator
from django.core.exceptions import ValidationError
from django.db import transaction
from django.urls import reverse
from django.utils import timezone
from django.utils.http import urlsafe_base64_encode
from django.utils.translation import gettext as _

from moderation.models import Event, Role, User
from moderation.people.keys import live_keys, revoke_key
from moderation.review.leases import held_by, release
from moderation.review.locks import hold_tasks

RESET_MAILS_AN_HOUR = 3


@transaction.atomic
def add_user(
    *, name: str, role: str, password: str | None, email: str = "", by: User | None = None
) -> User:
    """Without a password, they need a link to sign in. Raises ValidationError."""
    user = User(username=name, role=role, email=email)
    if password is not None:
        validate_password(password, user)
    user.set_password(password)
    user.full_clean()
    user.save()
    details = {"user": user.pk, "role": role}
    Event.objects.create(kind=Event.Kind.USER_ADDED, user=by, details=details)
    return user


@transaction.atomic
def save_password(user: User) -> None:
    user.save(update_fields=["password"])
    Event.objects.create(kind=Event.Kind.PASSWORD_SET, user=user)


def password_path(user: User, *, by: User | None) -> str:
    """For an invitation or a reset. It works once, and lasts three days."""
    Event.objects.create(kind=Event.Kind.LINK_ISSUED, user=by, details={"user": user.pk})
    who = urlsafe_base64_encode(str(user.pk).encode())
    return reverse("set-password", args=[who, default_token_generator.make_token(user)])


def claim_reset_mail(user: User) -> bool:
    """False once they have had enough, whoever asks. The links already sent still work."""
    mail = {"kind": Event.Kind.LINK_ISSUED, "details": {"user": user.pk, "by_mail": True}}
    lately = Event.objects.filter(**mail, created_at__gt=timezone.now() - timedelta(hours=1))
    if lately.count() >= RESET_MAILS_AN_HOUR:
        return False
    Event.objects.create(**mail)
    return True


@transaction.atomic
def set_role(user: User, *, role: str, reads: list[str], by: User) -> None:
    _change(user, by, role=role, reads=reads)


@transaction.atomic
def deactivate(user: User, *, by: User) -> None:
    # A new, unusable password ends their sessions and links for good, even if they come back.
    user.set_unusable_password()
    user.save(update_fields=["password"])
    _change(user, by, is_active=False)
    for key in live_keys().filter(user=user):
        revoke_key(key, by=by)


@transaction.atomic
def reactivate(user: User, *, by: User) -> None:
    _change(user, by, is_active=True)


def _change(user: User, by: User, **values: object) -> None:
    admins = User.objects.filter(role=Role.ADMIN, is_active=True)
    # Locked, so that two admins cannot demote each other at once.
    list(admins.select_for_update(no_key=True).order_by("id"))
    User.objects.filter(pk=user.pk).update(**values)
    if not admins.exists():
        raise ValidationError(_("The site needs an active admin. Make someone else one first."))
    # Waits for whoever is writing to those posts, whom `release` would pass over.
    hold_tasks(list(held_by(user).values_list("task", flat=True)))
    release(held_by(user))
    Event.objects.create(kind=Event.Kind.USER_CHANGED, user=by, details={"user": user.pk, **values})
