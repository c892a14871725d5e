from django.contrib.auth.base_user import AbstractBaseUser, BaseUserManager
from django.contrib.auth.validators import UnicodeUsernameValidator
from django.db import models
from django.db.models import Q
from django.utils import timezone


class Role(models.TextChoices):
    """Each role may do all that the ones before it may."""

    MODERATOR = "moderator"
    SUPERVISOR = "supervisor"
    ADMIN = "admin"


class User(AbstractBaseUser):
    username = models.CharField(
        max_length=150, unique=True, validators=[UnicodeUsernameValidator()]
    )
    role = models.CharField(max_length=16, choices=Role, default=Role.MODERATOR)
    is_active = models.BooleanField(default=True)
    created_at = models.DateTimeField(default=timezone.now)

    objects = BaseUserManager()
    USERNAME_FIELD = "username"

    def has_role(self, role: Role) -> bool:
        return Role.values.index(self.role) >= Role.values.index(role)

    @property
    def is_admin(self) -> bool:
        return self.has_role(Role.ADMIN)


class Source(models.Model):
    """A platform that sends posts, or one of the site's own two sources."""

    class Kind(models.TextChoices):
        PLATFORM = "platform"
        PASTED = "pasted"
        SAMPLES = "samples"

    name = models.CharField(max_length=100)
    kind = models.CharField(max_length=16, choices=Kind, default=Kind.PLATFORM)
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        constraints = (models.UniqueConstraint(fields=("kind", "name"), name="source_name"),)


class Key(models.Model):
    """An API key of a source or a person. Only its digest is kept."""

    digest = models.CharField(max_length=64, unique=True)
    source = models.ForeignKey(Source, models.PROTECT, null=True, related_name="keys")
    user = models.ForeignKey(User, models.PROTECT, null=True, related_name="keys")
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        constraints = (
            models.CheckConstraint(
                condition=Q(source__isnull=False, user=None) | Q(source=None, user__isnull=False),
                name="key_has_one_owner",
            ),
        )
