from collections import Counter
from dataclasses import replace

import pytest

from annotations.label import HARMLESS, Label
from annotations.rows import Row
from inference.compare.errors import CompareError
from inference.compare.folds import choose_task, join_rows, make_folds
from inference.compare.tasks import Classes

TASK = Classes("offensive")


def texts(examples):
    return [each.post.text for each in examples]


def test_a_stated_test_split_is_kept_and_dev_comes_out_of_train(rows):
    [fold] = make_folds(rows, TASK, None)
    assert set(texts(fold.test)) == {row.text for row in rows if row.split == "test"}
    assert (len(fold.train), len(fold.dev)) == (296, 32)


def test_folds_test_each_post_once_and_are_stratified(rows):
    folds = make_folds(rows, TASK, 4)
    assert sorted(text for f in folds for text in texts(f.test)) == sorted(r.text for r in rows)
    for fold in folds:
        assert len({*texts(fold.train), *texts(fold.dev), *texts(fold.test)}) == len(rows)
        assert Counter(each.label.offensive for each in fold.test) == {True: 56, False: 56}


def test_rows_without_a_test_split_get_five_folds_whatever_their_order(rows):
    unsplit = [replace(row, split=None) for row in rows]
    folds = make_folds(unsplit, TASK, None)
    assert len(folds) == 5
    assert folds == make_folds(unsplit[::-1], TASK, None)


@pytest.mark.parametrize("folds", [None, 3])
def test_no_copy_of_a_test_post_is_trained_on(rows, folds):
    copies = [replace(row, text=f"@someone {row.text.upper()}", split="train") for row in rows]
    for fold in make_folds(rows + copies, TASK, folds):
        train, test = (
            {text.lower().removeprefix("@someone ") for text in texts(part)}
            for part in (fold.train + fold.dev, fold.test)
        )
        assert test and train and train.isdisjoint(test)


@pytest.mark.parametrize("folds", [None, 3])
def test_a_synthetic_row_only_ever_trains(rows, folds):
    written = Row("w", "Written by a model", HARMLESS, "en", "test", synthetic=True)
    for fold in make_folds([*rows, written], TASK, folds):
        assert written.text in texts(fold.train)
        assert written.text not in texts(fold.dev + fold.test)


def test_a_later_file_adds_details_by_id_and_text():
    verdicts = [Row(1, "one", Label(True, True), "en"), Row(2, "two", HARMLESS, "en")]
    details = [Row(1, "one", Label(targets=("gender",))), Row(2, "other", HARMLESS, "tr")]
    joined = join_rows([verdicts, details])
    assert [row.text for row in joined] == ["one", "two", "other"]
    assert joined[0].label == Label(True, True, targets=("gender",))


def test_the_default_scheme_is_the_one_that_most_rows_have(rows):
    partial = [replace(row, label=Label(offensive=True)) for row in rows]
    assert choose_task(rows, None).scheme == "verdict"
    assert choose_task(rows + partial, None).scheme == "offensive"


def test_too_little_data_is_refused(rows):
    with pytest.raises(CompareError, match="fewer than two classes of hate"):
        choose_task(rows, "hate")
    with pytest.raises(CompareError, match="too few"):
        make_folds(rows[:6], TASK, 2)


@pytest.mark.parametrize("step", [1, -1])
def test_an_exports_details_fill_in_the_verdict_of_the_same_file(step):
    verdict = Row(1, "one", Label(True, True, targets=("gender",)), "en")
    details = Row(1, "one", Label(categories=("threat",), targets=("religion",)), "en")
    [row] = join_rows([[verdict, details][::step]])
    assert row.label == replace(verdict.label, categories=("threat",))
    assert len(join_rows([[verdict, replace(verdict, label=HARMLESS)]])) == 2


def test_a_later_file_can_give_the_split_or_say_that_a_text_is_synthetic():
    one, two = (Row(text, text, HARMLESS, "en") for text in ("one", "two"))
    later = [replace(one, split="test"), replace(two, synthetic=True)]
    assert join_rows([[one, two], later]) == later


def test_a_file_of_test_rows_alone_is_pointed_to_folds(rows):
    with pytest.raises(CompareError, match="give --folds"):
        make_folds([replace(row, split="test") for row in rows], TASK, None)


def test_synthetic_rows_can_be_all_that_trains(rows):
    dev, written = replace(rows[-1], split="dev"), replace(rows[-2], synthetic=True)
    [fold] = make_folds([rows[0], dev, written], TASK, None)
    assert list(map(texts, fold)) == [[written.text], [dev.text], [rows[0].text]]
