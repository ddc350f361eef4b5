"""Database URLs as people write them, and as RAF may print them."""

from pathlib import Path

from sqlalchemy import URL, make_url
from sqlalchemy.exc import ArgumentError

from raf.errors import RafError

_EXAMPLES = "postgresql://USER@HOST/DATABASE or sqlite:///FILE"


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
    query = {name: value for name, value in url.query.items() if "password" not in name.lower()}
    public = URL.create(url.get_backend_name(), url.username, None, url.host, url.port, url.database, query)
    return public.render_as_string()
