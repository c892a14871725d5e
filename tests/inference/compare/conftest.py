import pytest
from django.conf import settings

from annotations.rows import Row
from inference.compare.folds import choose_task, make_folds
from inference.compare.methods import parse_entry
from inference.compare.running import compare
from inference.compare.trial import Site
from tests.training import slur_rows


@pytest.fixture(scope="session")
def rows():
    return [Row(n, text, label, "en", split) for n, (text, label, split) in enumerate(slur_rows())]


@pytest.fixture
def run(rows):
    def run(*titles, scheme="offensive", rows=rows, folds=None, endpoint=None, **options):
        task = choose_task(rows, scheme)
        entries = [parse_entry(title, task, options.pop("grid", False)) for title in titles]
        site = Site(settings.MODEL_CACHE, "cpu", endpoint=endpoint)
        return compare(entries, task, make_folds(rows, task, folds), site, **options)

    return run
