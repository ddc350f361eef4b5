"""A private Postgres, run from the system's programs: loopback only, and guarded by a generated password."""

import os
import pwd
import re
import shutil
import signal
import sys
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any

import psycopg2
from psycopg2 import sql

from raf.errors import RafError
from raf.server.private import lasting_secret, write_private
from raf.server.process import LOOPBACK, Service, free_port

USER = "raf"

UNLISTED_PROGRAM_FOLDERS = (
    "usr/lib/postgresql/*/bin",
    "usr/pgsql-*/bin",
    "opt/homebrew/opt/postgresql*/bin",
    "usr/local/opt/postgresql*/bin",
)
"""Debian, Red Hat and Homebrew keep the server's programs off the PATH."""

MAX_CONNECTIONS = 200
"""Airflow's pools and a job's workers together come near the default of 100."""


class Postgres:
    """A server whose data, password and log lie in `folder`. Unless `durable`, it skips fsync, which suits tests."""

    def __init__(self, folder: Path, *, durable: bool = True) -> None:
        self.folder, self._durable = folder.absolute(), durable
        self._data = self.folder / "data"
        self._programs = find_programs(self._data_version())
        self.folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        self._password = lasting_secret(self.folder / "password")
        self.port = 0
        self.service: Service | None = None

    def url(self, database: str = "postgres") -> str:
        return f"postgresql+psycopg2://{USER}:{self._password}@{LOOPBACK}:{self.port}/{database}"

    def create_database(self, name: str) -> str:
        """Create the database unless it exists, and return its URL."""
        with closing(self._connect()) as connection:
            connection.autocommit = True
            cursor = connection.cursor()
            cursor.execute("SELECT 1 FROM pg_database WHERE datname = %s", [name])
            if cursor.fetchone() is None:
                cursor.execute(sql.SQL("CREATE DATABASE {}").format(sql.Identifier(name)))
        return self.url(name)

    def start(self) -> None:
        """Start on the port of the last start if that is free, so that URLs stay good."""
        if not self._data.exists():
            self._initialise()
        port_file = self.folder / "port"
        self.port = free_port(int(port_file.read_text()) if port_file.exists() else 0)
        settings = {
            "listen_addresses": LOOPBACK,
            "port": self.port,
            "unix_socket_directories": "",
            "max_connections": MAX_CONNECTIONS,
            "fsync": "on" if self._durable else "off",
        }
        self.service = self._run("postgres", self._data, *(f"--{name}={value}" for name, value in settings.items()))
        self.service.wait_until(self._answers)
        write_private(port_file, str(self.port))

    def stop(self) -> None:
        if self.service is not None:
            self.service.stop()

    def _initialise(self) -> None:
        """Build the data folder under another name, so that an interrupted first start leaves no broken one."""
        draft = self.folder / "data.new"
        shutil.rmtree(draft, ignore_errors=True)
        draft.mkdir(mode=0o700)
        if account := _account_in_place_of_root():
            os.chown(draft, account.pw_uid, account.pw_gid)
        options = [f"--username={USER}", "--auth=scram-sha-256", "--encoding=UTF8", "--locale=C"]
        with _readable_once(self._password) as password:
            options += [f"--pwfile=/dev/fd/{password}", *([] if self._durable else ["--no-sync"])]
            with self._run("initdb", draft, *options, inherit=(password,)) as initdb:
                initdb.finish()
        draft.rename(self._data)

    def _run(self, program: str, data: Path, *options: str, inherit: tuple[int, ...] = ()) -> Service:
        handle = os.open(data, os.O_RDONLY)
        identity: dict[str, Any] = {}
        if account := _account_in_place_of_root():
            identity = {"user": account.pw_uid, "group": account.pw_gid, "extra_groups": []}
            # That account may not be allowed through the folders above. An open handle leads it past them.
            data = Path(f"/proc/self/fd/{handle}") if sys.platform == "linux" else data
        try:
            return Service(
                "Postgres",
                [self._programs / program, "-D", data, *options],
                self.folder / "postgres.log",
                stop_signal=signal.SIGINT,  # Its "fast" shutdown: SIGTERM would wait for every client to leave.
                cwd="/",
                env={"PATH": os.defpath, "LC_ALL": "C"},
                pass_fds=(handle, *inherit),
                **identity,
            )
        except PermissionError as error:
            raise RafError(f"Cannot run {error.filename}: install Postgres where every account may run it") from error
        finally:
            os.close(handle)

    def _connect(self) -> Any:
        return psycopg2.connect(
            host=LOOPBACK, port=self.port, user=USER, password=self._password, dbname="postgres", connect_timeout=10
        )

    def _answers(self) -> bool:
        try:
            self._connect().close()
        except psycopg2.OperationalError:
            return False
        return True

    def _data_version(self) -> str | None:
        version = self._data / "PG_VERSION"
        return version.read_text().strip() if version.exists() else None


@contextmanager
def private_postgres(folder: Path, *, durable: bool = True) -> Iterator[Postgres]:
    """Run a server for the length of the block. The same folder again finds the same data."""
    server = Postgres(folder, durable=durable)
    try:
        server.start()
        yield server
    finally:
        server.stop()


def find_programs(version: str | None = None) -> Path:
    """The folder of `initdb` and `postgres`: of the given major version if there is a choice, else the newest."""
    unlisted = [folder for pattern in UNLISTED_PROGRAM_FOLDERS for folder in Path("/").glob(pattern)]
    unlisted.sort(key=_version_in_name, reverse=True)
    folders = [folder for folder in [*map(Path, os.get_exec_path()), *unlisted] if _has_programs(folder)]
    if not folders:
        raise RafError(
            "Postgres is not installed: run `apt install postgresql`, `brew install postgresql` or "
            "`conda install -c conda-forge postgresql`, or give `raf up` a server with --db"
        )
    return next((folder for folder in folders if str(_version_in_name(folder)) == version), folders[0]).absolute()


def _has_programs(folder: Path) -> bool:
    return all(os.access(folder / program, os.X_OK) for program in ("initdb", "postgres"))


def _version_in_name(folder: Path) -> int:
    digits = re.search(r"\d+", folder.parent.name)
    return int(digits[0]) if digits else 0


def _account_in_place_of_root() -> pwd.struct_passwd | None:
    """Postgres refuses to run as root."""
    if os.geteuid() != 0:
        return None
    try:
        return pwd.getpwnam("postgres")
    except KeyError:
        return pwd.getpwnam("nobody")


@contextmanager
def _readable_once(text: str) -> Iterator[int]:
    """A pipe that holds the text, for a program that wants a secret in a file."""
    reader, writer = os.pipe()
    os.write(writer, text.encode())
    os.close(writer)
    if account := _account_in_place_of_root():
        os.fchown(reader, account.pw_uid, account.pw_gid)
    try:
        yield reader
    finally:
        os.close(reader)
