"""The note in an output folder that names its store and collection, so that the folder alone is enough."""

from pathlib import Path

import msgspec
from msgspec import Struct
from sqlalchemy import URL

from raf.errors import RafError
from raf.store.collection import Collection
from raf.store.urls import address, parse_url, sqlite_url, without_password

SQLITE_FILE = "raf.sqlite"
SQLITE_COLLECTION = "main"
NOTE_FILE = "raf-store.json"


class Note(Struct, frozen=True):
    db: str | None
    """Without its password. None for the folder's own SQLite file, so that the folder can be moved."""
    collection: str

    def url(self, folder: Path) -> URL:
        return own_store(folder) if self.db is None else parse_url(self.db)


def own_store(folder: Path) -> URL:
    return sqlite_url(folder / SQLITE_FILE)


def note_for(folder: Path, collection: Collection) -> bytes:
    url = collection.database.url
    note = Note(None if url == own_store(folder) else without_password(url), collection.name)
    return msgspec.json.format(msgspec.json.encode(note)) + b"\n"


def read_note(folder: Path) -> Note | None:
    """None if this is no output folder."""
    file = folder / NOTE_FILE
    if not file.is_file():
        return Note(None, SQLITE_COLLECTION) if (folder / SQLITE_FILE).is_file() else None
    try:
        return msgspec.json.decode(file.read_bytes(), type=Note)
    except msgspec.DecodeError as error:
        raise RafError(f"{file} is damaged ({error}): restore it, or move the whole folder away") from error


def belongs_to(folder: Path, collection: Collection) -> bool:
    """False too for a folder whose note cannot be read."""
    try:
        note = read_note(folder)
        if note is None or note.collection != collection.name:
            return False
        return address(note.url(folder)) == address(collection.database.url)
    except (OSError, RafError):
        return False
