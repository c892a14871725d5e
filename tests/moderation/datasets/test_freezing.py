from datetime import UTC, datetime

import pytest
from django.core.exceptions import ValidationError
from django.core.management import CommandError, call_command

from annotations.models import Dataset, Example, StoredLabel
from moderation.datasets.filters import Filters
from moderation.datasets.freezing import freeze
from moderation.datasets.summary import summary_of
from moderation.models import Event
from tests.exports import exported, store
from tests.helpers import store_scores

pytestmark = pytest.mark.django_db

HATE = {"verdict": "hate"}


def frozen(name="set", **filters):
    return freeze(name, Filters(**filters), by=None)


def ids(*flags):
    return [row["id"] for row in exported(*flags)]


@pytest.mark.parametrize(
    ("flags", "expected"),
    [
        ("", "abcd"),
        ("--since 2024-03-01 --until 2024-03-01", "a"),
        ("--since 2024-03-02", "bcd"),
        ("--language tr --language ar", "ab"),
        ("--queue Kürtçe", "b"),
        ("--collection study", "c"),
        ("--category threat --category exclusion", "ab"),
        ("--group kurds", "a"),
        ("--only corrected", "ab"),
        ("--only audited", "bc"),
        ("--only unanimous", "c"),
        ("--only drawn", "d"),
        ("--only people", "abc"),
        ("--only corrected --only audited", "b"),
    ],
)
def test_filters_choose_the_same_labels_frozen_or_not(flags, expected):
    late = datetime(2024, 3, 1, 23, 59, 59, tzinfo=UTC)
    threat = HATE | {"categories": ["insult", "threat"], "groups": ["kurds"]}
    store("a", None, threat, "tr", method="corrected", created_at=late)
    exclusion = HATE | {"categories": ["exclusion"], "groups": ["iraqi_kurds"]}
    store("b", None, exclusion, "ar", method="corrected", queue="Kürtçe", audited_at=late)
    store("c", collection="study", unanimous=True, audited_at=late)
    store("d", drawn=True, by_model=True)
    call_command("freeze_dataset", "set", *flags.split())
    assert ids(*flags.split()) == list(expected)
    assert exported("--dataset", "set") == exported(*flags.split())


def test_a_misspelt_filter_is_refused():
    with pytest.raises(CommandError, match="no group called kurd"):
        exported("--group", "kurd")


def test_a_post_gives_one_label_but_an_imported_id_is_no_key():
    store("1", "old", HATE, method="corrected")
    store("1", "new")
    store("1", "undone", state="superseded")
    store("1", "elsewhere", origin="news")
    store("1", "collected", collection="forum")
    store("1", "one import", method="imported")
    store("1", "another import", method="imported")
    texts = [row["text"] for row in exported()]
    assert texts == ["new", "elsewhere", "collected", "one import", "another import"]
    assert ids("--only", "corrected") == []


def test_the_newest_wording_counts_even_if_the_old_one_was_decided_last(
    forum, first, second, review
):
    forum.send({"id": "1", "text": "something far worse", "language": "en"})
    store_scores(0.9)
    assert second.decide(second.lease().json(), HATE).status_code == 201
    assert first.decide(review, {"verdict": "none"}).status_code == 201
    assert [(row["text"], row["verdict"]) for row in exported()] == [
        ("something far worse", "hate")
    ]


@pytest.mark.parametrize("flags", [(), ("--dataset", "set")])
def test_votes_come_on_request_and_only_with_their_settled_label(flags):
    store("1", "a", HATE, state="vote", labeller="one")
    store("1", "a", state="vote", labeller="two")
    store("1", "a", HATE, method="adjudicated", labeller="three")
    store("1", "an earlier wording", state="vote")
    store("2", "a", state="vote")
    frozen()
    assert [row["labeller"] for row in exported(*flags)] == ["three"]
    states = [(row["labeller"], row["state"]) for row in exported(*flags, "--votes")]
    assert states == [("three", "settled"), ("one", "vote"), ("two", "vote")]


def test_nothing_that_happens_later_changes_a_frozen_dataset(settings):
    store("1", "@ali selam")
    frozen()
    before = exported("--dataset", "set", "--votes", raw=False)
    StoredLabel.objects.update(state="superseded", unanimous=True, audited_at=datetime.now(UTC))
    Example.objects.update(split="dev" if before[0]["split"] == "test" else "test", language="ar")
    store("1", "@ali selam", HATE)
    store("1", "@ali selam", HATE, state="vote")
    settings.SECRET_KEY = "changed"
    assert str(frozen()) == "set v2"
    assert exported("--dataset", "set", "--dataset-version", "1", "--votes", raw=False) == before
    assert exported("--dataset", "set")[0]["verdict"] == "hate"


def test_copies_share_a_split_in_every_version():
    for number in range(30):
        store(f"a{number}", f"Post {number}")
    frozen()
    for number in range(30):
        store(f"b{number}", f"@ali POST  {number} http://example.org")
    frozen()
    old = [row["split"] for row in exported("--dataset", "set", "--dataset-version", "1")]
    assert set(old) == {"train", "dev", "test"}
    assert [row["split"] for row in exported("--dataset", "set")] == old * 2


def test_the_change_since_the_last_version():
    labels = {name: store(name) for name in ("kept", "moved", "relabelled", "undone")}
    store("import", "a", method="imported")
    store("reimport", method="imported")
    Example.objects.update(split="train")
    assert summary_of(frozen())["changes"] is None
    frozen("another")
    StoredLabel.objects.filter(reference__in=["relabelled", "undone", "reimport"]).update(
        state="superseded"
    )
    store("relabelled", None, HATE | {"groups": ["kurds"]})
    store("reimport", None, HATE, method="imported")
    store("import", "b", {"offensive": True}, method="imported")
    Example.objects.update(split="train")
    Example.objects.filter(labels=labels["moved"]).update(split="test")
    summary = summary_of(frozen())
    assert summary["changes"] == {"added": 1, "relabelled": 2, "removed": 1, "moved": 1}
    assert summary["balance"]["groups"] == {"kurds": {"train": 1}}
    assert summary["balance"]["verdict"] == {
        "none": {"train": 2, "test": 1},
        "hate": {"train": 2},
        "offensive_or_hate": {"train": 1},
    }


@pytest.mark.parametrize(("name", "filters"), [("set", {"languages": ["ar"]}), (" ", {})])
def test_an_empty_or_nameless_dataset_leaves_nothing_behind(name, filters):
    store("1")
    with pytest.raises(ValidationError):
        frozen(name, **filters)
    assert not Dataset.objects.exists() and not Event.objects.filter(kind="dataset.frozen").exists()


def test_freezing_takes_no_query_for_each_label(django_assert_max_num_queries):
    for number in range(20):
        store(str(number))
    with django_assert_max_num_queries(10):
        frozen()
