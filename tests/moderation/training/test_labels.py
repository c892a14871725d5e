from dataclasses import replace
from datetime import timedelta

from django.utils import timezone

from annotations.label import HARMLESS, Label, Span
from annotations.models import StoredLabel, Term
from inference.bundled import bundled_rows
from moderation.training import labels as chosen
from moderation.training.labels import lessons_of
from moderation.training.promotion import promote
from moderation.training.runs import request_run
from tests.helpers import live_version
from tests.training import import_rows, slur_rows


def weights():
    return {" ".join(each.texts): each.repeats for each in lessons_of(request_run(by=None))}


def change(text, **fields):
    StoredLabel.objects.filter(example__text=text).update(**fields)


def chosen_for_test(run=None):
    return [each for each in chosen.testing_rows(run or request_run(by=None), []) if each[2]]


def test_corrected_and_audited_labels_count_for_more_than_accepts(db):
    names = ["bulk", "accepted", "blind", "corrected", "audited"]
    import_rows([(name, HARMLESS, "train") for name in names])
    for name in names:
        change(name, method=name, reference=name)
    change("audited", method="accepted", audited_at=timezone.now())
    found = weights()
    assert sorted(found, key=found.get) == names
    assert len(set(found.values())) == len(names)


def test_only_the_train_split_teaches_and_copies_teach_once(db):
    splits = {"one": "train", "ONE": "train", "two": "dev", "three": "test"}
    import_rows([(text, HARMLESS, split) for text, split in splits.items()])
    assert [text.lower() for text in weights()] == ["one"]


def test_a_label_says_nothing_of_a_term_that_came_later(db):
    import_rows([("old", HARMLESS, "train"), ("new", HARMLESS, "train")])
    Term.objects.create(kind="groups", key="druze", names={})
    change("new", created_at=timezone.now() + timedelta(seconds=1))
    unasked = {each.texts[0]: each.unasked for each in lessons_of(request_run(by=None))}
    assert unasked == {"old": {("groups", "druze")}, "new": set()}


def test_blind_reviews_judge_alone_when_there_are_enough(labels):
    tests = StoredLabel.objects.filter(example__split="test").order_by("id")
    run, ids = request_run(by=None), list(tests.values_list("id", flat=True))
    tests.update(method="accepted", predicted={"verdict": "none"})
    found = []
    for count, method in ((99, "blind"), (100, "imported"), (100, "blind")):
        StoredLabel.objects.filter(pk__in=ids[:count]).update(method=method, predicted=None)
        found += [(tier, len(rows)) for _, tier, rows in chosen_for_test(run)]
    assert found == [("all", 120), ("unswayed", 100), ("blind", 100)]


def test_details_that_a_model_drafted_do_not_judge_but_a_new_term_does(db):
    drafted = Label(True, True, (Span(0, 3, "insult"),), ("insult",), ("religion",), ("jews",), 5)
    values = {"old": drafted, "new": replace(drafted, groups=("druze",)), "blind": drafted}
    import_rows([(text, label, "test") for text, label in values.items()])
    import_rows([("to learn", HARMLESS, "train")])
    for text in ("old", "new"):
        change(text, predicted=drafted.to_json())
    [(*_, rows)] = chosen.testing_rows(request_run(by=None), [live_version()])
    assert {row.text: row.label for row in rows} == {
        "old": Label(True, True),
        "new": Label(True, True, groups=("druze",)),
        "blind": drafted,
    }


def test_no_model_or_bulk_decision_or_rehearsed_post_judges(db):
    rehearsed = bundled_rows("train", ["en"])[0].text
    import_rows([(text, HARMLESS, "test") for text in ("fair", "bulk", rehearsed.upper())])
    import_rows([("by a model", HARMLESS, "test"), ("to learn", HARMLESS, "train")], by_model=True)
    change("bulk", method="bulk")
    assert [row.text for *_, rows in chosen_for_test() for row in rows] == ["fair"]


def test_a_text_that_a_forerunner_trained_on_never_judges(labels, train):
    promote(train(), by=None)
    learnt = next(text for text, _, split in slur_rows() if split == "train")
    import_rows([(learnt, Label(False, False), "test"), ("unseen", HARMLESS, "test")])
    promote(train("zorpy"), by=None, reason="to make it a forerunner")
    assert train("other").comparison["labels"] == 121
