from itertools import count, permutations

import pytest

from annotations.digests import copy_digest
from annotations.models import Dataset, Example, StoredLabel
from annotations.splits import hashed
from annotations.store import store_examples, store_labels

pytestmark = pytest.mark.django_db


def text_hashed_to(split):
    return next(t for n in count() if hashed(copy_digest(t := f"post {n}")).split == split)


def state(text, split):
    store_examples({text: "en"}, stated=[(text, split)] if split else [])


def label(text, **fields):
    store_labels([(text, "en", made := StoredLabel(value={}, **fields))])
    return made


def freeze(text):
    Dataset.objects.create(name="frozen").labels.add(label(text))


def splits():
    return set(Example.objects.values_list("split", flat=True))


@pytest.mark.parametrize("order", list(permutations([None, "train", "test"])))
def test_test_beats_the_others_for_every_copy_in_any_order(order):
    text = text_hashed_to("dev")
    for number, split in enumerate(order):
        state(f"@user{number} {text}", split)
    assert (Example.objects.count(), splits()) == (3, {"test"})


def test_a_stated_split_beats_the_hash_and_a_later_copy_follows_it():
    text = text_hashed_to("test")
    label(text)
    assert splits() == {"test"}
    state(text, "train")
    label(text.upper())
    assert splits() == {"train"}


def test_copies_in_one_batch_share_the_strongest_split():
    store_examples({"a b": "en", "A B": "en", "ab": "en"}, stated=[("a b", "dev"), ("ab", "train")])
    assert splits() == {"dev"}


def test_a_frozen_text_moves_only_to_test():
    text = text_hashed_to("dev")
    freeze(text)
    state(text.upper(), "train")
    assert splits() == {"dev"}
    state(text, "test")
    assert splits() == {"test"}


def test_a_drawn_text_goes_to_test_and_stays_there():
    text = text_hashed_to("train")
    label(text, drawn=True)
    label(text.upper())
    state(text, "train")
    assert splits() == {"test"}


def test_a_drawn_text_with_a_stored_copy_follows_the_copy():
    text = text_hashed_to("train")
    label(text)
    label(text.upper(), drawn=True)
    assert splits() == {"train"}


def test_texts_that_an_export_would_make_equal_are_copies():
    texts = [
        "ara 0532 123 45 67",
        "ARA 0544 765 43 21",
        "ara a@example.com",
        "ara PHONE",
        "ara URL",
    ]
    assert len(set(map(copy_digest, texts))) == 1
    assert copy_digest("ara 2023") != copy_digest("ara 2024")
