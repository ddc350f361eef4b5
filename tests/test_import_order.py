"""The packages that read input import only those below them."""

import ast
from pathlib import Path

import pytest

import raf

PLAIN_MODULES = {"errors", "text"}
ORDER = ["values", "tabular", "crawl", "page"]


def imported(file):
    for node in ast.walk(ast.parse(file.read_text("utf-8"))):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            yield from (f"{node.module}.{alias.name}" for alias in node.names)


@pytest.mark.parametrize("package", ORDER)
def test_a_package_imports_nothing_above_it(package):
    allowed = PLAIN_MODULES | set(ORDER[: ORDER.index(package) + 1])
    files = list((Path(raf.__file__).parent / package).rglob("*.py"))
    names = {(file.name, name) for file in files for name in imported(file) if name.startswith("raf.")}
    assert names
    assert {(file, name) for file, name in names if name.split(".")[1] not in allowed} == set()
