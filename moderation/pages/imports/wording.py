from django.utils.translation import gettext_lazy as _

from moderation.policy.wording import KIND_NAMES, PARTIAL_NAMES, VERDICT_NAMES

FIELD_NAMES = {
    "text": _("Text"),
    "id": _("Id"),
    "language": _("Language"),
    "author": _("Author"),
    "created_at": _("Written at"),
    "edited_at": _("Edited at"),
    "thread_id": _("Thread"),
    "thread_title": _("Thread's title"),
    "parent_text": _("Text that it replies to"),
    "url": _("Address of the post"),
    "reports": _("Reports"),
    "split": _("Split"),
    "verdict": _("Verdict"),
    "hate": _("Hate: yes or no"),
    "offensive": _("Offensive: yes or no"),
    "spans": _("Spans"),
    **KIND_NAMES,
    "intensity": _("Intensity"),
    "origin": _("Origin"),
    "labeller": _("Labeller"),
    "by_model": _("By a model: yes or no"),
    "synthetic": _("Synthetic: yes or no"),
    "state": _("Status"),
}
MEANING_NAMES = {**VERDICT_NAMES, **PARTIAL_NAMES}
COUNT_NAMES = {
    "created": _("New"),
    "edited": _("Changed"),
    "unchanged": _("Already here"),
    "skipped": _("Skipped"),
    "bad": _("Bad rows"),
}
ENCODING_NAMES = {
    "cp1254": _("Turkish Windows (cp1254)"),
    "cp1256": _("Arabic Windows (cp1256)"),
    "cp1252": _("Western Windows (cp1252)"),
    "iso8859-9": "ISO 8859-9",
    "iso8859-6": "ISO 8859-6",
    "utf-16-le": "UTF-16 LE",
    "utf-16-be": "UTF-16 BE",
}
SEPARATOR_NAMES = {
    "comma": _("Comma"),
    "semicolon": _("Semicolon"),
    "tab": _("Tab character"),
    "bar": _("Vertical bar"),
}
QUOTE_NAMES = {"yes": _("Wrap cells"), "no": _("Are part of the text")}
DATE_NAMES = {"dmy": _("Day first (31/01)"), "mdy": _("Month first (01/31)")}
