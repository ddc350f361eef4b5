"""`raf up` itself: what it binds, how it stops, and what it says when it cannot start."""

import socket

import psutil
import pytest

from benchmarks.dag_runs import eventually
from raf.cli.main import main
from raf.server import postgres
from raf.server.process import free_port
from tests.airflow.support import assert_same_groups, raf, raf_up


def is_gone(process):
    try:
        return process.status() == psutil.STATUS_ZOMBIE or not process.is_running()
    except psutil.NoSuchProcess:
        return True


@pytest.mark.slow
def test_ctrl_c_stops_everything_and_the_next_start_finishes_the_job(tmp_path, chain):
    home = tmp_path / "home"
    with raf_up(home) as up:
        run = up.runs.trigger(crawls=[chain.crawl])
        eventually(lambda: up.states(run)["loop"] in ("running", "up_for_reschedule"))
        started = psutil.Process(up.service.process.pid).children(recursive=True)
        listening = {
            connection.laddr
            for connection in psutil.net_connections()
            if connection.status == "LISTEN" and connection.pid in {process.pid for process in started}
        }
        assert [address.ip for address in listening] == ["127.0.0.1", "127.0.0.1"]
        assert "already runs" in raf("up", "--home", home, "--port", free_port()).stderr
        for secret in (".pgpass", "airflow", "airflow/passwords.json", "postgres"):
            assert (home / secret).stat().st_mode & 0o077 == 0

        assert up.press_ctrl_c() == 0
        assert eventually(lambda: all(map(is_gone, started)))
        assert "Traceback" not in up.service.log.read_text()

    with raf_up(home) as again:
        assert again.password == up.password
        assert len(again.password) >= 16
        again.succeeded(run)
    assert_same_groups(again.home.results("main"), chain.out)


def refusal(*options):
    answer = raf("up", *options)
    assert answer.returncode != 0
    (line,) = answer.stderr.splitlines()
    return line


def test_a_taken_port_is_named(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        assert f"Port {port} is taken" in refusal("--home", tmp_path, "--port", port)


@pytest.mark.parametrize("port", ["0", "65536", "http"])
def test_a_port_that_is_none_is_refused(tmp_path, port):
    assert "is not a port" in refusal("--home", tmp_path, "--port", port)


def test_a_home_that_is_a_file_is_refused(tmp_path):
    (tmp_path / "file").touch()
    assert "Pick another with --home" in refusal("--home", tmp_path / "file", "--port", free_port())


def test_a_database_that_will_not_do_is_named_without_its_password(tmp_path):
    options = ("--home", tmp_path, "--port", free_port(), "--db")
    assert "Airflow needs Postgres" in refusal(*options, f"sqlite:///{tmp_path}/store")
    message = refusal(*options, f"postgresql://me:secret@127.0.0.1:{free_port()}/raf")
    assert "Connection refused" in message
    assert "secret" not in message


def test_a_missing_postgres_gets_the_way_to_install_it(tmp_path, monkeypatch, capsys):
    monkeypatch.setattr(postgres, "UNLISTED_PROGRAM_FOLDERS", ())
    monkeypatch.setattr("raf.cli.up.STOP_SIGNALS", ())
    monkeypatch.setenv("PATH", str(tmp_path))
    assert main(["up", "--home", str(tmp_path), "--port", str(free_port())]) == 1
    assert "apt install postgresql" in capsys.readouterr().err
