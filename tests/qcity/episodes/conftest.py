import pytest

from tests.support import dashscope


@pytest.fixture(autouse=True)
def own_storage(own_storage):
    """For every test here."""


@pytest.fixture
def service(settings):
    with dashscope.DashScope() as double:
        settings.QCITY_VIDEO_URL, settings.QCITY_VIDEO_KEY = double.url, dashscope.KEY
        yield double
