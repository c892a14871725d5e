from collections.abc import Sequence
from dataclasses import dataclass

from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _

from annotations.formats.catalogue import FORMATS


@dataclass(frozen=True, kw_only=True)
class Options:
    """Raises ValidationError."""

    format: str = "jsonl"
    schemes: Sequence[str] = ()
    votes: bool = False
    predictions: bool = False
    redact: bool = True
    pseudonyms: bool = True

    def __post_init__(self) -> None:
        if self.schemes and not FORMATS[self.format].has_columns:
            raise ValidationError(_("This format has no columns for class schemes."))
