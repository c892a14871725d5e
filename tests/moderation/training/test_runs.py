import pytest
from django.core.exceptions import ValidationError
from django.core.files.storage import default_storage
from django.utils import timezone

from annotations.models import Dataset, StoredLabel
from inference.models import ModelVersion
from inference.training.retraining import Progress
from moderation.models import Run
from moderation.training import work
from moderation.training.leases import lease_run
from moderation.training.promotion import promote
from moderation.training.runs import request_run
from moderation.training.work import carry_out

FORM = {"effort": 1}


def test_a_site_without_labels_is_told_so(admin):
    assert b"no training labels" in admin.post("/models/", FORM).content
    assert not Run.objects.exists()


def test_a_language_without_labels_freezes_nothing(labels, admin):
    assert b"no training labels" in admin.post("/models/", FORM | {"languages": "tr"}).content
    assert not Dataset.objects.exists()


def test_train_freezes_the_labels_and_a_second_press_starts_nothing(labels, admin):
    for _ in range(2):
        admin.post("/models/", FORM)
    assert [str(each.dataset) for each in Run.objects.all()] == ["training v1"]


@pytest.mark.parametrize("effort", [0, 21, float("nan")])
def test_an_absurd_effort_is_refused(labels, effort):
    with pytest.raises(ValidationError, match="effort"):
        request_run(by=None, effort=effort)


def test_the_page_shows_progress_curves_and_time_left(labels, admin):
    run = request_run(by=None)
    curve = [[1, 0.9, 0.61], [40, 0.5, None]]
    Run.objects.update(state="training", step=40, steps=90, seconds_left=125, curve=curve)
    page = admin.get(f"/models/runs/{run.pk}/", headers={"HX-Request": "true"}).text
    assert all(each in page for each in ("40 / 90", "2:05", "Training loss", "0.610"))


def test_a_cancelled_run_stores_nothing(labels, admin, monkeypatch):
    def cancelled_midway(*_):
        yield Progress(1, 3, 0.5, None, False)
        admin.post(f"/models/runs/{run.pk}/change/", {"do": "cancel"})
        yield Progress(3, 3, 0.5, None, False)
        pytest.fail("It went on.")

    monkeypatch.setattr(work, "retrain", cancelled_midway)
    run = request_run(by=None)
    carry_out(lease_run())
    run.refresh_from_db()
    assert (run.state, run.version, lease_run()) == ("cancelled", None, None)


def test_a_dead_workers_run_is_taken_over_and_given_up_the_third_time(labels):
    request_run(by=None)
    tokens = set()
    for _ in range(3):
        tokens.add(lease_run().token)
        assert lease_run() is None
        Run.objects.update(leased_until=timezone.now())
    assert (len(tokens), lease_run(), Run.objects.get().state) == (3, None, "failed")


def test_a_worker_that_outlived_its_lease_stores_nothing(labels, train):
    request_run(by=None)
    frozen = lease_run()
    Run.objects.update(leased_until=timezone.now())
    lease_run()
    carry_out(frozen)
    assert (Run.objects.get().state, ModelVersion.objects.count()) == ("preparing", 1)


def test_a_run_that_crashed_while_comparing_does_not_train_again(labels, train, monkeypatch):
    with monkeypatch.context() as broken, pytest.raises(SystemExit):
        broken.setattr(work, "compare_with_live", lambda run: exit())
        train()
    monkeypatch.setattr(work, "retrain", None)
    Run.objects.update(leased_until=timezone.now())
    carry_out(lease_run())
    assert Run.objects.get().state == "finished"


def test_a_missing_encoder_fails_with_its_name(labels, admin, tmp_path):
    run = request_run(by=None, encoder=str(tmp_path))
    carry_out(lease_run())
    assert "It has no model.safetensors" in admin.get(f"/models/runs/{run.pk}/").text


def test_the_posts_where_they_differ_are_listed_and_go_when_erased(labels, train, admin):
    url = f"/models/runs/{train('zorpy', 'busy').pk}/differences/"
    texts = [row["text"] for row in admin.get(url, {"kind": "worse"}).context["rows"]]
    assert "busy" in texts[0]
    StoredLabel.objects.filter(example__text=texts[0]).delete()
    assert [row["text"] for row in admin.get(url, {"kind": "worse"}).context["rows"]] == texts[1:]


def test_only_a_candidate_that_was_never_live_can_be_discarded(
    labels, train, admin, django_capture_on_commit_callbacks
):
    kept, unwanted = train(), train("zorpy")
    files = [f"models/{run.version.checksum}/model.json" for run in (kept, unwanted)]
    promote(kept, by=None)
    with django_capture_on_commit_callbacks(execute=True):
        for run in (kept, unwanted):
            admin.post(f"/models/runs/{run.pk}/change/", {"do": "discard"})
    assert list(map(default_storage.exists, files)) == [True, False]
    assert "Discarded" in admin.get("/models/").text


def test_an_encoders_name_is_checked_before_the_database_sees_it(db):
    with pytest.raises(ValidationError, match="at most 500"):
        request_run(by=None, encoder="x" * 501)
