import os
from pathlib import Path

import pytest
from hypothesis import settings

from pitchcast.models.cmdstan import cache_dir
from pitchcast.models.programs import executable, program_path

settings.register_profile("quick", derandomize=True, max_examples=40, deadline=None, database=None)
settings.load_profile("quick")


LONGEST = ("test_replay.py", "test_three_ways.py", "test_guides.py")


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """The longest files start first, so that no core is left to finish one of them alone."""
    items.sort(key=lambda item: item.path.name not in LONGEST)
    for item in items:
        if "browser" in item.fixturenames:
            item.add_marker("slow")


@pytest.hookimpl(wrapper=True)
def pytest_runtest_protocol(item):
    """Only a test that is marked `slow` finds CmdStan, so `make check` cannot come to need a sampler."""
    with pytest.MonkeyPatch.context() as patch:
        if not item.get_closest_marker("slow"):
            patch.setenv("CMDSTAN", "only-for-tests-marked-slow")
        return (yield)


@pytest.fixture(autouse=True)
def _no_secrets_from_other_tests(monkeypatch):
    """A process remembers each secret that it has read, and hides that word in every later message."""
    monkeypatch.setattr("pitchcast.config.secrets._seen", set())


@pytest.fixture(scope="session")
def data():
    """The folder of real provider files, which may not be redistributed."""
    folder = os.environ.get("PITCHCAST_TEST_DATA")
    if not folder:
        pytest.skip("needs real provider files: set PITCHCAST_TEST_DATA")
    return Path(folder)


@pytest.fixture(scope="module")
def own_cache(tmp_path_factory):
    """An empty journal beside the models that are already compiled."""
    for model in ("form", "classic"):
        executable(program_path(model))
    folder = tmp_path_factory.mktemp("cache")
    (folder / "models").symlink_to(cache_dir() / "models")
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("PITCHCAST_CACHE_DIR", str(folder))
        yield folder
