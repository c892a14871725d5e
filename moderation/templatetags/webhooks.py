from django import template

from moderation.webhooks.health import failing

register = template.Library()
register.simple_tag(failing, name="failing_webhooks")
