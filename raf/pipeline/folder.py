"""The output folder, and the store and collection that belong to it.

A collection goes with its folder, whether the store lies inside it or on a server. A folder that is renamed keeps its
collection, a new one gets its own, and no job writes over the result of another.
"""

from datetime import datetime
from itertools import count
from pathlib import Path

from sqlalchemy import URL

from raf import DEFAULT_OUT
from raf.errors import RafError
from raf.pipeline.folder_note import (
    NOTE_FILE,
    SQLITE_COLLECTION,
    SQLITE_FILE,
    Note,
    belongs_to,
    note_for,
    own_store,
    read_note,
)
from raf.store.collection import Collection, list_collections
from raf.store.database import Database
from raf.store.job_history import past_jobs
from raf.store.jobs import JobRecord
from raf.store.urls import address, parse_url
from raf.tabular.write import atomic

RESULT_FILES = (
    *("links.csv", "identifiers.csv", "attributes.csv", "wrappers.csv", "skipped.csv", "iterations.csv"),
    *("changes.csv", "id_history.csv", "attribute_map.csv", "catalog.jsonl", "catalog.parquet", "catalog.jsonld"),
    *("offers.csv", "offer_changes.csv", "candidates.csv", "matches.csv", "master_duplicates.csv"),
)
"""What a job may replace in its output folder."""


class FolderRefused(RafError):
    """Writing to the folder could mix two collections, or cut one off from its store."""

    def __init__(self, message: str, by_option: str) -> None:
        super().__init__(f"{message}. {by_option}")
        self.without_options = message
        """For those who fill in a form, which has no field for the store or the collection."""


def out_folder(out: str | Path | None) -> Path:
    return Path(out or DEFAULT_OUT).expanduser().resolve()


def is_output_folder(folder: Path) -> bool:
    return (folder / NOTE_FILE).is_file() or (folder / SQLITE_FILE).is_file()


def find_collection(out: str | Path | None, db: str | None = None, name: str | None = None) -> Collection:
    """The existing collection that an output folder, a database or both stand for."""
    folder = out_folder(out)
    database = Database.open(_store_url(folder, db))
    usual_name = name or _usual_name(folder, database, str(folder))
    if name is None and out is None and db is not None:
        known = list_collections(database)
        if len(known) == 1:
            return known[0]
        if usual_name not in (names := [collection.name for collection in known]):
            raise RafError(f"Choose a collection of {database} with --collection. It has: {', '.join(names) or 'none'}")
    return Collection.open(database, usual_name)


def find_to_write(out: str | Path | None, db: str | None = None, name: str | None = None) -> tuple[Collection, Path]:
    """The same, with the folder in which its result files may be replaced."""
    collection = find_collection(out, db, name)
    folder = folder_of(collection, out)
    _check_no_foreign_files(folder)
    _check_same_store(folder, collection.database, name)
    if name is None or out is None:
        _check_not_shared(folder, collection)
    return collection, folder


def create_collection(
    out: str | Path | None,
    db: str | None = None,
    name: str | None = None,
    *,
    new_name: str | None = None,
    may_restore: bool = False,
) -> Collection:
    """The collection to add crawls to. Whatever is missing is made: the folder, the store and the collection.

    A new folder's collection is called `new_name`, or else after the folder's path. With `may_restore`, a new folder
    continues the collection of one that has gone from the same place.
    """
    folder = out_folder(out)
    _check_no_foreign_files(folder)
    url = _store_url(folder, db)
    if url.get_backend_name() == "sqlite":  # A server that cannot be reached should leave no empty folder behind.
        _make_folder(folder)
    database = Database.open(url, create=True)
    _check_same_store(folder, database, name)
    collection = Collection.open(database, name or _usual_name(folder, database, new_name or str(folder)), create=True)
    if name is None:
        _check_not_shared(folder, collection)
        if not may_restore:
            _check_not_lost(folder, collection)
    _make_folder(folder)
    return collection


def folder_of(collection: Collection, out: str | Path | None) -> Path:
    """Where a command that found its collection writes: to the folder given, or else where the last job did."""
    last = collection.last_result()
    if out is not None or last is None or belongs_to(out_folder(None), collection):
        return out_folder(out)
    folder = Path(JobRecord.by_id(collection.database, last.job_id).request.out)
    if _is_anothers(folder, collection):
        raise RafError(f"{folder} now belongs to another collection: say with --out where this one's folder is")
    return folder


def check_not_taken_since(moment: datetime, folder: Path, collection: Collection) -> None:
    """While a job ran or waited, its folder may have been renamed, and a new one made in its place."""
    if _is_anothers(folder, collection) and (folder / NOTE_FILE).stat().st_mtime > moment.timestamp():
        raise RafError(f"Another collection has taken the folder {folder} while this job ran: choose another --out")


