import shutil
from pathlib import Path

import polib
import pytest
from django.core.management import call_command

ROOT = Path(__file__).parents[2]


def catalogue(language, root=ROOT):
    return root / "hakem" / "locale" / language / "LC_MESSAGES" / "django.po"


def translations(entries):
    return {(e.msgctxt, e.msgid): e.msgstr or e.msgstr_plural for e in entries}


@pytest.mark.parametrize("language", ["tr", "ar"])
def test_every_phrase_is_translated_and_compiled(language):
    written = polib.pofile(catalogue(language))
    assert [entry.msgid for entry in written if not entry.translated()] == []
    compiled = polib.mofile(str(catalogue(language).with_suffix(".mo")))
    assert translations(compiled) == translations(written)


@pytest.mark.skipif(not shutil.which("xgettext"), reason="needs gettext")
def test_the_catalogues_have_every_phrase_of_the_source(tmp_path, monkeypatch, settings):
    for folder in ("annotations", "moderation", "templates"):
        shutil.copytree(ROOT / folder, tmp_path / folder)
    settings.LOCALE_PATHS = [tmp_path / "hakem" / "locale"]
    monkeypatch.chdir(tmp_path)
    call_command("makemessages", locale=["tr"], verbosity=0)
    wanted = translations(polib.pofile(catalogue("tr", tmp_path))).keys()
    for language in ("tr", "ar"):
        assert translations(polib.pofile(catalogue(language))).keys() == wanted


def test_an_empty_list_box_is_in_arabic_too(admin):
    page = admin.get("/privacy/", headers={"Accept-Language": "ar"}).text
    assert "- اختر خيارًا -" in page
