import pytest
from django.core.exceptions import ValidationError
from django.core.files.base import ContentFile
from django.core.files.storage import default_storage
from django.core.management import CommandError, call_command

from annotations.label import HARMLESS
from annotations.models import StoredLabel
from inference import loaded
from inference.models import ModelVersion
from inference.storage import DamagedModelError, folder_of
from inference.versions import install_starter, serving
from moderation.capacity.rulings import set_closing, thresholds_in_force
from moderation.models import Event, Prediction, Queue, Ruling, User
from moderation.scoring.leases import lease_batch
from moderation.scoring.rescoring import mark_outdated, outdated
from moderation.scoring.work import store_predictions
from moderation.tasks import score
from moderation.training.leases import lease_run
from moderation.training.promotion import objections, promote, roll_back
from moderation.training.work import carry_out
from moderation.triage.chores import catch_up
from moderation.triage.closing import close_old
from moderation.triage.controls import set_controls
from moderation.triage.queues import save_queue
from tests.helpers import NONE, THREAT, arrive, automate, live_version, prediction
from tests.training import import_rows, slur_rows


def send(forum, post_id, text="so zorpy", language="en"):
    forum.send({"id": post_id, "text": text, "language": language})
    score()


def scored(forum, post_id):
    own = forum.read(post_id)["prediction"]
    return own["model_version"], own["verdict"]


def test_a_better_candidate_goes_live_and_comes_back_out(labels, train, admin, forum):
    run, starter = train(), live_version("en")
    assert admin.post(f"/models/runs/{run.pk}/").url == "/models/"
    send(forum, "1")
    assert scored(forum, "1") == (run.version.name, "offensive")
    for _ in range(2):
        admin.post(f"/models/{run.version_id}/rollback/")
    send(forum, "2", "very zorpy")
    assert scored(forum, "1") == scored(forum, "2") == (starter.name, "none")
    assert Event.objects.filter(kind="model.rolled_back").count() == 1


def test_a_candidate_that_is_only_as_good_is_refused(labels, train):
    assert objections(train("idiot")) == ["The candidate is no better overall."]


def test_99_test_labels_are_too_few(db, train):
    import_rows(slur_rows()[21:])
    assert objections(train()) == ["There are fewer than 100 test labels."]


def test_a_gain_overall_does_not_excuse_a_language(labels, train):
    import_rows([(f"hava güzel {n}", HARMLESS, "test") for n in range(30)], "tr")
    assert objections(train("zorpy", "güzel 1", languages=["en", "tr"])) == [
        "Turkish: clearly worse on the test labels."
    ]


def test_a_language_without_labels_is_judged_by_the_bundled_check(labels, train):
    promote(
        train("idiot", "هم", languages=["en", "ar"]),
        by=None,
        reason="so that there is something to lose",
    )
    assert objections(train("idiot", "zorpy", languages=["en", "ar"])) == [
        "Arabic: clearly worse on the bundled check."
    ]


def test_an_override_needs_a_reason_and_logs_it(labels, train, admin):
    run = train("idiot")
    assert b"required" in admin.post(f"/models/runs/{run.pk}/", {"reason": "  "}).content
    assert live_version("en").is_starter
    admin.post(f"/models/runs/{run.pk}/", {"reason": "A trial"})
    event = Event.objects.filter(kind="model.deployed").last()
    assert (live_version("en"), event.user.username) == (run.version, "admin")
    assert (event.details["reason"], event.details["overrode"]) == ("A trial", ["no_better"])


def test_the_commands_obey_the_gate(labels, train):
    name = train("idiot").version.name
    with pytest.raises(CommandError, match=r"Not promoted\. The candidate is no better"):
        call_command("promote", name)
    call_command("promote", name, override="A trial")
    assert live_version("en").name == name
    call_command("rollback", name)
    with pytest.raises(CommandError, match="is not live"):
        call_command("rollback", name)


