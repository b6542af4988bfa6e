"""`python -m tests.released.listing CHECKOUT` prints the public names of a checkout, as `names.txt` holds them."""

import ast
import re
import sys
from pathlib import Path

APPS = ("qcity", "audience", "agents", "world", "moderation")


def parameters(function):
    """`=` marks one that has a default, and `*` ends those that may be given by position."""
    given = function.args
    positional = [each.arg for each in (*given.posonlyargs, *given.args)]
    required = len(positional) - len(given.defaults)
    found = [name + "=" * (place >= required) for place, name in enumerate(positional) if name not in ("self", "cls")]
    named = [each.arg + "=" * bool(default) for each, default in zip(given.kwonlyargs, given.kw_defaults, strict=True)]
    return f"({','.join([*found, *(['*', *named] if named else [])])})"


def fields(kind):
    """A plain dataclass's, which are its arguments."""
    if kind.bases or not any("dataclass" in ast.unparse(each) for each in kind.decorator_list):
        return ""
    declared = [each for each in kind.body if isinstance(each, ast.AnnAssign)]
    own = [each for each in declared if not re.search("ClassVar|init=False", ast.unparse(each))]
    return f"({','.join(each.target.id + '=' * bool(each.value) for each in own)})"


def names(body, within=""):
    for node in body:
        name = getattr(node, "name", "_")
        if name == "Meta" or (name.startswith("_") and name != "__init__"):  # Django takes a model's Meta away.
            continue
        if isinstance(node, ast.ClassDef):
            yield f"{within}{node.name}{fields(node)}"
            yield from names(node.body, f"{within}{node.name}.")
        elif any(word in ast.unparse(each) for each in node.decorator_list for word in ("property", "setter")):
            yield f"{within}{node.name}"
        else:
            yield f"{within}{node.name}{parameters(node)}"


if __name__ == "__main__":
    root = Path(sys.argv[1])
    for path in sorted(path for app in APPS for path in (root / app).rglob("*.py") if path.stem != "__main__"):
        module = ".".join(path.relative_to(root).with_suffix("").parts).removesuffix(".__init__")
        print(module, *names(ast.parse(path.read_text()).body))
