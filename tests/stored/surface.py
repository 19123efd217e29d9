"""What a program can rely on, as plain data.

To record a release, run `python PATH/surface.py > surface.json` in the root of its checkout.
"""

import inspect
import json
import re
import runpy
import tomllib
from importlib import import_module
from pathlib import Path
from unittest.mock import patch

import srsly
import typer

PACKAGE = "spacy_argthread"


def parameters(function):
    """Their names in order, with `*` before a keyword-only one and `=` after an optional one."""
    try:
        found = inspect.signature(function).parameters.values()
    except (TypeError, ValueError):
        return []
    return [
        "*" * (p.kind == p.KEYWORD_ONLY) + p.name + "=" * (p.default is not p.empty)
        for p in found
        if p.kind not in (p.VAR_POSITIONAL, p.VAR_KEYWORD)
    ]


def public(value):
    """The parameters of a function or class, and the attributes that this package gave a class."""
    if not callable(value):
        return {}
    own = [c for c in getattr(value, "__mro__", ()) if c.__module__.startswith(PACKAGE)]
    attributes = sorted({name for c in own for name in vars(c) if not name.startswith("_")})
    is_component = hasattr(value, "pipe")  # its methods are spaCy's, or the components' own affair
    return {"parameters": parameters(value), "attributes": [] if is_component else attributes}


def commands(module):
    """The flags of each command of `python -m module`."""
    with patch.object(typer.Typer, "__call__", autospec=True) as start:
        runpy.run_module(module, run_name="__main__")
    group = typer.main.get_command(start.call_args.args[0])
    return {
        name: sorted(
            flag for p in command.params for flag in p.opts + p.secondary_opts if flag[0] == "-"
        )
        for name, command in {"": group, **group.commands}.items()
    }


def registered():
    """The parameters of each of this package's functions in spaCy's registries."""
    from spacy import Language, registry

    for module in ("pipeline", "ml", "doc"):
        import_module(f"{PACKAGE}.{module}")
    Language()  # spaCy fills its registries on first use
    return {
        f"{kind}:{name}": parameters(function)
        for kind in registry.get_registry_names()
        if not kind.startswith("_")
        for name, function in sorted(getattr(registry, kind).get_all().items())
        if getattr(function, "__module__", "").startswith(PACKAGE)
    }


def project(root):
    data = srsly.read_yaml(root / "project.yml")
    steps = [step["name"] for step in data["commands"]]
    return {"run": steps + list(data["workflows"]), "vars": list(data["vars"])}


def packaging(root):
    data = tomllib.loads((root / "pyproject.toml").read_text("utf-8"))["project"]
    points = {**data["entry-points"], "scripts": data["scripts"]}
    return {
        "extras": list(data["optional-dependencies"]),
        "entry_points": [f"{group}:{name}" for group in points for name in points[group]],
    }


def _names(root):
    modules = {}
    for path in sorted((root / PACKAGE).rglob("*.py")):
        if re.search(r"^__all__", path.read_text("utf-8"), re.MULTILINE):
            name = ".".join(path.relative_to(root).with_suffix("").parts).removesuffix(".__init__")
            module = import_module(name)
            names = module.__all__
            modules[name] = {each: public(getattr(module, each)) for each in names}
    return modules


def _record(root):
    from spacy.tokens import Doc, Span, underscore

    mains = sorted((root / PACKAGE).rglob("__main__.py"))
    programs = [".".join(path.parent.relative_to(root).parts) for path in mains]
    surface = {
        "names": _names(root),
        "programs": {name: commands(name) for name in programs},
        "registered": registered(),
        "project": project(root),
        "packaging": packaging(root),
        "pipelines": sorted(path.name for path in (root / PACKAGE / "data/pipelines").iterdir()),
    }
    known = underscore.Underscore
    extensions = {Doc: known.doc_extensions, Span: known.span_extensions}
    return surface | {"extensions": {of.__name__: sorted(its) for of, its in extensions.items()}}


if __name__ == "__main__":
    print(json.dumps(_record(Path.cwd()), indent=1))
