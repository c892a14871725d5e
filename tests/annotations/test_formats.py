import ast
import csv
import json
from dataclasses import replace
from xml.etree import ElementTree

import openpyxl
import pytest
from hypothesis import given
from seqeval.metrics.sequence_labeling import get_entities
from seqeval.scheme import IOB2, Entities

from annotations.formats import workbook
from annotations.formats.catalogue import FORMATS
from annotations.formats.output import Omission, Output
from annotations.formats.record import Record
from annotations.formats.tokens import tokenise
from annotations.label import Label
from annotations.schemes import general_targets
from tests.exports import marking, with_spans
from tests.helpers import OFFSET_CASES, awkward_text

FORMULAS = ["=1+1", "+1", "-1", "@user hi", "\t=1", " =1", "＝1", "{=1}", "'=1", "<r>&</r>"]
ERASED = Record(state="erased", language="en", split="train")


def record(text, value=None, **fields):
    label = Label.from_json(value or {"verdict": "none"})
    return Record(
        **{"id": "1", "language": "en", "split": "train"} | fields, text=text, label=label
    )


@pytest.fixture
def write(tmp_path):
    def written(name, *records):
        output = Output(tmp_path / f"{name}{FORMATS[name].suffix}")
        if FORMATS[name].is_folder:
            output.path.mkdir()
        FORMATS[name].write(iter(records), output)
        return output

    return written


