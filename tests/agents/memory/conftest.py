import pytest

from agents.models import Mind
from world.models import Resident, Town


@pytest.fixture
def minds(db):
    town = Town.objects.create(slug="small", name="Small")
    residents = [Resident.objects.create(town=town, slug=name, name=name, x=0, y=0) for name in ("mina", "liam")]
    return [Mind.objects.create(resident=resident).pk for resident in residents]


@pytest.fixture
def mind(minds):
    return minds[0]
