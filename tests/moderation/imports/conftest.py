import io

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.core.management import call_command

from moderation.imports import background
from moderation.models import Import


@pytest.fixture(autouse=True)
def files(db, settings, tmp_path, monkeypatch):
    """Lists the uploads that are on disk."""
    storage = settings.STORAGES["default"] | {"OPTIONS": {"location": tmp_path / "files"}}
    settings.STORAGES = settings.STORAGES | {"default": storage}
    monkeypatch.setattr(background, "_runs", {})
    return lambda: list(tmp_path.glob("files/imports/*"))


@pytest.fixture
def command(tmp_path, monkeypatch):
    monkeypatch.setattr("moderation.management.base.migrate", lambda *_, **__: None)

    def run(kind, content, *flags, name="forum.csv"):
        path, output = tmp_path / name, io.StringIO()
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        call_command(f"import_{kind}", path, *flags, stdout=output, stderr=output)
        return output.getvalue()

    return run


@pytest.fixture
def upload(admin):
    def send(content, kind="posts"):
        content = content.encode() if isinstance(content, str) else content
        admin.post("/imports/", {"file": SimpleUploadedFile("forum.csv", content), "kind": kind})
        return Import.objects.latest("id")

    return send


@pytest.fixture
def start(admin, upload):
    def begin(content, kind="posts", **choices):
        job = upload(content, kind)
        form = {"start": "", "name": "forum", "made_by": "people"} | choices
        assert admin.post(f"/imports/{job.pk}/", form).status_code == 302
        return job

    return begin