def test_a_comparison_with_a_model_that_is_no_longer_live_must_be_made_again(labels, train, admin):
    older, newer = train(), train("zorpy")
    promote(newer, by=None)
    with pytest.raises(ValidationError, match="Compare again"):
        promote(older, by=None, reason="Even so")
    admin.post(f"/models/runs/{older.pk}/change/", {"do": "compare"})
    carry_out(again := lease_run())
    assert (again.version, objections(again)) == (
        older.version,
        ["The candidate is no better overall."],
    )


def test_languages_can_be_served_by_different_versions(labels, train, forum):
    promote(english := train(languages=["en"]), by=None)
    forum.send([{"id": each, "text": "zorpy", "language": each} for each in ("en", "tr")])
    score()
    assert scored(forum, "en") == (english.version.name, "offensive")
    assert scored(forum, "tr") == (live_version("tr").name, "none")


def test_a_language_with_hardly_any_labels_keeps_its_version(labels, train):
    import_rows([(f"merhaba {n}", HARMLESS, "train") for n in range(29)], "tr")
    promote(first := train(), by=None)
    assert (first.languages, live_version("tr").is_starter) == (["en"], True)
    import_rows([("selam", HARMLESS, "train")], "tr")
    second = train("x")
    assert (second.languages, second.base) == (["tr", "en"], first.version)


def test_a_language_with_its_own_encoder_is_trained_apart(labels, train):
    import_rows([(f"merhaba {n}", HARMLESS, "train") for n in range(30)], "tr")
    promote(train("a", languages=["tr"], encoder="berturk"), by=None, reason="A trial")
    promote(continued := train("b", languages=["tr"]), by=None, reason="A trial")
    assert (train().languages, train("c", languages=["tr"]).base) == (["en"], continued.version)
    with pytest.raises(ValidationError, match="different encoders"):
        train(languages=["en", "tr"])


def test_rollbacks_go_back_one_version_at_a_time(labels, train):
    starter = live_version("en")
    promote(first := train(), by=None)
    promote(second := train("zorpy"), by=None, reason="A trial")
    assert set(roll_back(second.version, by=None).values()) == {first.version}
    assert set(roll_back(first.version, by=None).values()) == {starter}
    assert roll_back(starter, by=None) == {}


def test_a_new_release_leaves_a_trained_version_live_and_rolls_back_to_its_own_starter(
    labels, train
):
    promote(run := train(languages=["en"]), by=None)
    ModelVersion.objects.filter(is_starter=True).update(checksum="old", name="starter-old")
    starter = install_starter()
    assert (live_version("en"), live_version("tr")) == (run.version, starter)
    assert roll_back(run.version, by=None) == {"en": starter}


def test_waiting_posts_are_scored_again_and_decided_ones_are_not(labels, train, forum, first):
    send(forum, "decided")
    first.judge(NONE)
    for name, text in {"calm": "good day", "rude": "you are zorpy"}.items():
        send(forum, name, text)
    promote(run := train(), by=None)
    score()
    assert [scored(forum, each)[0] == run.version.name for each in ("decided", "calm")] == [
        False,
        True,
    ]
    assert first.lease_all() == ["rude", "calm"]
    assert not outdated().exists()


def test_a_held_post_keeps_the_prediction_that_was_shown(labels, train, forum, first):
    send(forum, "1")
    review = first.lease().json()
    promote(train(), by=None)
    score()
    assert first.decide(review, review["prediction"]).json()["method"] == "accepted"
    assert StoredLabel.objects.last().model_version == review["prediction"]["model_version"]


def test_a_batch_that_the_old_version_was_scoring_is_caught_up(labels, train, forum):
    run = train()
    forum.send({"id": "1", "text": "so zorpy", "language": "en"})
    before, batch = serving(), lease_batch()
    promote(run, by=None)
    store_predictions(batch, [prediction(0.1)], before)
    score()
    assert scored(forum, "1") == (run.version.name, "offensive")
    assert Prediction.objects.count() == 2


@pytest.mark.sqlite
def test_the_outdated_are_found_through_their_index(db):
    assert "to_rescore" in outdated().explain()


