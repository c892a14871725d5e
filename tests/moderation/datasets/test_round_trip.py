import json
from io import StringIO
from pathlib import Path
from tempfile import TemporaryDirectory

import pytest
from django.core.management import call_command
from hypothesis import example, given, settings
from hypothesis import strategies as st

from annotations.formats.catalogue import FORMATS
from annotations.label import TERM_FIELDS, Label, Span
from annotations.models import Example
from annotations.taxonomy import DEFAULT_TAXONOMY
from tests.exports import export_to, exported, store, with_spans
from tests.helpers import OFFSET_CASES, awkward_text

pytestmark = pytest.mark.django_db
lossless = pytest.mark.parametrize("format", ["jsonl", "csv", "xlsx", "label-studio"])

KEPT = ("id", "text", "language", "split", "origin", "by_model", *Label().to_json())
# What one format or another gives a meaning to.
TRAPS = [*"='\",;\t\r\x0b\u2028\ufeff\\", "@ali", "_x000D_", "&amp;", "<r>", "null", "007", "1e5"]

# Intake refuses a text that is blank or holds a NUL.
texts = (
    st.lists(st.sampled_from(TRAPS) | awkward_text, min_size=1, max_size=4)
    .map(lambda pieces: "".join(pieces).replace("\0", ""))
    .filter(str.strip)
)
details = st.fixed_dictionaries(
    {
        "hate": st.none() | st.booleans(),
        "intensity": st.sampled_from([None, 0, 2.5, 10]),
        **{
            name: st.none() | st.lists(st.sampled_from(getattr(DEFAULT_TAXONOMY, name)), max_size=2)
            for name in TERM_FIELDS
        },
    }
)


def round_trip(format, *flags):
    with TemporaryDirectory() as folder:
        path = Path(folder) / f"labels{FORMATS[format].suffix}"
        export_to(path, "--format", format, *flags)
        Example.objects.all().delete()
        call_command("import_labels", path, stdout=StringIO(), stderr=StringIO())


def kept(rows):
    return [{name: row[name] for name in KEPT} for row in rows]


@lossless
@settings(max_examples=10)
@given(posts=st.lists(st.tuples(with_spans(texts), details), min_size=1, max_size=12))
@example(posts=[((text, (Span(a, b, "insult"),)), {}) for text, _, a, b in OFFSET_CASES])
@example(posts=[((f"{trap} a{trap}", ()), {}) for trap in TRAPS])
def test_export_then_import_keeps_text_and_labels(format, posts):
    Example.objects.all().delete()
    for number, ((text, spans), value) in enumerate(posts):
        value = value | {"offensive": True, "spans": [span.to_json() for span in spans]}
        store(f"179000000000000012{number}", text, value, by_model=number % 2 == 1)
    before = exported()
    assert [row["text"] for row in before] == [text for (text, _), _ in posts]
    round_trip(format, "--raw")
    assert kept(exported()) == kept(before)


@lossless
def test_only_settled_rows_come_back_as_settled(format, review):
    store("a", "@ali selam", {"verdict": "hate"})
    store("a", "@ali selam", {"verdict": "none"}, state="vote")
    store("b", "harmless", {"verdict": "none", "spans": [], "targets": []})
    erased = store("c")
    call_command("freeze_dataset", "set")
    erased.delete()
    before = exported(raw=False)
    round_trip(format, "--dataset", "set", "--votes", "--predictions", "--scheme", "6-class")
    assert kept(exported()) == kept(before)


def test_a_prediction_that_a_person_confirms_in_label_studio_comes_back_as_theirs(review, tmp_path):
    path = tmp_path / "tasks.json"
    export_to(path, "--format", "label-studio", "--predictions")
    [task] = json.loads(path.read_bytes())
    path.write_text(json.dumps([task | {"annotations": task["predictions"]}]))
    call_command("import_labels", path, stdout=StringIO())
    assert [(row["verdict"], row["by_model"]) for row in exported()] == [("offensive", False)]
