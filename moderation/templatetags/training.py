from django import template
from django.template.defaultfilters import floatformat

register = template.Library()


@register.filter
def signed(gain: float | str) -> str:
    if isinstance(gain, str):
        return "–"
    return ("−" if round(gain, 3) < 0 else "+") + floatformat(abs(gain), 3)


@register.filter
def clock(seconds: int) -> str:
    hours, minutes = divmod(seconds // 60, 60)
    return f"{hours}:{minutes:02}:{seconds % 60:02}" if hours else f"{minutes}:{seconds % 60:02}"
