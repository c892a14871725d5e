import os

import pytest

from benchmarks.services import Postgres, new_database, program


@pytest.fixture(scope="module")
def postgres():
    """Gives the URL of a new, empty database."""
    if url := os.environ["DATABASE_URL"]:
        yield lambda: new_database(url)
        return
    try:
        program("initdb")
    except RuntimeError as error:
        pytest.skip(str(error))
    with Postgres(fsync="off") as server:
        yield lambda: new_database(server.url)