def test_the_page_shows_what_thresholds_would_do(labels, train, admin, forum):
    automate(allow=0.1, hide=None)
    for number, text in enumerate(["so zorpy", "good day", "you idiot", "good night"]):
        send(forum, str(number), text)
    [row] = admin.get(f"/models/runs/{train().pk}/").context["thresholds"]
    assert [(cell.count, cell.total) for cell in row["cells"]] == [
        (3, 4),
        (2, 4),
        (60, 120),
        (0, 60),
    ]


@pytest.mark.parametrize(("keep", "state"), [(False, "queued"), (True, "hide")])
def test_thresholds_act_on_a_new_version_only_if_kept(labels, train, forum, keep, state):
    automate()
    promote(run := train(), by=None, keep_thresholds=keep)
    send(forum, "1")
    roll_back(run.version, by=None)
    assert forum.states("1") == [state]
    send(forum, "2", "you idiot")
    assert forum.states("2") == ["hide"]
    assert Ruling.objects.filter(is_active=True).count() == 2


def test_a_rollback_brings_back_the_thresholds_that_nobody_has_ended(labels, train, admin):
    automate(allow=0.1, hide=0.9)
    promote(run := train(), by=None)
    automate(allow=None, hide=0.95)
    roll_back(run.version, by=None)
    assert [(each.kind, each.score) for each in thresholds_in_force()] == [("hide", 0.9)]


def test_a_withdrawn_versions_scores_decide_and_close_nothing(labels, train, forum):
    promote(run := train(), by=None)
    automate()
    admin = User.objects.get(username="admin")
    set_controls(paused=True, by=admin)
    send(forum, "rude")
    send(forum, "calm", "good day")
    roll_back(run.version, by=None)
    set_closing(hours=0, below=0.1, by=admin)
    set_controls(paused=False, by=admin)
    catch_up()
    close_old()
    assert forum.states("rude", "calm") == ["queued", "queued"]


def test_a_threshold_that_the_page_did_not_show_needs_a_new_comparison(labels, train):
    run = train()
    automate()
    with pytest.raises(ValidationError, match="Compare again"):
        promote(run, by=None, keep_thresholds=True)


def test_a_rollback_during_rescoring_strands_no_post(labels, train, forum, monkeypatch):
    promote(run := train(), by=None)
    send(forum, "1")
    mark_outdated(["en"])

    def loaded_just_before_a_rollback(wanted):
        roll_back(run.version, by=None)
        return loaded.scorers_for(wanted)

    monkeypatch.setattr("moderation.scoring.rescoring.scorers_for", loaded_just_before_a_rollback)
    score()
    assert scored(forum, "1") == (live_version("en").name, "none")


def test_a_worker_elsewhere_gets_the_files_from_the_storage(
    labels, train, forum, settings, tmp_path
):
    in_memory = {"BACKEND": "django.core.files.storage.InMemoryStorage"}
    settings.STORAGES = settings.STORAGES | {"default": in_memory}
    promote(run := train(), by=None)
    loaded.unload()
    settings.MODEL_CACHE = tmp_path / "another machine"
    send(forum, "1")
    assert scored(forum, "1") == (run.version.name, "offensive")

    copy = folder_of(run.version) / "weights.safetensors"
    whole = copy.read_bytes()
    copy.write_bytes(b"cut short")
    assert (folder_of(run.version) / copy.name).read_bytes() == whole

    settings.MODEL_CACHE = tmp_path / "a third"
    weights = f"models/{run.version.checksum}/weights.safetensors"
    default_storage.delete(weights)
    default_storage.save(weights, ContentFile(b"cut short"))
    with pytest.raises(DamagedModelError, match=run.version.name):
        folder_of(run.version)


def test_a_queue_can_put_the_least_certain_first(forum, first):
    for name, own in {"sure": 0.99, "calm": 0.1, "torn": 0.5}.items():
        arrive(forum, name, own)
    arrive(forum, "threat", 0.99, label=THREAT)
    queue = Queue.objects.get()
    queue.order = "uncertainty"
    save_queue(queue, [], by=None)
    catch_up()
    assert first.lease_all() == ["threat", "torn", "calm", "sure"]
