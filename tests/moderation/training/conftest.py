import json
import shutil

import pytest
from django.conf import settings

from inference import loaded
from inference.spec import SPEC_FILE, STARTER, TOKENIZER_FILE, WEIGHTS_FILE
from inference.training.retraining import Progress
from moderation.training.leases import lease_run
from moderation.training.runs import request_run
from moderation.training.work import carry_out
from tests.training import SLUR, WordScorer, import_rows, slur_rows


@pytest.fixture(autouse=True)
def nothing_stays_loaded():
    loaded.unload()
    yield
    loaded.unload()
    for folder in ("files/models", "cache/models", "unfinished-models"):
        shutil.rmtree(settings.DATA_DIR / folder, ignore_errors=True)


@pytest.fixture
def labels(db):
    import_rows(slur_rows())


@pytest.fixture
def train(db, monkeypatch):
    """Makes a run whose candidate flags the given words. The starter then flags only `idiot`."""
    wanted = []

    def load(folder, *_):
        words = ["idiot"] if folder == STARTER else json.loads((folder / WEIGHTS_FILE).read_text())
        return WordScorer(words)

    def retrain(course, out, device):
        yield from (Progress(step, 3, 1 / step, 0.5, False) for step in (1, 2, 3))
        out.mkdir(parents=True, exist_ok=True)
        shutil.copy(STARTER / SPEC_FILE, out)
        (out / TOKENIZER_FILE).touch()
        (out / WEIGHTS_FILE).write_text(json.dumps(wanted))

    def make(*words, **options):
        wanted[:] = words or ["idiot", SLUR]
        request_run(by=None, **options)
        carry_out(run := lease_run())
        run.refresh_from_db()
        return run

    monkeypatch.setattr("inference.loaded.load_scorer", load)
    monkeypatch.setattr("moderation.training.work.retrain", retrain)
    return make
