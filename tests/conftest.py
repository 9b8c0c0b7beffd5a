import os
from random import Random

import pytest

from tests.support.project import Project

os.environ["ORT_DISABLE_TELEMETRY"] = "1"


def pytest_addoption(parser):
    parser.addoption("--rounds", type=int, default=1, help="Multiplies the work of random tests.")
    parser.addoption("--sources", action="append", default=[], help="A folder of code to mutate.")


@pytest.fixture
def rounds(request):
    return request.config.getoption("--rounds")


@pytest.fixture
def random(request):
    """Seeded by the test's name."""
    return Random(request.node.name)


@pytest.fixture(autouse=True)
def own_cache(tmp_path, monkeypatch):
    monkeypatch.setenv("CQS_CACHE_DIR", str(tmp_path / "cache"))
    monkeypatch.setenv("CQS_STATE_DIR", str(tmp_path / "state"))
    monkeypatch.setenv("CQS_MODEL", "none")  # tests of search by meaning turn it on
    return tmp_path / "cache"


@pytest.fixture
def project(tmp_path):
    made = Project(tmp_path.resolve() / "project")
    yield made
    made.close()
