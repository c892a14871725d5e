import json

import pytest
from django.core.management import CommandError

from annotations.models import StoredLabel
from annotations.store import settled_labels
from moderation.models import BadRow, Event, Import, Post, Source, Task
from tests.exports import exported
from tests.files import csv_file, jsonl_file
from tests.helpers import INSULT


def posts():
    return dict(Post.objects.values_list("external_id", "revision__text"))


def verdicts():
    return sorted(label.value["verdict"] for label in settled_labels())


def test_posts_arrive_as_they_would_through_the_api(command, forum):
    rows = [["id", "text", "yazar"], ["1790000000000000123", 'a, "b"\nc', "ayşe"]]
    assert "1 new" in command("posts", csv_file(rows), "--source", "forum", name="march.csv")
    assert forum.read("1790000000000000123")["text"] == 'a, "b"\nc'
    assert (Post.objects.get().author, Task.objects.count()) == ("ayşe", 1)
    details = Event.objects.get(kind=Event.Kind.IMPORTED).details
    assert (details["state"], details["created"]) == ("done", 1)


def test_rows_without_ids_are_not_doubled_and_never_edit_each_other(command):
    command("posts", "text\nbir\niki")
    assert "1 new, 0 changed, 1 already here" in command("posts", "text\nüç\nbir")
    assert sorted(posts().values()) == ["bir", "iki", "üç"]


def test_two_files_that_number_their_rows_alike_stay_apart(command):
    command("posts", "id,text\n1,bir", name="march.csv")
    command("posts", "id,text\n1,iki", name="april.tsv.gz")
    assert set(Post.objects.values_list("source__name", flat=True)) == {"march", "april"}


@pytest.mark.parametrize(
    ("fault", "field"),
    [
        ({"text": "secret\0"}, "text"),
        ({"text": "secret \ud83d"}, "text"),
        ({"text": "secret" * 10_000}, "text"),
        ({"text": " "}, "text"),
        ({"language": "a secret"}, "language"),
    ],
)
@pytest.mark.parametrize("kind", ["posts", "labels"])
def test_a_bad_row_is_named_without_its_text_and_the_others_go_in(
    command, tmp_path, kind, fault, field
):
    rows = [{"id": f"={n}", "text": "secret", "verdict": "none"} for n in (1, 2, 3)]
    rows[1] |= fault
    output = command(kind, jsonl_file(*rows), "--bad-rows", tmp_path / "bad.csv")
    assert f"Row 2: {field}: " in output
    assert "2 new, 0 changed, 0 already here, 0 skipped, 1 bad" in output
    listed = (tmp_path / "bad.csv").read_text("utf-8-sig")
    assert listed.startswith("row,id,cause\n2,'=2,")
    assert "secret" not in listed


def test_words_in_the_wrong_column_are_not_kept(command):
    command("labels", "id,text,verdict\n1,a,none\nmy secret,b,another secret")
    assert "secret" not in str(BadRow.objects.values().get())


def test_a_refusal_names_the_flag_and_leaves_nothing_behind(command):
    content = "id;metin\n1;Işık çok güzel".encode("cp1254")
    with pytest.raises(CommandError, match="--encoding"):
        command("posts", content)
    assert not Import.objects.exists()
    assert not Source.objects.exists()
    command("posts", content, "--encoding", "cp1254")
    assert posts() == {"1": "Işık çok güzel"}


def test_a_file_of_only_bad_rows_fails(command):
    with pytest.raises(CommandError, match="No row could be imported"):
        command("posts", "text,created_at\na,dün")


def test_the_rows_before_a_break_in_the_file_are_kept(command):
    rows = [{"id": n, "text": "a", "language": "en"} for n in range(1100)]
    with pytest.raises(CommandError, match="Item 1100"):
        command("posts", json.dumps(rows)[:-9])
    assert (Post.objects.count(), Import.objects.get().state) == (1099, "failed")


def test_a_collection(command):
    command("posts", "text\nbir", "--collection", "Seçim", "--topic", "elections")
    source = Post.objects.get().source
    assert (source.kind, source.name, source.topic) == ("collection", "Seçim", "elections")


@pytest.mark.parametrize("flags", [["x" * 101], ["Study", "--topic", "x" * 201]])
def test_a_collections_name_and_topic_are_checked_before_the_database_sees_them(command, flags):
    with pytest.raises(CommandError, match="at most"):
        command("posts", "text\nbir", "--collection", *flags)


def test_labels_keep_their_origin_maker_and_split(command):
    own = {"origin": "paper", "by_model": False, "split": "validation", "language": "en-GB"}
    rows = [{"id": 1, "text": "you idiot", **INSULT, **own}, {"text": "b", "offensive": True}]
    command("labels", jsonl_file(*rows), "--by-model", name="ours.jsonl")
    first, second = exported()
    assert first.items() >= (INSULT | own | {"id": "1", "split": "dev", "language": "en"}).items()
    assert (second["origin"], second["by_model"], second["hate"]) == ("ours", True, None)
    assert (first["method"], Post.objects.count()) == ("imported", 0)


def test_an_id_is_not_a_key_and_a_second_run_adds_nothing(command):
    content = "id,text,verdict\n1,a,none\n1,b,hate\n1,b,offensive\n2,a,none"
    assert "4 new" in command("labels", content)
    assert "0 new, 0 changed, 4 already here" in command("labels", content)
    assert "4 already here" in command("labels", content, name="forum (1).csv")
    assert verdicts() == ["hate", "none", "none", "offensive"]


def test_a_corrected_meaning_replaces_the_first_one(command):
    for meaning in ("hate", "none", "hate"):
        command("labels", "text,class\na,0", "--meaning", f"0={meaning}")
        assert verdicts() == [meaning]
    assert StoredLabel.objects.count() == 2


def test_a_file_never_replaces_a_moderators_label(command, first, review):
    first.decide(review, INSULT)
    assert "1 already here" in command("labels", jsonl_file(*exported()))
    command("labels", 'id,text,verdict\n1,"you idiot, go away",none')
    assert verdicts() == ["none", "offensive"]


def test_only_settled_rows_become_labels(command):
    content = "text,verdict,state\na,hate,settled\nb,hate,vote\nc,hate,predicted\n,,erased\nd,none,"
    assert "2 new, 0 changed, 0 already here, 3 skipped, 0 bad" in command("labels", content)
    assert "4 new, 0 changed, 0 already here, 1 skipped, 0 bad" in command("posts", content)


def test_a_label_is_held_to_the_rules_of_a_decision(command):
    rows = [
        {"text": "abc", "spans": [[0, 2], [1, 3]]},
        {"text": "abc", "verdict": "none", "intensity": 3},
        {"text": "abc"},
        {"text": "abc", "verdict": "none"},
    ]
    output = command("labels", jsonl_file(*rows))
    for cause in ("overlaps", "must be empty or 0", "has no label", "1 new"):
        assert cause in output
