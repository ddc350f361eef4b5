import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack

import pytest
from alembic import command
from alembic.script import ScriptDirectory
from sqlalchemy import create_engine, inspect, text

import raf
from raf.errors import RafError
from raf.server.process import free_port
from raf.store.collection import Collection, list_collections
from raf.store.database import Database, StoreError
from raf.store.schema import REVISIONS, alembic_config, migrate
from raf.store.urls import parse_url, without_password


@pytest.mark.parametrize("is_new", [True, False])
def test_a_new_store_and_a_migrated_one_have_the_same_tables(database_url, is_new):
    if not is_new:
        with Database(parse_url(database_url)).write() as connection:
            command.upgrade(alembic_config(connection), "head")
    with Database.open(database_url, create=is_new).write() as connection:
        migrate(connection)
        config = alembic_config(connection)
        config.attributes["compare"] = True
        config.stdout = sys.stdout  # Alembic keeps the stream of whichever test first imported it.
        command.check(config)
        scripts = ScriptDirectory.from_config(config).walk_revisions()
        assert tuple(script.revision for script in scripts)[::-1] == REVISIONS


def test_a_shared_database_keeps_its_other_tables(database_url):
    engine = create_engine(database_url)
    with engine.begin() as connection:
        connection.execute(text("CREATE TABLE alembic_version (version_num TEXT)"))
        connection.execute(text("INSERT INTO alembic_version VALUES ('airflow')"))
    Database.open(database_url, create=True)
    with engine.begin() as connection:
        assert connection.scalars(text("SELECT * FROM alembic_version")).all() == ["airflow"]
        assert [name for name in inspect(connection).get_table_names() if name[:4] != "raf_"] == ["alembic_version"]


def test_a_store_from_a_newer_release_is_refused(database_url):
    with Database.open(database_url, create=True).write() as connection:
        connection.execute(text("UPDATE raf_version SET version_num = '0099'"))
    with pytest.raises(RafError, match=r"newer release.*upgrade RAF"):
        Database.open(database_url, create=True)


def test_reading_creates_no_store(database_url, tmp_path):
    for _ in range(2):
        with pytest.raises(RafError, match="There is no store"):
            Database.open(database_url)
    assert not list(tmp_path.iterdir())


def test_a_current_store_opens_without_alembic(database_url):
    Database.open(database_url, create=True)
    script = "import sys; from raf.store.database import Database; Database.open(sys.argv[1]); print(*sys.modules)"
    modules = subprocess.check_output([sys.executable, "-c", script, database_url], text=True).split()
    assert "sqlalchemy" in modules
    assert "alembic" not in modules


def test_many_may_create_one_store_at_once(database_url):
    def create(_):
        return Collection.open(Database.open(database_url, create=True), "main", create=True).id

    with ThreadPoolExecutor(4) as pool:
        assert len(set(pool.map(create, range(4)))) == 1
    assert len(list_collections(Database.open(database_url))) == 1


def test_a_stricter_isolation_on_the_server_does_not_hide_what_others_wrote(postgres_url):
    database = Database.open(postgres_url, create=True)
    with database.write() as connection:
        connection.execute(
            text(f"ALTER DATABASE {database.url.database} SET default_transaction_isolation = 'serializable'")
        )
    database.close()
    with database.write() as connection:
        assert connection.scalar(text("SELECT count(*) FROM raf_collections")) == 0
        Collection.open(database, "main", create=True)
        assert connection.scalar(text("SELECT count(*) FROM raf_collections")) == 1


def test_a_pool_that_is_used_up_is_a_fault_of_the_store(postgres_url, monkeypatch):
    monkeypatch.setattr("raf.store.database.POOL_SECONDS", 0.01)
    database = Database(parse_url(postgres_url))
    with ExitStack() as held, pytest.raises(StoreError, match="connections are busy"):
        for _ in range(50):
            held.enter_context(database.read())
    database.close()


@pytest.mark.parametrize("scheme", ["postgres", "postgresql", "postgresql+psycopg2", "postgresql+psycopg"])
def test_spellings_of_postgres(scheme):
    url = parse_url(f"{scheme}://ann:secret@127.0.0.1/shops?sslmode=require&password=secret")
    assert url.drivername == "postgresql+psycopg2"
    assert without_password(url) == "postgresql://ann@127.0.0.1/shops?sslmode=require"


@pytest.mark.parametrize(
    "url",
    [
        "ann:secret@127.0.0.1/shops",
        "mysql://ann:secret@127.0.0.1/shops",
        "postgresql://ann:secret@127.0.0.1:port/shops",
        "postgresql://ann:my@secret@127.0.0.1/shops",
        "sqlite://",
        "sqlite:///:memory:",
        "",
    ],
)
def test_a_bad_url_is_refused_and_not_repeated(url):
    with pytest.raises(RafError) as error:
        parse_url(url)
    assert "secret" not in str(error.value)


def test_a_server_that_is_down_or_refuses_gives_one_line_without_the_password(postgres):
    for port in (free_port(), postgres.port):
        with pytest.raises(StoreError, match=f"127.0.0.1:{port}") as error:
            Database.open(f"postgres://raf:secret@127.0.0.1:{port}/postgres")
        assert "secret" not in str(error.value)
        assert "\n" not in str(error.value)


def test_a_file_that_is_no_database_is_left_alone(tmp_path):
    (file := tmp_path / "notes.txt").write_text("my notes\n" * 100)
    with pytest.raises(StoreError, match="not a database"):
        Database.open(f"sqlite:///{file}", create=True)
    assert file.read_text() == "my notes\n" * 100


def test_a_file_that_was_replaced_is_opened_anew(tmp_path):
    for name in ("old", "new"):
        (tmp_path / f"{name}.csv").write_text(f"site,id,title\n{name},1,Brevik KT-200 kettle\n")
        raf.link(tmp_path / f"{name}.csv", tmp_path / name, workers=1)
    assert list(raf.open_result(tmp_path / "old").site_positions) == ["old"]

    (tmp_path / "old").rename(tmp_path / "aside")
    (tmp_path / "new").rename(tmp_path / "old")

    assert list(raf.open_result(tmp_path / "old").site_positions) == ["new"]
