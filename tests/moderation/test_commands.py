import json

import pytest

from tests.helpers import PASSWORD
from tests.site import Site
from tests.training import slur_rows


@pytest.fixture
def site(tmp_path):
    return Site(tmp_path)


@pytest.mark.services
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


def test_compare_prints_and_plots_one_table(site):
    rows = [{"text": text, "split": split} | label.to_json() for text, label, split in slur_rows()]
    (site.folder / "rows.jsonl").write_text("\n".join(map(json.dumps, rows)))
    lines = site.run("compare", "rows.jsonl", "--plot", "plot.svg").stdout.splitlines()
    assert lines[0] == "verdict: 296 train, 32 dev and 120 test posts"
    assert [line.split()[0] for line in lines[4:]] == ["majority", "svm", "hakem"]
    assert "majority" in (site.folder / "plot.svg").read_text()

    methods = ("--method", "svm", "language-model")
    failed = site.run("compare", "rows.jsonl", *methods, "--grid", "--json", check=False)
    assert failed.returncode == 1 and "No language model is set" in failed.stderr
    assert "C" in json.loads(failed.stdout)["results"][0]["chosen"]
