"""The fields that a preview offers, which depend on what the file holds."""

from collections.abc import Sequence
from typing import Any

from django import forms
from django.forms import BoundField
from django.utils.text import format_lazy
from django.utils.translation import gettext as _

from annotations.models import Term
from annotations.reading.meanings import UNKNOWN
from annotations.reading.names import FLAG_FIELDS, LABEL_FIELDS, POST_FIELDS
from annotations.reading.reader import DATE_FIELDS, Reader
from moderation.pages.imports.forms import AUTOMATIC, optional
from moderation.pages.imports.preview import COLUMN, MEANING, NO_COLUMN, Preview
from moderation.pages.imports.wording import FIELD_NAMES, MEANING_NAMES

VALUES_OFFERED = 40
LONGEST_VALUE = 60
BY_FORMAT = {
    "csv": ["encoding", "separator", "quoted", "header_row"],
    "xlsx": ["sheet", "header_row"],
    "json": ["encoding"],
}


def choices(preview: Preview) -> dict[str, Sequence[BoundField]]:
    offered = {"reading": _reading(preview)}
    if rows := preview.rows:
        fields = POST_FIELDS if rows.are_posts else LABEL_FIELDS
        wanted = {"text", "id", "verdict", *rows.reader.columns, *preview.options.columns}
        offered["columns"] = _columns(rows.reader, [each for each in fields if each in wanted])
        offered["rarer"] = _columns(rows.reader, [each for each in fields if each not in wanted])
        if not rows.are_posts:
            offered["meanings"] = [*_meanings(rows.reader), preview.form["verdict"]]
    return offered


def _reading(preview: Preview) -> Sequence[BoundField]:
    sheets: Sequence[str] = ()
    blank: Any = AUTOMATIC
    if preview.rows:
        table = preview.rows.reader.table
        names, sheets = [*BY_FORMAT[table.format]], table.sheets
        blank = _automatic(None if preview.options.sheet else table.sheet)
        if preview.rows.are_posts and preview.rows.reader.columns.keys() & DATE_FIELDS:
            names.append("dates")
    else:
        # Those already chosen stay, so that a wrong choice can be taken back.
        at_fault = preview.error.option if preview.error else ""
        every = dict.fromkeys(name for names in BY_FORMAT.values() for name in names)
        names = [name for name in every if name == at_fault or preview.form.data.get(name)]
        sheets = preview.error.choices if preview.error and at_fault == "sheet" else ()
    listed = [("", blank), *((name, name) for name in sheets or [preview.options.sheet] if name)]
    preview.form.fields["sheet"].widget = forms.Select(choices=listed)
    return [preview.form[name] for name in names]


def _columns(reader: Reader, fields: Sequence[str]) -> list[BoundField]:
    stated = reader.options.columns
    form = forms.Form(auto_id="%s")
    names = {NO_COLUMN: _("No column"), **{name: name for name in reader.table.columns}}
    for field in fields:
        found = None if field in stated else reader.columns.get(field, _("No column"))
        form.fields[COLUMN + field] = optional(FIELD_NAMES[field], names, _automatic(found))
        if field in stated:
            form.initial[COLUMN + field] = reader.columns.get(field, NO_COLUMN)
    return list(form)


def _meanings(reader: Reader) -> list[BoundField]:
    """A term that is already one of the site's needs no choice."""
    terms = list(Term.objects.all())
    form = forms.Form(auto_id="%s")
    for (field, value), _count in sorted(reader.label_values().most_common(VALUES_OFFERED)):
        key, meaning = f"{field}:{value}", reader.meanings.of(field, value)
        is_own_term = field not in FLAG_FIELDS and meaning == value
        if is_own_term or len(value) > LONGEST_VALUE or not value.isprintable():
            continue
        names: dict[str, Any] = MEANING_NAMES
        if field not in FLAG_FIELDS:
            kinds = ("targets", "groups") if field == "targets" else (field,)
            names = {term.key: term.name for term in terms if term.kind in kinds}
            names[UNKNOWN] = MEANING_NAMES[UNKNOWN]
        stated = reader.options.meanings.get(key)
        blank = _automatic(None if stated else names[meaning]) if meaning else _("Choose")
        label = f"\u2068{reader.columns.get(field, field)}\u2069: \u2068{value}\u2069"
        form.fields[MEANING + key] = optional(label, names, blank)
        form.fields[MEANING + key].widget.attrs["id"] = f"meaning-{len(form.fields)}"
        form.initial[MEANING + key] = stated
    return list(form)


def _automatic(found: Any) -> Any:
    return format_lazy("\u2068{}\u2069 ({})", found, _("automatic")) if found else AUTOMATIC
