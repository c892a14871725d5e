import stat

from django.core import serializers
from django.core.files.base import ContentFile
from django.core.files.storage import FileSystemStorage

from hakem import data_folder
from moderation.language_model.settings import configured_endpoint, set_language_model
from moderation.models import LanguageModel, User
from tests.site import Site


def open_to_others(*paths):
    return [path.name for path in paths if path.stat().st_mode & 0o077]


def test_all_that_a_site_writes_is_private_even_in_a_folder_that_was_open(tmp_path):
    data = tmp_path / "data"
    (data / "files").mkdir(parents=True)
    (data / "hakem.sqlite3").touch()
    for path in (data, *data.iterdir()):
        path.chmod(0o755)
    site = Site(tmp_path)
    site.options["umask"] = 0
    site.run("add_source", "forum")
    FileSystemStorage(data / "files").save("uploads/posts.csv", ContentFile(b"text"))
    assert open_to_others(data, *data.rglob("*")) == []


def test_a_folder_that_everyone_shares_and_others_files_are_left_alone(tmp_path):
    tmp_path.chmod(0o1777)
    (tmp_path / "notes.txt").touch()
    (tmp_path / "notes.txt").chmod(0o644)
    data_folder.prepare(tmp_path)
    assert stat.S_IMODE(tmp_path.stat().st_mode) == 0o1777
    assert open_to_others(*tmp_path.iterdir()) == ["notes.txt"]


def test_the_language_models_key_cannot_be_read_from_the_database_alone(db, settings):
    model = {"url": "http://127.0.0.1/v1", "name": "any", "seconds": 5, "shots": 0, "queues": []}
    set_language_model(**model, key="sk-paid-for", by=User.objects.create(username="admin"))
    assert "sk-paid-for" not in serializers.serialize("json", LanguageModel.objects.all())
    assert configured_endpoint().key == "sk-paid-for"
    settings.SECRET_KEY = "another site's"
    assert configured_endpoint().key == ""
