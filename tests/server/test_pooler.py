"""The lock on a collection, behind a real PgBouncer in transaction mode and under a server's time limits."""

import os
import shutil
import socket
import subprocess
import sys
import time

import pytest
from sqlalchemy import make_url, text

import raf
from benchmarks.dag_runs import eventually
from raf.pipeline.folder import create_collection
from raf.server.process import LOOPBACK, Service, free_port
from raf.store.database import Database
from raf.store.presence import presence
from tests.store.helpers import write_feed

pytestmark = pytest.mark.slow

HOLDER = """
import sys
from raf.pipeline.folder import create_collection
from raf.store.presence import presence

with presence(create_collection(*sys.argv[1:])) as is_free:
    print(is_free, flush=True)
    sys.stdin.read()
"""


@pytest.fixture
def pooled_url(postgres_url, tmp_path):
    url, port = make_url(postgres_url), free_port()
    settings = tmp_path / "pgbouncer.ini"
    settings.write_text(f"""
[databases]
* = host={url.host} port={url.port} user={url.username} password={url.password}
[pgbouncer]
listen_addr = {LOOPBACK}
listen_port = {port}
unix_socket_dir =
auth_type = scram-sha-256
auth_file = {tmp_path / "users"}
pool_mode = transaction
default_pool_size = 3
""")
    (tmp_path / "users").write_text(f'"{url.username}" "{url.password}"\n')
    program = shutil.which("pgbouncer") or "/usr/sbin/pgbouncer"
    account = ["--user=nobody"] if os.geteuid() == 0 else []  # It refuses to run as root.

    def answers():
        with socket.socket() as probe:
            return probe.connect_ex((LOOPBACK, port)) == 0

    with Service("PgBouncer", [program, *account, settings], tmp_path / "pgbouncer.log") as pooler:
        pooler.wait_until(answers)
        yield url.set(port=port).render_as_string(hide_password=False)


def is_free(collection):
    with presence(collection) as taken:
        return taken


def advisory_locks(url):
    held = "SELECT count(*) FROM pg_locks l JOIN pg_database d ON d.oid = l.database"
    with Database.open(url).read() as connection:
        return connection.scalar(text(f"{held} WHERE locktype = 'advisory' AND datname = current_database()"))


def test_one_holds_the_lock_at_a_time_and_leaves_none_behind(pooled_url, postgres_url, tmp_path):
    collection = create_collection(tmp_path / "out", pooled_url)
    for _ in range(3):
        with presence(collection) as taken:
            assert taken
            assert [is_free(collection) for _ in range(4)] == [False] * 4
        assert advisory_locks(postgres_url) == 0


def test_the_lock_of_a_killed_process_is_freed(pooled_url, tmp_path):
    collection = create_collection(tmp_path / "out", pooled_url)
    command = [sys.executable, "-c", HOLDER, tmp_path / "out", pooled_url]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as holder:
        assert holder.stdout.readline() == "True\n"
        assert not is_free(collection)
        holder.kill()
    assert eventually(lambda: is_free(collection), 0.1)


def test_jobs_follow_each_other_through_the_pooler_and_past_it(pooled_url, postgres_url, tmp_path):
    for site, url in zip("abc", (pooled_url, postgres_url, pooled_url), strict=True):
        feed = write_feed(tmp_path / f"{site}.jsonl", {f"{site}/1": "Orla X100"})
        summary = raf.link(feed, tmp_path / "out", db=url, workers=1)
        assert advisory_locks(postgres_url) == 0
    assert summary.counts.sites == 3


def test_the_lock_outlasts_the_servers_idle_limits_and_holds_up_no_vacuum(postgres_url, tmp_path):
    collection = create_collection(tmp_path, postgres_url)
    with collection.database.write() as connection:
        for setting in (
            "idle_session_timeout = 1000",
            "idle_in_transaction_session_timeout = 1000",
            "default_transaction_isolation = 'repeatable read'",
        ):
            connection.execute(text(f"ALTER DATABASE {collection.database.url.database} SET {setting}"))
    with presence(collection):
        time.sleep(1.5)
        assert not is_free(collection)
        with collection.database.read() as connection:
            holder = "pg_stat_activity JOIN pg_locks USING (pid) WHERE locktype = 'advisory'"
            assert connection.execute(text(f"SELECT backend_xmin, backend_xid FROM {holder}")).all() == [(None, None)]
