"""A file's rows as posts or labels, held to the same rules as those that the API takes."""

from contextlib import suppress
from typing import IO, Any

from rest_framework.exceptions import ValidationError

from annotations.checks import check_label
from annotations.digests import digest
from annotations.imported import ImportedLabel
from annotations.label import TERM_FIELDS, Label, LabelError
from annotations.language import language_of
from annotations.models import Term
from annotations.reading.errors import BadRowError, gettext_noop, printable
from annotations.reading.names import POST_FIELDS
from annotations.reading.options import Options
from annotations.reading.reader import Reader
from annotations.reading.table import Record
from moderation.api.incoming import IncomingSerializer, TextField
from moderation.intake.receive import Incoming
from moderation.models import Import

Item = Incoming | ImportedLabel

LABEL_DETAILS = ("id", "language", "split", "origin", "labeller", "by_model", "synthetic")
HAS_DETAILS = gettext_noop("It must be empty or 0 when the verdict is none.")
MISPLACED_SPANS = gettext_noop("A span overlaps another, or cuts through a letter or an emoji.")


class LabelledSerializer(IncomingSerializer):
    id = TextField(max_length=200, required=False)
    origin = TextField(max_length=100, required=False)
    labeller = TextField(max_length=150, required=False)

    def validate(self, attrs: dict[str, Any]) -> Any:
        return attrs


class Rows:
    """Raises ReadError if the file cannot be opened."""

    def __init__(self, job: Import, file: IO[bytes], options: Options) -> None:
        self.job = job
        self.are_posts = job.kind == Import.Kind.POSTS
        # Retired terms too, since older labels name them.
        terms = Term.objects.values_list("kind", "key")
        self.terms = {field: [key for kind, key in terms if kind == field] for field in TERM_FIELDS}
        self.reader = Reader(file, options, self.terms)
        self.rules = IncomingSerializer() if self.are_posts else LabelledSerializer()

    def require_plain(self) -> None:
        """Raises ReadError if a person must choose something first."""
        self.reader.require_text()
        if self.are_posts:
            self.reader.require_dates()
        else:
            self.reader.require_labels()

    def read(self, record: Record) -> Item | None:
        """None for a row that is to be skipped. Raises BadRowError."""
        state = self.reader.state(record)
        if self.are_posts:
            # As a post, a model's text would lose its mark and pass for a person's.
            return None if state == "erased" or self._is_synthetic(record) else self._post(record)
        return self._label(record) if state == "settled" else None

    def reference(self, record: Record) -> str:
        """A bad row's id, unless it may be words: the columns of a bad row may have shifted."""
        cell = record.cells.get(self.reader.columns.get("id", ""))
        text = record.cells.get(self.reader.columns["text"])
        name = printable(str(cell)) if isinstance(cell, str | int) and cell != text else ""
        return name if name.isprintable() and " " not in name and len(name) <= 200 else ""

    def _is_synthetic(self, record: Record) -> bool:
        """In a file of posts, a column of that name may hold anything."""
        with suppress(BadRowError):
            return bool(self.reader.fields(record, ["synthetic"]).get("synthetic"))
        return False

    def _post(self, record: Record) -> Incoming:
        fields = self.reader.fields(record, POST_FIELDS) | {"text": self.reader.text(record)}
        if "id" not in fields:
            # Not the row's number, or the next file's first row would be an edit of this one's.
            marks = [str(fields.get(name)) for name in ("text", "author", "created_at")]
            fields["id"] = digest(printable("\0".join([*marks, fields.get("thread_id", "")])))[:32]
        post: Incoming = self._validate(fields)
        # Detected here, since `receive` will run with the write lock held.
        return post._replace(language=language_of(post.text, post.language))

    def _label(self, record: Record) -> ImportedLabel:
        fields = {"origin": self.job.origin, "by_model": self.job.by_model}
        fields |= self.reader.fields(record, LABEL_DETAILS)
        text = self.reader.text(record)
        language = self._validate(fields | {"text": text}).get("language")
        if (label := self.reader.label(record)) == Label():
            raise BadRowError("", gettext_noop("The row has no label."))
        self._check(label, text)
        details: dict[str, Any] = fields | {"language": language_of(text, language)}
        return ImportedLabel(text=text, label=label, **details)

    def _check(self, label: Label, text: str) -> None:
        """The reader has checked the terms, so two rules are left. These can be translated."""
        try:
            check_label(label, text, self.terms)
        except LabelError as error:
            message = HAS_DETAILS if label.offensive is False else MISPLACED_SPANS
            raise BadRowError(error.field, message) from error

    def _validate(self, fields: dict[str, Any]) -> Any:
        try:
            return self.rules.run_validation(fields)
        except ValidationError as error:
            causes: Any = error.detail
            field = next(iter(causes))
            raise BadRowError(field, "%(why)s", why=causes[field][0]) from error
