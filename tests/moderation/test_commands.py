import json

import pytest

from tests.helpers import PASSWORD
from tests.site import Site


@pytest.fixture
def site(tmp_path):
    return Site(tmp_path)


def test_people_and_keys_on_an_empty_data_folder(site):
    add = ("add_user", "one", "--role", "supervisor", "--password-stdin")
    assert "too short" in site.run(*add, stdin="abc\n", check=False).stderr
    site.run(*add, stdin=f"{PASSWORD}\n")
    assert "already has" in site.run(*add, stdin=PASSWORD, check=False).stderr
    assert len(site.run("add_token", "one").stdout.split()) == 1
    assert "Nobody active is called two" in site.run("add_token", "two", check=False).stderr
    assert (site.folder / "data").stat().st_mode & 0o077 == 0


def test_score_and_evaluate(site):
    rows = [
        {"id": "b", "text": "Shut up, you stupid idiot.", "verdict": "offensive"},
        {"id": "a", "text": "Yeni kütüphane cumartesi açılıyor.", "verdict": "none"},
    ]
    (site.folder / "rows.jsonl").write_text("\n".join(map(json.dumps, rows)))
    scored = [json.loads(line) for line in site.run("score", "rows.jsonl").stdout.splitlines()]
    assert [(r["id"], r["verdict"], r["language"]) for r in scored] == [
        ("b", "offensive", "en"),
        ("a", "none", "tr"),
    ]
    [report] = json.loads(site.run("evaluate", "rows.jsonl", "--json").stdout)
    assert report["overall"]["schemes"]["verdict"]["macro_f1"]["value"] == 1
    assert "Scheme: offensive" in site.run("evaluate", "rows.jsonl").stdout
    assert "Traceback" not in site.run("score", "missing.jsonl", check=False).stderr
