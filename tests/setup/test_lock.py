"""pyproject.toml, requirements.lock and requirements.txt tell one story."""

import tomllib
from importlib.metadata import requires
from pathlib import Path

import pytest
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

ROOT = Path(__file__).parents[2]
PYPROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text())
PROJECT = PYPROJECT["project"]


def parse(lines):
    found = [Requirement(line) for line in lines if not line.startswith("#")]
    return [requirement for requirement in found if requirement.name != PROJECT["name"]]


def pins(file):
    return parse((ROOT / file).read_text().splitlines())


RUNTIME = parse(sum(PROJECT["optional-dependencies"].values(), PROJECT["dependencies"]))
DEVELOPMENT = parse(line for group in PYPROJECT["dependency-groups"].values() for line in group)


@pytest.mark.parametrize(
    ("file", "wanted"), [("requirements.txt", RUNTIME), ("requirements.lock", RUNTIME + DEVELOPMENT)]
)
def test_every_declared_dependency_is_pinned_within_its_range(file, wanted):
    pinned = pins(file)
    for requirement in wanted:
        versions = [
            next(iter(pin.specifier)).version for pin in pinned if pin.name == canonicalize_name(requirement.name)
        ]
        assert versions, f"{file} lacks {requirement.name}: run make lock"
        assert all(version in requirement.specifier for version in versions), f"{requirement}: run make lock"


@pytest.mark.parametrize("file", ["requirements.txt", "requirements.lock"])
def test_pins_are_exact_and_name_no_registry(file):
    assert "://" not in (ROOT / file).read_text()
    assert {specifier.operator for pin in pins(file) for specifier in pin.specifier} == {"=="}
    assert all(pin.specifier for pin in pins(file))


def test_requirements_come_from_the_lock():
    def versions(file):
        return {(pin.name, pin.specifier) for pin in pins(file)}

    assert versions("requirements.txt") <= versions("requirements.lock")


def test_requirements_hold_all_that_the_stack_needs_here_and_nothing_else():
    needed, waiting = set(), list(RUNTIME)
    while waiting:
        requirement = waiting.pop()
        for extra in {"", *requirement.extras}:
            if (key := (canonicalize_name(requirement.name), extra)) not in needed:
                needed.add(key)
                children = parse(requires(requirement.name) or [])
                waiting += [child for child in children if not child.marker or child.marker.evaluate({"extra": extra})]
    pinned_here = {pin.name for pin in pins("requirements.txt") if not pin.marker or pin.marker.evaluate()}
    assert pinned_here == {name for name, _ in needed}
