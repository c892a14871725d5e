import json

import pytest
from hypothesis import given, settings

from annotations.label import Label, Span
from annotations.offsets import GRAPHEME
from annotations.reading.errors import ReadError
from tests.files import csv_file, jsonl_file, labels, reader, texts, xlsx_file
from tests.helpers import OFFSET_CASES, awkward_text


def flags(column, *cells, **options):
    found = labels(csv_file([["text", column], *(["a", cell] for cell in cells)]), **options)
    return [each if isinstance(each, str) else (each.hate, each.offensive) for each in found]


@pytest.mark.parametrize(
    "words",
    [
        ("none", "offensive", "hate"),
        ("Normal", "ABUSIVE", " hate "),
        ("HİÇBİRİ", "saldırgan", "nefret"),
    ],
)
def test_three_classes(words):
    assert flags("Class", *words) == [(False, False), (False, True), (True, True)]


@pytest.mark.parametrize("words", [("NOT", "OFF"), ("Non-Offensive", "Offensive")])
def test_a_corpus_that_asks_only_about_offence_leaves_hate_unknown(words):
    assert flags("label", *words) == [(False, False), (None, True)]


def test_a_flag_column_and_an_empty_cell():
    assert flags("hate", "TRUE", "0", "") == [(True, True), (False, None), (None, None)]
    assert flags("hate", "", verdict="offensive_or_hate") == [(None, True)]


def test_numbered_classes_are_never_guessed():
    with pytest.raises(ReadError, match="what the values of class mean: -1, 1"):
        reader("text,class\na,1\nb,-1").require_labels()
    meanings = {"1": "hate", "-1": "none"}
    assert flags("class", "1.0", "-1", "2", meanings=meanings) == [
        (True, True),
        (False, False),
        "row 4: verdict: Say what this value means.",
    ]


def test_a_meaning_must_exist():
    with pytest.raises(ReadError, match="hat is neither a term nor one of"):
        reader("text,class\na,1", meanings={"1": "hat"})


def test_two_columns_make_one_verdict():
    content = "text,label,kind\na,Offensive,HS\nb,Offensive,V\nc,Non-Offensive,HS"
    hate, vulgar, both = labels(content, columns={"hate": "kind"}, meanings={"hate:V": "not_hate"})
    assert (hate.verdict, vulgar.verdict) == ("hate", "offensive")
    assert "contradicts" in both


@pytest.mark.parametrize("cell", ['["religion","gender"]', "['Religion', 'gender']", "dini, sex"])
def test_a_list_of_terms(cell):
    [label] = labels(csv_file([["text", "targets"], ["a", cell]]), meanings={"sex": "gender"})
    assert label.targets == ("gender", "religion")


def test_an_empty_list_is_not_unknown_and_a_strange_term_is_a_bad_row():
    empty, unknown, strange = labels("text,targets\na,[]\nb,\nc,martians")
    assert (empty.targets, unknown.targets) == ((), None)
    assert strange == "row 4: targets: Say what this value means."


@pytest.mark.parametrize(("text", "word", "start", "end"), OFFSET_CASES)
def test_spans_in_each_spelling(text, word, start, end):
    for spans in ([{"start": start, "end": end}], [[start, end]], list(range(start, end))):
        [label] = labels(csv_file([["spans", "text"], [json.dumps(spans), text]]))
        assert label.spans == (Span(start, end, None),)


def test_positions_make_runs_of_whole_letters():
    [label, outside] = labels(
        jsonl_file({"text": "ko\u0308t ve", "spans": [5, 0, 1, 6]}, {"text": "a", "spans": [1]})
    )
    assert label.spans == (Span(0, 3, None), Span(5, 7, None))
    assert "outside the text" in outside


@settings(max_examples=40)
@given(awkward_text)
def test_every_format_keeps_text_and_spans(words):
    text = f"a{words}"
    last = len(text) - len(GRAPHEME.findall(text)[-1])
    label = Label.from_json({"spans": [{"start": last, "end": len(text), "category": "insult"}]})
    row = {"id": "1", "text": text, "spans": label.to_json()["spans"]}
    table = [list(row), ["1", text, json.dumps(row["spans"])]]
    for content in (
        csv_file(table),
        csv_file(table, delimiter="\t"),
        xlsx_file({"A": table}),
        jsonl_file(row),
        json.dumps([row], ensure_ascii=False),
    ):
        assert (texts(content), labels(content)) == ([text], [label])
