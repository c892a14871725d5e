"""Store labels, and read them back as a user would."""

import json
from io import StringIO
from itertools import pairwise
from pathlib import Path
from tempfile import TemporaryDirectory

from django.core.management import call_command
from hypothesis import strategies as st

from annotations.label import Label, Span
from annotations.models import StoredLabel
from annotations.offsets import grapheme_edges
from annotations.store import store_labels
from annotations.taxonomy import DEFAULT_TAXONOMY


def store(reference, text=None, value=None, language="en", **fields):
    usual = {"state": "settled", "method": "blind", "labeller": "first", "origin": "forum"}
    value = Label.from_json(value or {"verdict": "none"}).to_json()
    label = StoredLabel(reference=reference, value=value, **usual | fields)
    store_labels([(text or f"post {reference}", language, label)])
    return label


def marking(text, *words, category="insult", verdict="offensive", **fields):
    places = [(text.index(word), text.index(word) + len(word)) for word in words]
    spans = [{"start": start, "end": end, "category": category} for start, end in places]
    return {"verdict": verdict, "spans": spans, **fields}


def marked(text, spans):
    return [text[span["start"] : span["end"]] for span in spans]


def export_to(path, *flags):
    """Returns what the command said."""
    said = StringIO()
    call_command("export_dataset", "--out", path, *flags, stderr=said)
    return said.getvalue()


def exported(*flags, raw=True):
    with TemporaryDirectory() as folder:
        path = Path(folder) / "labels.jsonl"
        export_to(path, *flags, *["--raw"] * raw)
        return [json.loads(line) for line in path.read_bytes().decode().splitlines()]


@st.composite
def with_spans(draw, texts):
    """A text, and spans that lie on its graphemes. Some touch, and some have no category."""
    text = draw(texts)
    edges = sorted(draw(st.sets(st.sampled_from(sorted(grapheme_edges(text))), max_size=8)))
    categories = st.sampled_from([*DEFAULT_TAXONOMY.categories, None])
    places = [place for place in pairwise(edges) if draw(st.integers(0, 2)) < 2]
    return text, tuple(Span(*place, draw(categories)) for place in places)
