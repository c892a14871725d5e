from django import template

from moderation.scoring.health import behind_since

register = template.Library()
register.simple_tag(behind_since, name="scoring_behind_since")
