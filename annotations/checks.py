"""What a label must satisfy to stand as someone's decision on a text."""

from collections.abc import Collection, Mapping

from annotations.label import TERM_FIELDS, Label, LabelError
from annotations.offsets import check_spans


def check_label(label: Label, text: str, terms: Mapping[str, Collection[str]]) -> None:
    """`terms` has the allowed keys for each of the term fields. Raises LabelError."""
    check_spans(text, label.spans or ())
    for span in label.spans or ():
        if span.category is not None and span.category not in terms["categories"]:
            raise LabelError("spans", f"{span.category!r} is not a category.")
    for field in TERM_FIELDS:
        if unknown := set(getattr(label, field) or ()).difference(terms[field]):
            raise LabelError(field, f"{min(unknown)!r} is not one of the {field}.")
    if label.offensive is False:
        for field in ("spans", *TERM_FIELDS, "intensity"):
            if getattr(label, field):
                raise LabelError(field, "must be empty or 0 when the verdict is none.")
