"""The package as users get it: installed away from the checkout, without Airflow or the development tools."""

import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest

pytestmark = pytest.mark.slow

ROOT = Path(__file__).parents[2]
UV = Path(sys.executable).with_name("uv")
SOURCES = ("raf", "dags", "plugins")


def run(*command, cwd):
    done = subprocess.run(list(map(str, command)), cwd=cwd, capture_output=True, text=True, timeout=1200)
    assert done.returncode == 0, done.stderr
    return done.stdout


@pytest.fixture(scope="module")
def repository(tmp_path_factory):
    """The work tree as a commit, so that changes not yet committed are tested too."""
    folder = tmp_path_factory.mktemp("repository")
    for name in SOURCES:
        shutil.copytree(ROOT / name, folder / name, ignore=shutil.ignore_patterns("__pycache__"))
    for name in ("pyproject.toml", "README.md", ".gitignore"):
        shutil.copy(ROOT / name, folder)
    run("git", "init", cwd=folder)
    run("git", "add", ".", cwd=folder)
    settings = ("-c", "user.name=Test", "-c", "user.email=test@raf.example", "-c", "commit.gpgsign=false")
    run("git", *settings, "commit", "--message", "Add the sources", cwd=folder)
    return folder


@pytest.fixture(scope="module")
def wheel(repository, tmp_path_factory):
    folder = tmp_path_factory.mktemp("dist")
    run(UV, "build", "--python", sys.executable, "--out-dir", folder, cwd=repository)  # By way of the sdist.
    return next(folder.glob("*.whl"))


def test_the_wheel_carries_every_source_file(repository, wheel):
    files = [path.relative_to(repository) for name in SOURCES for path in (repository / name).rglob("*.*")]
    wanted = {str(path if path.parts[0] == "raf" else "raf/airflow" / path) for path in files}
    assert {"raf/airflow/dags/raf_link.py", "raf/airflow/plugins/raf_plugin.py", "raf/airflow/airflow.cfg"} < wanted
    assert {name for name in zipfile.ZipFile(wheel).namelist() if name.startswith("raf/")} == wanted


@pytest.mark.parametrize("origin", ["wheel", "git"])
def test_an_installed_package_links_a_crawl(origin, repository, wheel, tmp_path):
    package = wheel if origin == "wheel" else f"git+{repository.as_uri()}"
    run(UV, "venv", "--python", sys.executable, "venv", cwd=tmp_path)
    run(UV, "pip", "install", "--python", "venv", "--constraints", ROOT / "requirements.lock", package, cwd=tmp_path)
    raf = tmp_path / "venv" / "bin" / "raf"
    run(raf, "example", "example", cwd=tmp_path)
    run(raf, "link", "example/crawl", "--out", "out", cwd=tmp_path)
    assert len((tmp_path / "out" / "links.csv").read_text().splitlines()) > 500

    without_airflow = subprocess.run([raf, "up"], cwd=tmp_path, capture_output=True, text=True, timeout=120)
    assert "Airflow is not installed" in without_airflow.stderr
