"""Makes imports honour the table of old names. Nothing that the table points to is imported until it is asked for."""

import sys
from collections import defaultdict
from collections.abc import Sequence
from importlib import import_module
from importlib.abc import Loader, MetaPathFinder
from importlib.machinery import ModuleSpec, PathFinder
from pkgutil import resolve_name
from types import ModuleType
from typing import Any

from qcity.released.names import MODULES, NAMES


def today(module: str) -> str:
    """The present path of a released module."""
    package, _, leaf = module.rpartition(".")
    return MODULES.get(module) or (f"{today(package)}.{leaf}" if package else module)


def _lost() -> dict[str, dict[str, str]]:
    """By a module's present path, the names that it no longer has. A module that moved away is one of them."""
    lost: dict[str, dict[str, str]] = defaultdict(dict)
    for old, new in (MODULES | NAMES).items():
        owner, _, name = old.rpartition(".")
        lost[today(owner)][name] = new
    return dict(lost)


_LOST = _lost()


def _give_back(module: ModuleType) -> None:
    def old_name(name: str) -> Any:
        if name not in _LOST[module.__name__]:
            raise AttributeError(f"module {module.__name__!r} has no attribute {name!r}", name=name, obj=module)
        return resolve_name(_LOST[module.__name__][name])

    vars(module)["__getattr__"] = old_name


class _Alias(Loader):
    """Both paths give the one module, so that a patch made through either is seen through both."""

    def exec_module(self, module: ModuleType) -> None:
        sys.modules[module.__name__] = import_module(today(module.__name__))


class _GivingBack(Loader):
    def __init__(self, loader: Any) -> None:
        self._loader = loader

    def __getattr__(self, name: str) -> Any:
        return getattr(self._loader, name)

    def exec_module(self, module: ModuleType) -> None:
        self._loader.exec_module(module)
        _give_back(module)


class _Finder(MetaPathFinder):
    def find_spec(self, name: str, path: Sequence[str] | None, target: ModuleType | None = None) -> ModuleSpec | None:
        if today(name) != name:
            return ModuleSpec(name, _Alias())
        if name in _LOST and (spec := PathFinder.find_spec(name, path)):
            spec.loader = _GivingBack(spec.loader)
            return spec
        return None


def install() -> None:
    sys.meta_path.insert(0, _Finder())
    for name in _LOST.keys() & sys.modules.keys():
        _give_back(sys.modules[name])
