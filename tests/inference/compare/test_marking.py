from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st
from seqeval.metrics import f1_score as seqeval_f1
from sklearn.metrics import accuracy_score, precision_recall_fscore_support

from annotations.label import VERDICT_FLAGS, Label, Span
from inference.compare.tagging import UNKNOWN, Tags
from inference.compare.tasks import Classes, Example, Post, Spans
from inference.words import find_words

TEXT = "aa bb cc dd ee ff"
WORDS = find_words(TEXT)
BIO, IO = Tags(), Tags(("insult", "threat"))
TAGS = st.lists(st.integers(0, 2), min_size=len(WORDS), max_size=len(WORDS))


def figures(task, labels, answers):
    counts = task.count([Example(Post(TEXT, "en"), label) for label in labels], answers).sum(0)
    return [float(column(counts)) for column in task.columns.values()]


def test_class_figures_are_scikit_learns():
    true, given = (Random(seed).choices(list(VERDICT_FLAGS), k=50) for seed in (0, 1))
    labels = [Label(*VERDICT_FLAGS[name]) for name in true]
    precision, recall, f1, _ = precision_recall_fscore_support(true, given, average="macro")
    expected = [f1, precision, recall, accuracy_score(true, given)]
    assert figures(Classes("verdict"), labels, given) == pytest.approx(expected)


@pytest.mark.filterwarnings("ignore")
@given(TAGS, TAGS)
def test_span_figures_are_seqevals(true, answered):
    for tags, names, column in ((BIO, ["O", "B-X", "I-X"], 1), (IO, ["O", "I-A", "I-B"], 2)):
        label, answer = Label(spans=tags.decode(WORDS, true)), tags.decode(WORDS, answered)
        expected = seqeval_f1([[names[n] for n in true]], [[names[n] for n in answered]])
        assert figures(Spans(IO.categories), [label], [answer])[column] == pytest.approx(expected)


def test_bio_keeps_neighbouring_spans_apart_and_io_skips_an_unknown_category():
    spans = [Span(0, 5, "insult"), Span(6, 8, "insult"), Span(12, 14, None)]
    assert BIO.encode(WORDS, spans) == [1, 2, 1, 0, 1, 0]
    assert IO.encode(WORDS, spans) == [1, 1, 1, 0, UNKNOWN, 0]


def test_a_category_is_not_marked_where_the_label_has_none():
    task, answer = Spans(IO.categories), Label(spans=(Span(0, 2, "insult"),))
    labels = [answer, Label(spans=(Span(0, 2, None),))]
    assert figures(task, labels, [task.answer(answer)] * 2) == [1] * 5
