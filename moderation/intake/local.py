"""Posts that come from the site itself: pasted ones and the samples."""

from pathlib import Path
from uuid import uuid4

from annotations.rows import read_rows
from moderation.intake.receive import Incoming, receive
from moderation.models import Source

SAMPLES = Path(__file__).with_name("samples.jsonl")


def paste_post(text: str) -> None:
    receive(_source(Source.Kind.PASTED), [Incoming(uuid4().hex, text)])


def load_samples() -> int:
    """Returns how many were new."""
    rows = [Incoming(str(row.id), row.text, row.language or "") for row in read_rows(SAMPLES)]
    return receive(_source(Source.Kind.SAMPLES), rows).count("created")


def _source(kind: Source.Kind) -> Source:
    return Source.objects.get_or_create(kind=kind, name=kind.label)[0]
