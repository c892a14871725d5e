from typing import Any

from django import template
from django.template import RequestContext
from django.urls import reverse
from django.utils.html import format_html

from annotations.language import direction
from moderation.links import site_url
from moderation.pages.navigation import is_under, navigation
from moderation.policy.wording import LANGUAGE_NAMES, METHOD_NAMES, VERDICT_NAMES
from moderation.supervision.feedback import unread_feedback

register = template.Library()
register.filter(site_url)
register.filter("direction", direction)


@register.simple_tag(takes_context=True)
def section(context: RequestContext, name: str) -> str:
    """The attributes of a link in the navigation bar."""
    url = reverse(name)
    current = is_under(url, context.request.path)
    return format_html('href="{}" aria-current="{}"', url, "page" if current else "false")


@register.simple_tag(takes_context=True)
def menu(context: RequestContext) -> dict[str, Any]:
    user = context["user"]
    return navigation(user, context.request.path) | {"unread": unread_feedback(user).count()}


@register.filter
def method_name(method: str) -> str:
    return str(METHOD_NAMES.get(method, ""))


@register.filter
def verdict_name(verdict: str) -> str:
    return str(VERDICT_NAMES[verdict])


@register.filter
def post_language(language: str) -> str:
    return str(LANGUAGE_NAMES[language])


@register.filter
def percent(share: float | None) -> str:
    return "–" if share is None else f"{share:.0%}"
