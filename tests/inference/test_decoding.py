from dataclasses import asdict

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from annotations.checks import check_label
from annotations.label import HARMLESS
from annotations.taxonomy import DEFAULT_TAXONOMY
from inference.decoding import Reading, decode
from inference.spec import Spec
from inference.words import find_words
from tests.helpers import awkward_text

SPEC = Spec({}, DEFAULT_TAXONOMY)


@given(awkward_text, st.integers(0, 1000))
def test_any_logits_give_a_coherent_label_on_whole_graphemes(text, seed):
    random, offsets = np.random.default_rng(seed), find_words(text)
    post, words = (
        random.normal(0, 3, SPEC.post_outputs),
        random.normal(0, 3, (len(offsets), SPEC.word_outputs)),
    )
    prediction = decode(Reading(text, offsets, post, words), SPEC)
    label = prediction.label
    check_label(label, text, asdict(DEFAULT_TAXONOMY))
    assert 0 <= prediction.hate <= prediction.offensive <= 1
    assert (label.spans and label.categories) if label.offensive else label == HARMLESS
    assert label.targets or not label.hate


def test_a_span_bridges_a_doubtful_word_and_leaves_out_handles_and_outer_punctuation():
    text = "@ali send them all back! ok"
    words = np.zeros((7, SPEC.word_outputs))
    words[:, 0] = [5, 5, -0.5, 5, 5, 5, -5]
    prediction = decode(Reading(text, find_words(text), np.ones(SPEC.post_outputs), words), SPEC)
    assert [text[span.start : span.end] for span in prediction.label.spans] == [
        "send them all back"
    ]
