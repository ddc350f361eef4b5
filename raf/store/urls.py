"""Database URLs as people write them, and as RAF may print them."""

from pathlib import Path

from sqlalchemy import URL, make_url
from sqlalchemy.exc import ArgumentError

from raf.errors import RafError

_EXAMPLES = "postgresql://USER@HOST/DATABASE or sqlite:///FILE"
_ADDRESS_PARAMETERS = ("host", "hostaddr", "port", "dbname", "service", "options")


def parse_url(text: str) -> URL:
    """The URL with RAF's driver named. Errors never repeat the text, which may hold a password."""
    try:
        url = make_url(text.strip())
    except (ArgumentError, ValueError):
        raise RafError(f"The database URL cannot be read: write {_EXAMPLES}") from None
    backend = url.get_backend_name().lower()
    if backend in ("postgres", "postgresql"):
        if "@" in (url.host or "") + (url.database or ""):
            raise RafError("The database URL cannot be read: write an @ in the password as %40")
        return url.set(drivername="postgresql+psycopg2")
    if backend != "sqlite":
        raise RafError(f"RAF does not store in {backend} databases: write {_EXAMPLES}")
    if url.database in (None, "", ":memory:") or url.host:
        raise RafError("A SQLite store needs a file: write sqlite:///FILE")
    return sqlite_url(Path(url.database or ""))


def sqlite_url(file: Path) -> URL:
    return URL.create("sqlite", database=str(file.expanduser().resolve()))


def without_password(url: URL) -> str:
    """All that is needed to connect again, but for the password."""
    return _with_parameters(url, [name for name in url.query if "password" not in name.lower()])


def address(url: URL) -> str:
    """Which store it is, for messages and comparisons. It leaves out how to get in, such as the path of a key."""
    if url.get_backend_name() == "sqlite":
        return url.database or ""
    return _with_parameters(url, [name for name in url.query if name in _ADDRESS_PARAMETERS])


def _with_parameters(url: URL, names: list[str]) -> str:
    query = {name: url.query[name] for name in names}
    public = URL.create(url.get_backend_name(), url.username, None, url.host, url.port, url.database, query)
    return public.render_as_string()
