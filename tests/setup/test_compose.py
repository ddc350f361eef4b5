"""No Docker engine is needed: Compose itself validates the file and fills in its variables."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
import yaml
from cryptography.fernet import Fernet

pytestmark = pytest.mark.slow

ROOT = Path(__file__).parents[2]


def compose_config(folder):
    program = ["docker-compose"] if shutil.which("docker-compose") else ["docker", "compose"]
    environment = {name: value for name, value in os.environ.items() if not name.startswith("RAF_")}
    return subprocess.run([*program, "config"], cwd=folder, env=environment, capture_output=True, text=True)


def services(folder, settings=""):
    shutil.copy(ROOT / "docker-compose.yml", folder)
    subprocess.run([sys.executable, ROOT / "scripts" / "compose_env.py"], cwd=folder, check=True)
    with (folder / ".env").open("a") as variables:
        variables.write(settings)
    config = compose_config(folder)
    assert config.returncode == 0, config.stderr
    return yaml.safe_load(config.stdout)["services"]


def test_refuses_to_start_without_secrets(tmp_path):
    shutil.copy(ROOT / "docker-compose.yml", tmp_path)
    config = compose_config(tmp_path)
    assert config.returncode != 0
    assert "run make .env" in config.stderr


def test_workers_scale_and_only_loopback_is_published(tmp_path):
    found = services(tmp_path)
    assert found["worker"]["environment"]["AIRFLOW__CORE__EXECUTOR"] == "CeleryExecutor"
    assert not {"container_name", "ports"} & set(found["worker"])
    (published,) = [port for service in found.values() for port in service.get("ports", [])]
    assert "127.0.0.1" in str(published)


@pytest.mark.parametrize(("settings", "slots"), [("", 16), ("RAF_WORKERS=3\nRAF_WORKER_SLOTS=2\n", 6)])
def test_the_scheduler_hands_out_as_many_tasks_as_the_workers_have_slots(tmp_path, settings, slots):
    found = services(tmp_path, settings)
    worker, scheduler = found["worker"], found["scheduler"]
    assert (
        int(worker["deploy"]["replicas"]) * int(worker["environment"]["AIRFLOW__CELERY__WORKER_CONCURRENCY"]) == slots
    )
    (airflow := tmp_path / "airflow").write_text('#!/bin/sh\necho "$1 $AIRFLOW__CORE__PARALLELISM"')
    airflow.chmod(0o755)
    command = [word.replace("$$", "$") for word in scheduler["command"]]
    environment = {**scheduler["environment"], "PATH": f"{tmp_path}:{os.defpath}"}
    assert subprocess.check_output(command, env=environment, text=True) == f"scheduler {slots}\n"


def test_no_secret_is_fixed(tmp_path_factory):
    folders = [tmp_path_factory.mktemp("compose") for _ in range(2)]
    first, second = (services(folder)["api-server"]["environment"] for folder in folders)
    secret = [name for name in first if name.endswith(("KEY", "SECRET", "PASSWORD", "CONN", "BROKER_URL"))]
    assert len(secret) == 7
    assert all(first[name] != second[name] for name in secret)
    assert Fernet(first["AIRFLOW__CORE__FERNET_KEY"])
    assert (folders[0] / ".env").stat().st_mode & 0o777 == 0o600


def test_the_image_copies_only_what_exists_and_is_not_ignored():
    allowed = {line[1:] for line in (ROOT / ".dockerignore").read_text().splitlines() if line.startswith("!")}
    copies = [line.split()[1:-1] for line in (ROOT / "Dockerfile").read_text().splitlines() if line.startswith("COPY")]
    sources = {source for copy in copies for source in copy}
    assert sources == allowed
    assert all((ROOT / source).exists() for source in sources)
