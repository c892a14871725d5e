from django import template
from django.template import RequestContext
from django.urls import reverse
from django.utils.html import format_html

from annotations.language import direction
from moderation.policy.wording import LANGUAGE_NAMES, VERDICT_NAMES

register = template.Library()
register.filter("direction", direction)


@register.simple_tag(takes_context=True)
def section(context: RequestContext, name: str) -> str:
    """The attributes of a link in the navigation bar."""
    url, here = reverse(name), context.request.path
    current = here == url or (url != "/" and here.startswith(url))
    return format_html('href="{}" aria-current="{}"', url, "page" if current else "false")


@register.filter
def verdict_name(verdict: str) -> str:
    return str(VERDICT_NAMES[verdict])


@register.filter
def post_language(language: str) -> str:
    return str(LANGUAGE_NAMES[language])


@register.filter
def percent(share: float | None) -> str:
    return "–" if share is None else f"{share:.0%}"
