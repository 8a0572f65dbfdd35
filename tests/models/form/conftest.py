import pytest

from tests.support.drifting import drifting_league


@pytest.fixture(scope="session")
def league():
    """Two seasons of 16 clubs, with every signal."""
    return drifting_league(seed=3, seasons=2)
