"""The output folder, and the store and collection that belong to it."""

from pathlib import Path

import msgspec
from msgspec import Struct
from sqlalchemy import URL

from raf import DEFAULT_OUT
from raf.errors import RafError
from raf.store.collection import Collection, list_collections
from raf.store.database import Database
from raf.store.jobs import JobRecord
from raf.store.urls import parse_url, sqlite_url, without_password
from raf.tabular.write import atomic

SQLITE_FILE = "raf.sqlite"
SQLITE_COLLECTION = "main"
NOTE_FILE = "raf-store.json"
RESULT_FILES = (
    *("links.csv", "identifiers.csv", "attributes.csv", "wrappers.csv", "skipped.csv", "iterations.csv"),
    *("changes.csv", "id_history.csv", "attribute_map.csv", "catalog.jsonl", "catalog.parquet", "catalog.jsonld"),
    "offers.csv",
)
"""What a job may replace in its output folder."""


class Note(Struct, frozen=True):
    """Left in an output folder, so that the folder alone names its store."""

    db: str | None
    """Without its password. None for the folder's own SQLite file, so that the folder can be moved."""
    collection: str


def out_folder(out: str | Path | None) -> Path:
    return Path(out or DEFAULT_OUT).expanduser().resolve()


def is_output_folder(folder: Path) -> bool:
    return (folder / NOTE_FILE).is_file() or (folder / SQLITE_FILE).is_file()


def find_collection(out: str | Path | None, db: str | None = None, name: str | None = None) -> Collection:
    """The existing collection that an output folder, a database or both stand for."""
    url, usual_name = _locate(out_folder(out), db)
    database = Database.open(url)
    if name is None and out is None and db is not None:
        known = list_collections(database)
        if len(known) == 1:
            return known[0]
        if usual_name not in (names := [collection.name for collection in known]):
            raise RafError(f"Choose a collection of {database} with --collection. It has: {', '.join(names) or 'none'}")
    return Collection.open(database, name or usual_name)


def create_collection(out: str | Path | None, db: str | None = None, name: str | None = None) -> Collection:
    """The same, but whatever is missing is made: the folder, the store and the collection."""
    folder = out_folder(out)
    _check_no_foreign_files(folder)
    url, usual_name = _locate(folder, db)
    if url.get_backend_name() != "sqlite":
        Database.open(url, create=True)  # A server that cannot be reached should leave no empty folder behind.
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise RafError(f"Cannot use {folder} as the output folder: {error.strerror}") from error
    return Collection.open(Database.open(url, create=True), name or usual_name, create=True)


def folder_of(collection: Collection, out: str | Path | None) -> Path:
    """Where a command that found its collection writes: to the folder given, or else where the last job did."""
    last = collection.last_result()
    if out is not None or last is None or _locate(out_folder(None), None) == (collection.database.url, collection.name):
        return out_folder(out)
    return Path(JobRecord.by_id(collection.database, last.job_id).request.out)


def note_for(folder: Path, collection: Collection) -> bytes:
    url = collection.database.url
    note = Note(None if url == sqlite_url(folder / SQLITE_FILE) else without_password(url), collection.name)
    return msgspec.json.format(msgspec.json.encode(note)) + b"\n"


def leave_note(folder: Path, collection: Collection) -> None:
    """For a first job that fails: other commands then find its store, and no crawl takes the folder for pages."""
    _check_no_foreign_files(folder)
    if not (folder / NOTE_FILE).exists():
        with atomic(folder / NOTE_FILE) as draft:
            draft.write_bytes(note_for(folder, collection))


def _check_no_foreign_files(folder: Path) -> None:
    """A folder becomes an output folder only if no result would replace a file that is there."""
    if not is_output_folder(folder) and (taken := [name for name in RESULT_FILES if (folder / name).exists()]):
        raise RafError(f"The result would replace {', '.join(taken)} in {folder}: choose another --out, or make room")


def _locate(folder: Path, db: str | None) -> tuple[URL, str]:
    """In a shared database a collection is named after its folder, so that two folders never mix unasked."""
    own = sqlite_url(folder / SQLITE_FILE)
    note = _read_note(folder) or Note(None, SQLITE_COLLECTION)
    noted = own if note.db is None else parse_url(note.db)
    url = noted if db is None else parse_url(db)
    if without_password(url) == without_password(noted):
        return url, note.collection
    return url, SQLITE_COLLECTION if url == own else str(folder)


def _read_note(folder: Path) -> Note | None:
    file = folder / NOTE_FILE
    try:
        return msgspec.json.decode(file.read_bytes(), type=Note) if file.is_file() else None
    except msgspec.DecodeError as error:
        raise RafError(f"{file} is damaged ({error}): delete it, and name the store with --db") from error
