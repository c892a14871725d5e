from django import template

from moderation.people.rates import last_use

register = template.Library()
register.filter(last_use)
