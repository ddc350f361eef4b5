import os
import signal
import socket
import subprocess
import sys
import time

import psutil
import pytest
from sqlalchemy import NullPool, create_engine, make_url, text
from sqlalchemy.exc import OperationalError

from raf.errors import RafError
from raf.server import postgres
from raf.server.postgres import private_postgres


def execute(url, statement):
    with create_engine(url, poolclass=NullPool).begin() as connection:
        result = connection.execute(text(statement))
        return result.scalar() if result.returns_rows else None


@pytest.fixture(scope="module")
def closed_folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("closed")
    folder.chmod(0o700)
    return folder


@pytest.fixture(scope="module")
def server(closed_folder):
    with private_postgres(closed_folder / ("a long name with 'spaces' " * 6) / "größe", durable=False) as running:
        yield running


def test_runs_in_an_awkward_path_and_leaves_its_parents_closed(server, closed_folder):
    assert execute(server.url(), "SELECT 'größe'") == "größe"
    assert closed_folder.stat().st_mode & 0o777 == 0o700
    assert (server.folder / "password").stat().st_mode & 0o777 == 0o600


def test_refuses_a_wrong_password(server):
    with pytest.raises(OperationalError, match="password authentication failed"):
        execute(make_url(server.url()).set(password="wrong"), "SELECT 1")


def test_listens_on_loopback_alone(server):
    assert execute(server.url(), "SHOW listen_addresses") == "127.0.0.1"
    assert execute(server.url(), "SHOW unix_socket_directories") == ""


def test_a_restart_keeps_the_data_and_the_url(server):
    url = server.create_database("kept")
    execute(url, "CREATE TABLE answer AS SELECT 42 AS value")
    server.stop()
    with pytest.raises(OperationalError):
        execute(url, "SELECT 1")
    server.start()
    assert server.create_database("kept") == url
    assert execute(url, "SELECT value FROM answer") == 42


def test_moves_to_another_port_when_its_own_is_taken(server):
    server.stop()
    with socket.create_server(("127.0.0.1", server.port)) as squatter:
        server.start()
        assert server.port != squatter.getsockname()[1]
    assert execute(server.url(), "SELECT 1") == 1


def test_a_second_server_on_the_same_folder_says_why_it_cannot_start(server):
    with pytest.raises(RafError, match=r"postmaster\.pid.*already exists"), private_postgres(server.folder):
        pass
    assert execute(server.url(), "SELECT 1") == 1


def test_stops_when_its_owner_is_killed(tmp_path):
    script = (
        "import pathlib, sys; from raf.server.postgres import Postgres; "
        "server = Postgres(pathlib.Path(sys.argv[1]), durable=False); server.start(); "
        "print(server.service.process.pid, flush=True); input()"
    )
    with subprocess.Popen(
        [sys.executable, "-c", script, tmp_path], stdin=subprocess.PIPE, stdout=subprocess.PIPE
    ) as owner:
        assert psutil.pid_exists(int(owner.stdout.readline()))
        os.kill(owner.pid, signal.SIGKILL)
    deadline = time.monotonic() + 60
    while (tmp_path / "data" / "postmaster.pid").exists():
        assert time.monotonic() < deadline
        time.sleep(0.1)


def test_missing_programs_are_named_with_the_way_to_get_them(tmp_path, monkeypatch):
    monkeypatch.setattr(postgres, "UNLISTED_PROGRAM_FOLDERS", ())
    monkeypatch.setenv("PATH", str(tmp_path))
    with pytest.raises(RafError, match="apt install postgresql"), private_postgres(tmp_path / "db"):
        pass


def test_runs_as_an_ordinary_user():
    """Under root, in a child that has become nobody."""
    script = """
import os, pathlib, pwd, tempfile
from raf.server.postgres import private_postgres
if os.geteuid() == 0:
    nobody = pwd.getpwnam("nobody")
    os.setgid(nobody.pw_gid), os.setuid(nobody.pw_uid)
with tempfile.TemporaryDirectory(prefix="a b", dir="/tmp") as folder:
    with private_postgres(pathlib.Path(folder), durable=False) as server:
        print(server.create_database("mine"))
"""
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, timeout=600)
    assert done.stdout.endswith("/mine\n"), done.stderr
