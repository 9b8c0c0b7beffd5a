import os

import pytest

from tests.support.project import Project

os.environ["ORT_DISABLE_TELEMETRY"] = "1"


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
