import pytest

from tests.support.towns import arrange
from tests.support.visitors import Visitor


@pytest.fixture
def ana(town):
    return Visitor().sign_up("Ana")


@pytest.fixture
def minds(town, fake):
    """A model that is asked about replies and little else."""
    arrange(town, rules={"planning": False, "narrator": False, "decision_minutes": 1440})
    return fake


@pytest.fixture
def limit(settings):
    def set_limits(**rates):
        settings.AUDIENCE_LIMITS = settings.AUDIENCE_LIMITS | rates

    return set_limits
