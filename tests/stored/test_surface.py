"""A program written against a release keeps working. Never edit a release's surface.json."""

import json
import tomllib
from importlib import import_module
from importlib.metadata import EntryPoint
from pathlib import Path

import pytest
from spacy.tokens import Doc, Span

from spacy_argthread.loading import PIPELINES

from ..helpers import ROOT
from . import surface

RELEASES = sorted(Path(__file__).parent.glob("*/surface.json"))


@pytest.fixture(params=RELEASES, ids=lambda path: path.parent.name)
def then(request):
    return json.loads(request.param.read_text())


def breaks(old, new):
    """The parameters that make a call fail now, or mean something else."""
    names = [name.strip("*=") for name in new]
    found = [name for name in new if name[-1] != "=" and name.strip("*") not in _required(old)]
    for place, name in enumerate(old):
        if name.strip("*=") not in names:
            found.append(name)
        elif name[0] != "*":
            now = names.index(name.strip("="))
            found += [name] * (now != place or new[now][0] == "*")
    return found


def _required(parameters):
    return [name.strip("*") for name in parameters if name[-1] != "="]


@pytest.mark.parametrize(
    ("new", "broken"),
    [("a b= c=", ""), ("a= b=", ""), ("a", "b="), ("a b", "b"), ("a c= b=", "b="), ("a *b=", "b=")],
)
def test_what_counts_as_a_break(new, broken):
    assert breaks(["a", "b="], new.split()) == broken.split()


def test_public_names(then):
    for module, names in then["names"].items():
        for name, old in names.items():
            value = getattr(import_module(module), name)
            if old:
                assert not breaks(old["parameters"], surface.parameters(value)), (module, name)
                assert {*old["attributes"]} <= {*dir(value), *getattr(value, "__annotations__", ())}


def test_extensions(then):
    assert all(map(Doc.has_extension, then["extensions"]["Doc"]))
    assert all(map(Span.has_extension, then["extensions"]["Span"]))


@pytest.mark.filterwarnings("ignore:.*found in sys.modules")
@pytest.mark.slow
def test_commands_and_flags(then):
    for program, commands in then["programs"].items():
        now = surface.commands(program)
        for command, flags in commands.items():
            assert {*flags} <= {*now[command]}, (program, command)


@pytest.mark.slow
@pytest.mark.filterwarnings("ignore:.*found in sys.modules")
def test_registered_functions(then):
    surface.commands("spacy_argthread.baselines")  # the experiments register some of their own
    surface.commands("spacy_argthread.training.discourse")
    now = surface.registered()
    for name, old in then["registered"].items():
        # A config names each argument, so their order is free.
        by_name = [f"*{parameter.lstrip('*')}" for parameter in old]
        is_factory = name.startswith("factories:")  # its default_config fills in new settings
        new = [f"{p.rstrip('=')}=" for p in now[name]] if is_factory else now[name]
        assert not breaks(by_name, new), name


def test_project_steps_and_vars(then):
    now = surface.project(ROOT)
    assert all({*names} <= {*now[kind]} for kind, names in then["project"].items())


def test_extras_entry_points_and_pipelines(then):
    now = surface.packaging(ROOT)
    assert all({*names} <= {*now[kind]} for kind, names in then["packaging"].items())
    assert all((PIPELINES / name / "config.cfg").exists() for name in then["pipelines"])
    groups = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]["entry-points"]
    for group, points in groups.items():
        assert all(callable(EntryPoint(name, at, group).load()) for name, at in points.items())
