"""What ships. CI goes further, and runs the installed wheel with tests/support/installed.py."""

import tomllib
import zipfile
from importlib.metadata import packages_distributions
from itertools import chain

import yaml
from hatchling.builders.wheel import WheelBuilder
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from qcity.install import stages
from tests import ROOT
from world.towns import document


def test_the_wheel_holds_every_file_that_the_town_reads(tmp_path):
    (wheel,) = WheelBuilder(str(ROOT)).build(directory=str(tmp_path), versions=["standard"])
    wanted = {
        f"{inside}{path.relative_to(ROOT)}"
        for folders, inside in (("qcity audience agents world moderation", ""), ("templates static", "qcity/"))
        for folder in folders.split()
        for path in (ROOT / folder).rglob("*")
        if path.is_file() and "__pycache__" not in path.parts and not path.name.startswith(".")
    }
    assert "world/towns/qcity.yaml" in wanted
    assert wanted - set(zipfile.ZipFile(wheel).namelist()) == set()


def test_the_lock_file_pins_every_dependency_within_its_range():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
    pins = (line.split("==") for line in (ROOT / "requirements.lock").read_text().splitlines())
    locked = {canonicalize_name(name): version for name, version in pins}
    for wanted in map(Requirement, chain(project["dependencies"], *stages.after_the_page().values())):
        assert locked.get(canonicalize_name(wanted.name), "0") in wanted.specifier, f"{wanted}: run `make lock`"
        assert canonicalize_name(wanted.name) in locked, f"{wanted}: run `make lock`"


def test_the_libraries_that_read_yaml_are_the_ones_declared():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
    declared = {canonicalize_name(Requirement(line).name) for line in project["dependencies"]}
    assert declared >= {canonicalize_name(name) for name in packages_distributions()[document.yaml.__name__]}
    assert len([name for name in declared if "yaml" in name]) == 1


def test_compose_gives_the_proxy_a_network_on_which_ipv6_viewers_keep_their_addresses():
    compose = yaml.safe_load((ROOT / "deploy/compose.yaml").read_text())
    joined = compose["services"]["proxy"].get("networks", ["default"])
    assert all(compose["networks"][name]["enable_ipv6"] for name in joined)
