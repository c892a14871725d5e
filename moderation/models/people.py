from django.conf import settings
from django.contrib.auth.base_user import AbstractBaseUser, BaseUserManager
from django.contrib.auth.validators import UnicodeUsernameValidator
from django.db import models
from django.db.models import Q
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from annotations.language import LANGUAGES


class Role(models.TextChoices):
    """Each role may do all that the ones before it may."""

    MODERATOR = "moderator", _("Moderator")
    SUPERVISOR = "supervisor", _("Supervisor")
    ADMIN = "admin", _("Admin")


def every_language() -> list[str]:
    return list(LANGUAGES)


class User(AbstractBaseUser):
    class Theme(models.TextChoices):
        AUTO = "auto", _("As on this device")
        LIGHT = "light", _("Light")
        DARK = "dark", _("Dark")

    username = models.CharField(
        _("Username"),
        max_length=150,
        unique=True,
        validators=[UnicodeUsernameValidator()],
        error_messages={"unique": _("Someone already has this username.")},
    )
    email = models.EmailField(_("E-mail address"), blank=True)
    role = models.CharField(_("Role"), max_length=16, choices=Role, default=Role.MODERATOR)
    is_active = models.BooleanField(default=True)
    reads = models.JSONField(default=every_language)
    alerts = models.JSONField(default=list, blank=True)  # the kinds that they want by e-mail
    # Of the interface. Blank follows the browser.
    language = models.CharField(_("Language"), max_length=8, choices=settings.LANGUAGES, blank=True)
    theme = models.CharField(_("Colours"), max_length=8, choices=Theme, default=Theme.AUTO)
    feedback_read_at = models.DateTimeField(default=timezone.now)
    created_at = models.DateTimeField(default=timezone.now)

    objects = BaseUserManager()
    USERNAME_FIELD = "username"

    def has_role(self, role: Role) -> bool:
        return Role.values.index(self.role) >= Role.values.index(role)

    @property
    def is_supervisor(self) -> bool:
        return self.has_role(Role.SUPERVISOR)

    @property
    def is_admin(self) -> bool:
        return self.has_role(Role.ADMIN)


class Wellbeing(models.Model):
    """How one person wants to be shielded. There is no row until they have been asked."""

    user = models.OneToOneField(User, models.CASCADE, primary_key=True)
    mask_spans = models.BooleanField(default=False)
    cover_severe = models.BooleanField(default=False)
    avoided = models.JSONField(default=list, blank=True)  # subjects, such as "groups:kurds"
    severe_per_hour = models.PositiveSmallIntegerField(null=True, blank=True)
    break_minutes = models.PositiveSmallIntegerField(null=True, blank=True, default=60)


class Source(models.Model):
    """A platform that sends posts, or a researcher's collection, or one of the site's own."""

    class Kind(models.TextChoices):
        PLATFORM = "platform"
        PASTED = "pasted"
        SAMPLES = "samples"
        COLLECTION = "collection"
        SYNTHETIC = "synthetic"

    LIVE_KINDS = (Kind.PLATFORM, Kind.PASTED)  # whose posts are the team's real work

    name = models.CharField(max_length=100)
    kind = models.CharField(max_length=16, choices=Kind, default=Kind.PLATFORM)
    topic = models.CharField(max_length=200, blank=True)  # of a collection
    queues_drop_ins = models.BooleanField(default=False)  # Perspective's and OpenAI's requests
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        constraints = (models.UniqueConstraint(fields=("kind", "name"), name="source_name"),)

    def __str__(self) -> str:
        return self.name


class Key(models.Model):
    """An API key of a source or a person. Only its digest is kept."""

    digest = models.CharField(max_length=64, unique=True)
    ending = models.CharField(max_length=4)  # to tell keys apart
    source = models.ForeignKey(Source, models.PROTECT, null=True, related_name="keys")
    user = models.ForeignKey(User, models.PROTECT, null=True, related_name="keys")
    created_at = models.DateTimeField(default=timezone.now)
    expires_at = models.DateTimeField(null=True)  # once it has been rotated
    revoked_at = models.DateTimeField(null=True)

    class Meta:
        constraints = (
            models.CheckConstraint(
                condition=Q(source__isnull=False, user=None) | Q(source=None, user__isnull=False),
                name="key_has_one_owner",
            ),
        )

    def __str__(self) -> str:
        return f"hakem_…{self.ending}"

    @property
    def owner(self) -> Source | User | None:
        return self.source or self.user
