from urllib.parse import quote

import pytest
from django.conf import settings as django_settings
from django.db import connection

from agents.models import Adapter
from agents.sleep import files


@pytest.fixture
def shared(transactional_db):
    """The variables with which another process uses this test's PostgreSQL and Redis."""
    database = connection.settings_dict
    login = f"{database['USER']}:{quote(database['PASSWORD'], safe='')}"
    host = f"{quote(database['HOST'], safe='')}:{database['PORT']}"
    return {"DATABASE_URL": f"postgresql://{login}@{host}/{database['NAME']}", "REDIS_URL": django_settings.REDIS_URL}


@pytest.fixture
def adapter_for(tmp_path):
    """Puts a mind's next adapter in storage. Nothing here loads the weights, so any bytes will do."""

    def make(mind):
        version, fields = mind.adapters.count() + 1, {}
        for field, name in ("", "adapter.gguf"), ("peft_", "adapter.safetensors"):
            (tmp_path / name).write_bytes(f"{name} {mind.pk} {version}".encode() * 1000)
            fields[f"{field}file"], fields[f"{field}checksum"] = files.store(tmp_path / name)
        return Adapter.objects.create(mind=mind, version=version, day=1, through=0, status="passed", **fields)

    return make
