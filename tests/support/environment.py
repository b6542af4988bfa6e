"""Loaded by pytest before Django reads its settings, so that a test run never touches a real home or server."""

import atexit
import os
import shutil
import tempfile

for name in [name for name in os.environ if name.startswith("QCITY_") and name != "QCITY_CACHE"]:
    del os.environ[name]
os.environ.pop("DATABASE_URL", None)
os.environ.pop("REDIS_URL", None)

home = tempfile.mkdtemp(prefix="qcity-test-")
atexit.register(shutil.rmtree, home, ignore_errors=True)
os.environ.update(QCITY_HOME=home, QCITY_PROFILE="instinct", DJANGO_SETTINGS_MODULE="qcity.settings")
