import pytest


@pytest.fixture(autouse=True)
def own_storage(own_storage):
    """For every test here."""
