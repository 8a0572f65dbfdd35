import pytest

from tests.support import plain_fit


@pytest.fixture(scope="session")
def plain_model():
    return plain_fit.plain_model()
