from math import exp

import pytest

from benchmarks.site import Site
from tests.stored import BACKUP, RELEASES, inside, record_of, unpack

MAIN_PAGES = {"/review/", "/queues/", "/posts/", "/dashboard/", "/datasets/", "/models/", "/log/"}

every_release = pytest.mark.parametrize("release", RELEASES, ids=lambda folder: folder.name)


def kept(found, recorded):
    """What was found, without what a later release has added.

    A migration that changes stored values on purpose must make the same change to the record here.
    """
    if isinstance(found, dict) and isinstance(recorded, dict):
        return {name: kept(found[name], recorded[name]) for name in recorded if name in found}
    if isinstance(found, list) and isinstance(recorded, list) and len(found) == len(recorded):
        return list(map(kept, found, recorded, strict=True))
    return found


def assert_whole(found, record):
    for table, rows in record["rows"].items():
        assert kept(found["rows"][table], rows) == rows, table
    assert (found["files"], found["secret_key"]) == (record["files"], record["secret_key"])


def test_there_is_a_stored_site():
    assert RELEASES


@every_release
def test_its_data_folder_opens_whole(release, tmp_path):
    site, record = Site(tmp_path), record_of(release)
    unpack(release, site.data)
    found = inside(site, "tests.stored.visit", record["source_key"])

    assert_whole(found["contents"], record)
    assert kept(found["feed"], record["feed"]) == record["feed"]
    assert found["webhook_secret"] == record["webhook_secret"]
    assert (found["sign_in"], found["next_post"]) == ("/", 200)
    assert found["pages"].keys() >= MAIN_PAGES
    assert {path: status for path, status in found["pages"].items() if status != 200} == {}
    # The stored model's every logit is -1.
    assert found["score"] == pytest.approx(1 / (1 + exp(1)), abs=0.01)


@every_release
def test_its_backup_restores_whole(release, tmp_path):
    site = Site(tmp_path)
    site.run("restore", release / BACKUP, "--move")
    assert_whole(inside(site, "tests.stored.contents"), record_of(release))
