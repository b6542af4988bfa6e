"""Checks an installed copy: `python -m tests.support.installed /path/to/bin/qcity`. CI runs it on the built wheel."""

import re
import subprocess
import sys
import tempfile
from pathlib import Path

from qcity.install import pytorch
from tests.support.stack import Stack

TOWN = "/api/v1/towns/qcity/"


def model_made_decision(stack: Stack) -> dict | None:
    for resident in stack.http.get(TOWN).json()["residents"]:
        decision = stack.http.get(f"{TOWN}residents/{resident['slug']}/").json()["last_decision"]
        if decision and decision["by"] == "model" and not decision["fallback"]:
            return decision
    return None


def check(command: str) -> None:
    with (
        tempfile.TemporaryDirectory() as scratch,
        Stack(Path(scratch) / "home", "tiny", [command], PYTHONPATH="") as stack,
    ):
        where = stack.run("shell", "-v", "0", "-c", "import qcity; print(qcity.__file__)").stdout
        assert "site-packages" in where, f"Not an installed copy: {where}"
        stack.start()
        page = stack.http.get("/").raise_for_status().text
        assets = re.findall(r'"(/static/[^"]+\.(?:js|css))"', page)
        assert assets, "The page names no script or style sheet."
        for path in [
            *assets,
            "/static/vendor/three/three.module.min.js",
            "/admin/login/",
            "/static/admin/css/base.css",
            "/api/v1/schema/",
        ]:
            stack.http.get(path).raise_for_status()
        assert stack.http.get(max(assets, key=lambda path: len(stack.http.get(path).text))).headers["Content-Encoding"]
        korean = stack.http.get("/", headers={"Accept-Language": "ko"}).text
        assert len(re.findall("[가-힣]", korean)) > 20, "The Korean interface is missing."
        stack.wait_for_minds()
        decision = stack.until(lambda: model_made_decision(stack), "a decision by the model", seconds=900)
        print(f"The installed town runs, and its model chose to {decision['chosen']}.")
        stack.until(lambda: re.search("Installed the trainer|Could not install", stack.output), "the trainer", 900)
        assert "Could not install" not in stack.output, stack.output
        build = [Path(command).with_name("python"), "-c", "import peft, torch; print(torch.version.cuda)"]
        cuda = subprocess.run(build, capture_output=True, text=True, check=True).stdout.strip()
        assert cuda == "None" or pytorch.has_usable_card(), f"PyTorch for CUDA {cuda}, with no card."
        print("It brought in its trainer.")


if __name__ == "__main__":
    check(sys.argv[1])
