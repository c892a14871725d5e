"""The bar at the top of every page. A section with several pages has a second row."""

from dataclasses import dataclass
from typing import Any

from django.urls import reverse
from django.utils.translation import gettext_lazy as _

from moderation.models import Role, User

# Each section's name and lowest role, then its pages by the names of their URLs.
SECTIONS: list[tuple[Any, Role, dict[str, Any]]] = [
    (_("Overview"), Role.ADMIN, {"home": ""}),
    (_("Review"), Role.MODERATOR, {"review": ""}),
    (_("Audit"), Role.SUPERVISOR, {"audit": ""}),
    (_("Queues"), Role.MODERATOR, {"queues": ""}),
    (_("Watch"), Role.SUPERVISOR, {"watch": ""}),
    (
        _("Posts"),
        Role.SUPERVISOR,
        {
            "posts": _("Posts"),
            "decisions": _("Decisions"),
            "gold": _("Gold"),
            "doubts": _("Doubtful labels"),
        },
    ),
    (_("Automation"), Role.SUPERVISOR, {"automation": ""}),
    (_("Dashboard"), Role.SUPERVISOR, {"dashboard": ""}),
    (
        _("Data"),
        Role.ADMIN,
        {
            "imports": _("Imports"),
            "datasets": _("Datasets"),
            "synthetic": _("Synthetic examples"),
            "models": _("Models"),
            "privacy": _("Privacy"),
        },
    ),
    (
        _("Settings"),
        Role.ADMIN,
        {
            "people": _("People"),
            "sources": _("Sources"),
            "webhooks": _("Webhooks"),
            "language-model": _("Language model"),
            "taxonomy": _("Taxonomy"),
            "checks": _("Checks"),
            "log": _("Log"),
        },
    ),
]


@dataclass(frozen=True)
class Link:
    name: str
    url: str
    is_current: bool


def is_under(url: str, path: str) -> bool:
    return path == url or (url != "/" and path.startswith(url))


def navigation(user: User, path: str) -> dict[str, list[Link]]:
    sections, pages = [], []
    for name, role, own in SECTIONS:
        if user.has_role(role):
            links = [
                Link(title, url := reverse(page), is_under(url, path))
                for page, title in own.items()
            ]
            sections.append(Link(name, links[0].url, any(link.is_current for link in links)))
            pages += links if sections[-1].is_current and len(links) > 1 else []
    return {"sections": sections, "pages": pages}