def leave_note(folder: Path, collection: Collection) -> None:
    """Before a job, which may fail: other commands then find its store, and no crawl takes the folder for pages."""
    _check_no_foreign_files(folder)
    note, file, text = read_note(folder), folder / NOTE_FILE, note_for(folder, collection)
    has_other_result = note is not None and note.collection != collection.name and _result_files(folder)
    if not has_other_result and not (file.exists() and file.read_bytes() == text):
        with atomic(file) as draft:
            draft.write_bytes(text)


def _make_folder(folder: Path) -> None:
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise RafError(f"Cannot use {folder} as the output folder: {error.strerror}") from error


def _store_url(folder: Path, db: str | None) -> URL:
    if db is not None:
        return parse_url(db)
    note = read_note(folder)
    return note.url(folder) if note else own_store(folder)


def _usual_name(folder: Path, database: Database, new_name: str) -> str:
    """The collection that the folder names, or else the first of `new_name`, `new_name (2)`... that no other does."""
    note = read_note(folder)
    if note and _is_noted_store(folder, note, database):
        return note.collection
    if database.url == own_store(folder):
        return SQLITE_COLLECTION
    known = {collection.name: collection for collection in list_collections(database)}
    names = (f"{new_name} ({number})" if number > 1 else new_name for number in count(1))
    return next(name for name in names if name not in known or not _other_folder(folder, known[name]))


def _is_noted_store(folder: Path, note: Note, database: Database) -> bool:
    """One server can have many addresses. At another it is known by the jobs that wrote to this folder."""
    if address(note.url(folder)) == address(database.url):
        return True
    return note.db is not None and any(
        collection.name == note.collection and _has_written(collection, folder)
        for collection in list_collections(database)
    )


def _is_anothers(folder: Path, collection: Collection) -> bool:
    note = read_note(folder) if (folder / NOTE_FILE).is_file() else None
    if note is None:
        return False
    return note.collection != collection.name or not _is_noted_store(folder, note, collection.database)


def _has_written(collection: Collection, folder: Path) -> bool:
    return any(job.request.out == str(folder) for job in past_jobs(collection))


def _other_folder(folder: Path, collection: Collection) -> Path | None:
    """Another folder that belongs to the collection: where its last job wrote or, once renamed, beside this one."""
    last = JobRecord.last_started(collection)
    candidates = [Path(last.request.out)] if last else []
    if not is_output_folder(folder):
        candidates += sorted(note.parent for note in folder.parent.glob(f"*/{NOTE_FILE}"))
    owned = (other for other in candidates if belongs_to(other, collection))
    return next((other for other in owned if not (folder.exists() and other.samefile(folder))), None)


def _result_files(folder: Path) -> list[str]:
    return [name for name in RESULT_FILES if (folder / name).exists()]


def _check_no_foreign_files(folder: Path) -> None:
    """A folder becomes an output folder only if no result would replace a file that is there."""
    if not is_output_folder(folder) and (taken := _result_files(folder)):
        raise RafError(f"The result would replace {', '.join(taken)} in {folder}: choose another --out, or make room")


def _check_same_store(folder: Path, database: Database, name: str | None) -> None:
    """A result is replaced only from the store that made it. Its files may be all that is left of its ids."""
    note = read_note(folder)
    if note is None or not _result_files(folder):
        return
    has_collection = note.collection in {collection.name for collection in list_collections(database)}
    if _is_noted_store(folder, note, database):
        if not has_collection:
            raise RafError(
                f"{folder} holds a result that its store has lost: restore {database}, or choose another --out"
            )
    elif not (has_collection and name == note.collection):
        raise FolderRefused(
            f"{folder} holds the result of another store, {address(note.url(folder))}: choose another --out",
            f"To continue that result leave out --db or, if its store has moved, add --collection '{note.collection}'",
        )


def _check_not_shared(folder: Path, collection: Collection) -> None:
    note = read_note(folder)
    if (other := _other_folder(folder, collection)) and not (note and _has_written(collection, folder)):
        raise FolderRefused(
            f"{folder} would share its collection with {other}: give that as --out, or a new folder for other goods",
            f"To share it on purpose, give both --out and --collection '{collection.name}'",
        )


def _check_not_lost(folder: Path, collection: Collection) -> None:
    """The earlier folder may have been deleted to be written anew, or moved far away to make room for other goods."""
    if not is_output_folder(folder) and collection.last_result():
        raise FolderRefused(
            f"{folder} is new, but the store has the collection of an earlier folder at that path. "
            "For other goods choose another --out. To continue it, first link with no crawl, which restores its files",
            f"Or name it each time, with --collection '{collection.name}'",
        )
