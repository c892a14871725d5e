import shutil

import pytest

from inference.runtimes import graphs
from inference.runtimes.graphs import NODES_FILE, VALUES_FILE, cached_graph, delete_graph
from inference.spec import FILES, checksum


@pytest.fixture
def model(tmp_path):
    for name in FILES:
        (tmp_path / name).write_text(name)
    return tmp_path


@pytest.fixture
def conversions(monkeypatch):
    done = []

    def convert(folder, graph):
        done.append(folder)
        for name in (NODES_FILE, VALUES_FILE):
            (graph / name).write_text("whole")

    monkeypatch.setattr(graphs, "_convert", convert)
    return done


def test_a_model_is_converted_once(model, conversions):
    assert cached_graph(model, model / "cache") == cached_graph(model, model / "cache")
    assert conversions == [model]


@pytest.mark.parametrize("name", [NODES_FILE, VALUES_FILE])
@pytest.mark.parametrize("damage", [lambda file: file.unlink(), lambda file: file.write_text("?")])
def test_a_damaged_graph_is_made_again(model, conversions, name, damage):
    damage(cached_graph(model, model / "cache") / name)
    assert (cached_graph(model, model / "cache") / name).read_text() == "whole"


def test_an_older_releases_graph_is_cleared_away(model, conversions):
    graph = cached_graph(model, model / "cache")
    older = shutil.move(graph, graph.with_name("0"))
    assert cached_graph(model, model / "cache").exists()
    assert not older.exists()


def test_a_deleted_models_graph_goes_too(model, conversions):
    graph = cached_graph(model, model / "cache")
    delete_graph(checksum(model), model / "cache")
    assert not graph.exists()


def test_a_model_that_cannot_be_converted_is_named_with_the_cause(model):
    with pytest.raises(OSError, match=f"The model in {model} could not be converted.*line 1"):
        cached_graph(model, model / "cache")
    assert not list(model.glob("cache/graphs/*/*/"))


def test_a_model_whose_checksum_is_known_is_not_read_again(model, conversions):
    graph, files = cached_graph(model, model / "cache"), checksum(model)
    for name in FILES:
        (model / name).unlink()
    assert cached_graph(model, model / "cache", files) == graph
