import hashlib
from io import BytesIO
from zipfile import ZipFile

import pytest
from django.utils import timezone

from annotations.models import Dataset, StoredLabel
from moderation.exports import worker, writing
from moderation.exports.jobs import discard_exports
from moderation.exports.worker import build, build_waiting, lease_export
from moderation.models import Event, Export
from moderation.tasks import sweep_files
from tests.exports import store

pytestmark = pytest.mark.django_db

FORM = {"format": "jsonl", "redact": "on", "pseudonyms": "on"}


@pytest.fixture(autouse=True)
def files(settings, tmp_path):
    """Lists every file that exports have left."""
    settings.DATA_DIR = tmp_path
    default = settings.STORAGES["default"] | {"OPTIONS": {"location": tmp_path / "files"}}
    settings.STORAGES = settings.STORAGES | {"default": default}
    return lambda: writing.files_under(tmp_path)


@pytest.fixture
def export(admin):
    store("1", "@ali selam")
    assert admin.post("/datasets/", FORM).url == "/datasets/"
    return Export.objects.get()


def download(admin):
    return admin.get(f"/datasets/exports/{Export.objects.get().pk}/file/")


def die_holding():
    held = lease_export()
    folder = worker.workshop() / str(held.token)
    folder.mkdir(parents=True)
    (folder / "half.jsonl").write_text("a post")
    assert lease_export() is None
    Export.objects.update(leased_until=timezone.now())
    return held


def test_an_export_waits_shows_its_progress_and_downloads_with_its_card(admin, export, monkeypatch):
    assert "hx-trigger" in admin.get("/datasets/exports/").text
    assert download(admin).status_code == 404
    pages, pack = [], worker._pack
    monkeypatch.setattr(
        worker, "_pack", lambda *a: (pages.append(admin.get("/datasets/exports/").text), pack(*a))
    )
    build_waiting()
    assert '<progress value="1" max="1"' in pages[0]
    assert "hx-trigger" not in admin.get("/datasets/exports/").text
    archive = ZipFile(BytesIO(download(admin).getvalue()))
    rows, card = map(archive.read, archive.namelist())
    assert b"@user selam" in rows
    assert Export.objects.get().checksum == hashlib.sha256(rows).hexdigest()
    assert Export.objects.get().checksum in card.decode()
    events = Event.objects.filter(user__username="admin", kind__contains="export").order_by("id")
    assert [event.kind for event in events] == ["labels.exported", "export.downloaded"]


def test_a_dead_workers_export_is_built_by_the_next_and_only_once(admin, export, files):
    frozen = die_holding()
    build_waiting()
    [stored] = files()
    build(frozen)
    assert (files(), Export.objects.get().state) == ([stored], "ready")
    assert download(admin).getvalue() == stored.read_bytes()


def test_an_export_that_keeps_killing_its_worker_is_given_up(export, files):
    for _ in range(worker.MOST_ATTEMPTS):
        die_holding()
    build_waiting()
    assert (Export.objects.get().state, files()) == ("failed", [])


def test_a_failed_export_can_be_built_again(admin, export, files, monkeypatch, caplog):
    with monkeypatch.context() as broken:
        broken.setattr(worker, "_pack", lambda *_: 1 / 0)
        build_waiting()
    assert "could not be built" in admin.get("/datasets/").text
    assert ("ZeroDivisionError" in caplog.text, files()) == (True, [])
    admin.post(f"/datasets/exports/{export.pk}/", {"do": "repeat"})
    build_waiting()
    assert (Export.objects.get().state, Export.objects.get().options) == ("ready", export.options)


def discard():
    discard_exports(list(StoredLabel.objects.values_list("id", flat=True)), since=timezone.now())
    sweep_files()


def test_discarding_deletes_stored_files_and_spares_what_waits(admin, export, files):
    build_waiting()
    admin.post("/datasets/", FORM)
    die_holding()
    admin.post("/datasets/", FORM)
    discard()
    states = [each.state for each in Export.objects.order_by("id")]
    assert (states, files()) == (["discarded", "discarded", "waiting"], [])
    assert "a post was erased" in admin.get("/datasets/").text


@pytest.mark.parametrize(
    ("module", "step"), [(writing, "pseudonymise"), (worker, "_pack"), (worker, "File")]
)
def test_discarding_stops_a_running_export_at_any_step(export, files, monkeypatch, module, step):
    real = getattr(module, step)
    monkeypatch.setattr(module, step, lambda *given: (discard(), real(*given))[1])
    build_waiting()
    assert (Export.objects.get().state, files()) == ("discarded", [])


def test_deleting_an_export_deletes_its_file(
    admin, export, files, django_capture_on_commit_callbacks
):
    build_waiting()
    assert len(files()) == 1
    with django_capture_on_commit_callbacks(execute=True):
        admin.post(f"/datasets/exports/{export.pk}/")
    assert (Export.objects.count(), files()) == (0, [])


def test_exports_have_a_worker_apart_from_scoring_and_chores():
    from hakem.celery import app
    from hakem.roles import ROLES

    def queue(task):
        return app.amqp.router.route({}, f"moderation.tasks.{task}")["queue"].name

    assert queue("build_exports") not in (queue("score"), queue("follow_levers"))
    assert queue("build_exports") in ROLES


def test_the_form_refuses_a_scheme_that_the_format_cannot_hold(admin):
    page = admin.post("/datasets/", {"format": "conll-io", "schemes": "2-class"}).text
    assert ("no columns for class schemes" in page, Export.objects.count()) == (True, 0)


def test_a_datasets_name_stays_text_in_pages_headers_and_archives(admin):
    store("1", "a" * 40_000, queue="<img src=x>")
    name = '../<img src=x>"سوريا\r\n'
    page = admin.post("/datasets/new/", {"name": name, "queues": "<img src=x>"}).url
    admin.post(page, FORM | {"format": "xlsx"})
    build_waiting()
    for path in ("/datasets/", "/datasets/new/", page):
        assert "<img src=x>" not in admin.get(path).text
    assert "could not hold: <b>1</b>" in admin.get(page).text
    response = download(admin)
    assert response["Content-Disposition"].startswith("attachment; filename*=utf-8''img-srcx%D8")
    assert ZipFile(BytesIO(response.getvalue())).namelist()[0] == "img-srcxسوريا-v1.xlsx"


def test_the_next_version_starts_from_the_last_ones_filters(admin):
    store("1", queue="old")
    form = {"name": "set", "queues": "old", "since": "2020-01-02"}
    assert "ends before" in admin.post("/datasets/new/", form | {"until": "2020-01-01"}).text
    page = admin.post("/datasets/new/", form).url
    assert Dataset.objects.get().filters == {"since": "2020-01-02", "queues": ["old"]}
    StoredLabel.objects.all().delete()
    store("2")
    assert "Rows erased since it was frozen: <b>1</b>" in admin.get(page).text
    offered = admin.get("/datasets/new/?name=set").text
    assert 'value="2020-01-02"' in offered and 'value="old" id="id_queues_0" checked' in offered
    assert "No label matches" in admin.post("/datasets/new/?name=set", form).text
