from typing import Any

from django.apps import AppConfig
from django.db.models.signals import post_migrate


class ModerationConfig(AppConfig):
    name = "moderation"

    def ready(self) -> None:
        import moderation.log.sessions
        import moderation.people.sessions  # noqa: F401

        post_migrate.connect(_install_defaults, sender=self)


def _install_defaults(**signal: Any) -> None:
    from moderation.defaults import install_defaults

    install_defaults()
