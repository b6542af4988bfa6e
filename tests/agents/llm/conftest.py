import pytest
from django.conf import settings as django_settings

from agents.llm import config, registry, weights
from agents.llm.local import LocalBackend

TINY = config.PROFILES["tiny"]


@pytest.fixture(scope="session")
def tiny_file():
    return weights.gguf_file(TINY, django_settings.QCITY_CACHE)


@pytest.fixture(scope="module")
def tiny(tiny_file):
    backend = LocalBackend("tiny", tiny_file, TINY)
    yield backend
    backend.close()


@pytest.fixture
def configure(settings, tmp_path, monkeypatch):
    """Writes models.toml into a fresh home, in a process that holds no model yet."""
    settings.QCITY_HOME, settings.QCITY_PROFILE = tmp_path, "tiny"
    monkeypatch.setattr(registry, "held", registry.Held())

    def write(text):
        (tmp_path / "models.new").write_text(text)
        (tmp_path / "models.new").replace(tmp_path / "models.toml")

    yield write
    registry.unload(*registry.held.backends)