def table(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def sentences(path):
    blocks = path.read_text().split("\n\n")[:-1]
    return [list(zip(*map(str.split, block.splitlines()), strict=True)) for block in blocks]


def test_csv_tells_unknown_from_empty_and_keeps_long_ids(write):
    value = {"offensive": True, "targets": [], "groups": ["kurds"], "intensity": 0}
    [row] = table(write("csv", record('a, "b"\r\nc', value, id="1790000000000000123")).path)
    assert (row["id"], row["text"]) == ("1790000000000000123", 'a, "b"\r\nc')
    cells = [row[name] for name in ("hate", "offensive", "spans", "targets", "groups", "intensity")]
    assert cells == ["", "true", "", "[]", '["kurds"]', "0"]


def test_csv_guards_formulas_and_says_where(write):
    rows = table(write("csv", *map(record, FORMULAS), record("=a", origin="=b")).path)
    assert [row["escaped"] for row in rows] == ["text"] * 7 + [""] * 3 + ["text origin"]
    assert [row["text"] for row in rows[:-1]] == [f"'{f}" for f in FORMULAS[:7]] + FORMULAS[7:]


def test_xlsx_keeps_formulas_links_and_long_ids_as_text(write):
    texts = [*FORMULAS, "http://example.org", "007"]
    output = write("xlsx", *(record(text, id="1790000000000000123") for text in texts))
    rows = list(openpyxl.load_workbook(output.path).active.iter_rows(min_row=2, max_col=2))
    assert [(id.value, text.value) for id, text in rows] == [
        ("1790000000000000123", t) for t in texts
    ]
    assert {(cell.data_type, cell.hyperlink) for row in rows for cell in row} == {("s", None)}


def test_xlsx_cuts_nothing_silently(write, monkeypatch):
    monkeypatch.setattr(workbook, "SHEET_ROWS", 3)
    output = write("xlsx", *map(record, ["a" * 32_767, "a" * 32_768, "🚀" * 16_384, "b", "c"]))
    sheets = [[cell.value for cell in sheet["B"]] for sheet in openpyxl.load_workbook(output.path)]
    assert sheets == [["text", "a" * 32_767, "b"], ["text", "c"]]
    assert output.left_out == {Omission.TOO_LONG: 2}
    assert "2 sheets" in output.notes[0]


def test_seqeval_finds_the_spans_in_conll(write):
    text = "#Sen Ankara'nın aptal salak 👨‍👩‍👧, git\r\nburadan!"
    value = marking(text, "aptal", "salak 👨‍👩‍👧", "git\r\nburadan")
    value["spans"][2]["category"] = None
    [(tokens, tags)] = sentences(write("conll-bio", record(text, value)).path / "train.conll")
    assert " ".join(tokens) == "#Sen Ankara'nın aptal salak 👨‍👩‍👧 , git buradan !"
    strict = [(e.tag, e.start, e.end) for e in Entities([list(tags)], IOB2).entities[0]]
    assert strict == [("insult", 2, 3), ("insult", 3, 5), ("SPAN", 6, 8)]
    [(_, tags)] = sentences(write("conll-io", record(text, value)).path / "train.conll")
    assert {tag[0] for tag in tags} == {"I", "O"}
    assert get_entities(list(tags)) == [("insult", 2, 4), ("SPAN", 6, 7)]


@given(with_spans(awkward_text))
def test_a_spans_tokens_are_its_visible_characters(case):
    text, spans = case
    tokens = tokenise(text, spans)
    assert all(token.text.split() == [token.text] for token in tokens)
    for span in spans:
        own = [token for token in tokens if token.span is span]
        letters = filter(str.isalnum, "".join(token.text for token in own))
        assert list(letters) == list(filter(str.isalnum, text[span.start : span.end]))
        assert [token.begins for token in own] == [index == 0 for index in range(len(own))]


def test_tags_never_call_unknown_spans_clean_nor_mix_votes_with_labels(write):
    output = write(
        "conll-bio",
        record("unmarked abuse", {"verdict": "hate"}),
        record("\u200b"),
        ERASED,
        record("settled", split="test"),
        record("voted", state="vote"),
        record("guessed", state="predicted"),
    )
    files = {str(f.relative_to(output.path)): f.read_text() for f in output.path.rglob("*.conll")}
    assert files == {
        "test.conll": "settled\tO\n\n",
        "votes/train.conll": "voted\tO\n\n",
        "predictions/train.conll": "guessed\tO\n\n",
    }
    assert output.left_out == {Omission.SPANS_UNKNOWN: 1, Omission.NO_TOKENS: 1, Omission.ERASED: 1}


def test_hatecat_has_its_own_numbers(write):
    text = "a b c d e f, it's"
    value = marking(text, "a", "b", "c", "d", "e f")
    order = ("exclusion", "generalization", "threat", "symbolization", "insult")
    for span, category in zip(value["spans"], order, strict=True):
        span["category"] = category
    records = record(text, value), record("a", marking("a", "a", category=None), id="=1")
    first, second = table(write("hatecat-bio", *records).path / "train.csv")
    assert (list(first), second["Tweet_id"]) == (["Tweet_id", "tokens", "tags"], "'=1")
    assert ast.literal_eval(first["tokens"]) == [*"abcdef,", "it's"]
    assert ast.literal_eval(first["tags"]) == [1, 1, 1, 1, 1, 2, 0, 0]
    output = write("hatecat-io", *records)
    assert [row["tags"] for row in table(output.path / "train.csv")] == ["[1, 2, 3, 4, 5, 5, 0, 0]"]
    assert output.left_out == {Omission.CATEGORY_UNKNOWN: 1}


@pytest.mark.parametrize(("text", "word", "start", "end"), OFFSET_CASES)
def test_label_studio_gets_code_points(write, text, word, start, end):
    [task] = json.loads(write("label-studio", record(text, marking(text, word))).path.read_bytes())
    place = {"start": start, "end": end, "text": word, "labels": ["insult"]}
    assert (task["data"]["text"], task["annotations"][0]["result"][0]["value"]) == (text, place)


def test_label_studios_config_offers_every_answer_and_a_prediction_is_no_annotation(write):
    value = marking("a b", "a", category='<"new>', verdict="hate", groups=["kurds"], intensity=3)
    guess = marking("a b", "b", category=None, verdict=None, offensive=True)
    settled = record("a b", value, prediction=guess | {"scores": {"offensive": 0.8}})
    output = write("label-studio", settled, replace(settled, state="predicted"), ERASED)
    first, second = json.loads(output.path.read_bytes())
    assert (second["annotations"], second["predictions"][0]["score"]) == ([], 0.8)
    config = ElementTree.parse(output.beside("config.xml"))
    results = first["annotations"][0]["result"] + first["predictions"][0]["result"]
    assert len(results) == 7
    for result in results:
        control = config.find(f"{result['type'].title()}[@name='{result['from_name']}']")
        assert control.get("toName") == result["to_name"] == config.find("Text").get("name")
        if result["type"] != "number":
            assert set(result["value"][result["type"]]) <= {each.get("value") for each in control}


@pytest.mark.parametrize(
    ("value", "expected"),
    [
        ({"targets": ["religion", "ethnicity", "ideology"]}, ["ethnicity", "religion"]),
        ({"targets": ["gender", "sexual_orientation"]}, ["gender_or_sexual_orientation"]),
        ({"targets": ["disability"]}, ["unspecified"]),
        ({"verdict": "none"}, ["unspecified"]),
        ({"verdict": "hate"}, None),
    ],
)
def test_the_general_targets(value, expected):
    assert general_targets(Label.from_json(value)) == expected
