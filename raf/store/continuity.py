"""What lets a page keep its ids and decisions when it gets another name, or leaves the result for a time."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import nullcontext
from operator import attrgetter

import msgspec
from msgspec import Struct
from msgspec.structs import replace
from sqlalchemy import Connection, select, update

from raf.page.model import PageRef
from raf.resolve.lasting_ids import Holder
from raf.resolve.result import PageLink
from raf.review.decisions import Decision, KeptLink, NamedPage
from raf.store.blobs import Blobs
from raf.store.columns import decode, fingerprint, pack, unpack
from raf.store.jobs import JobRecord
from raf.store.result import Result
from raf.store.review import DecisionLog
from raf.store.review_tables import decisions
from raf.store.tables import collection_blobs

_MOVES = "pages/moves/"
_PAST_MOVES = "pages/past moves/"
_ABSENT = "ids/absent/"


class Move(Struct, frozen=True, array_like=True, gc=False):
    """A page of the last result that has another site or key now."""

    old: PageRef
    new: PageRef
    name: str


def note_moves(connection: Connection, job: JobRecord, moves: Sequence[Move]) -> None:
    if moves:
        _blobs(job, connection).put(_MOVES + fingerprint(*moves[0].old).hex(), msgspec.msgpack.encode(moves))


def read_moves(job: JobRecord) -> dict[PageRef, Move]:
    blobs = _blobs(job).get_many(_blobs(job).names(_MOVES)).values()
    return {move.old: move for data in blobs for move in decode(data, list[Move])}


def past_moves(kept: Blobs) -> Iterator[list[Move]]:
    """Those of each finished job, oldest first. A file of decisions may be older than they are."""
    for name in sorted(kept.names(_PAST_MOVES)):
        if data := kept.get(name):
            yield unpack(data, list[Move])


def previous_links(job: JobRecord, previous: Result | None) -> Iterable[PageLink]:
    """The brief links of the result before the job's, under today's refs and in their order."""
    links = previous.brief_links() if previous else ()
    if not (moves := read_moves(job)):
        return links
    moved = (replace(link, ref=moves[link.ref].new if link.ref in moves else link.ref, evidence=()) for link in links)
    return sorted(moved, key=attrgetter("ref"))


def moved_decision(decision: Decision, moves: Mapping[PageRef, Move]) -> Decision:
    """Of two pages that have become one, nothing is left to decide."""

    def moved(page: NamedPage) -> NamedPage:
        return NamedPage(move.new, move.name) if (move := moves.get(page.ref)) else page

    pairs = ((moved(page), moved(other)) for page, other in decision.pairs)
    kept = tuple(KeptLink(moved(link.page), moved(link.other), link.identifier) for link in decision.kept)
    return replace(decision, pairs=tuple((page, other) for page, other in pairs if page.ref != other.ref), kept=kept)


def read_absent(job: JobRecord, previous: Result | None) -> list[Holder]:
    """The offers that had ids in some earlier result, and none in the last."""
    data = _blobs(job).get(f"{_ABSENT}{previous.job_id}") if previous else None
    return decode(data, list[Holder]) if data else []


def decided_titles(job: JobRecord) -> dict[PageRef, str]:
    """The last known title of each page that a decision is about, even if its crawl has been withdrawn."""
    holding = DecisionLog(job.collection).holding()
    decided = {page.ref for made in holding for page in made.pages()}
    decided |= {page.ref for made in holding for link in made.kept for page in (link.page, link.other)}
    last = job.collection.last_result()
    if not decided or last is None:
        return {}
    titles = {holder.ref: holder.title for holder in read_absent(job, last) if holder.ref in decided}
    if job.request.withdrawn:
        titles |= {link.ref: link.title for link in filter(None, map(last.page, decided))}
    return titles


def save_absent(connection: Connection, job: JobRecord, absent: Sequence[Holder]) -> None:
    _blobs(job, connection).put(f"{_ABSENT}{job.id}", msgspec.msgpack.encode(absent))


def settle_continuity(connection: Connection, job: JobRecord) -> None:
    """In the job's last transaction: from now on the decisions name pages as its result does."""
    blobs, owned = _blobs(job, connection), decisions.c.collection_id == job.collection.id
    if moves := read_moves(job):
        blobs.put(f"{_PAST_MOVES}{job.id:012}", pack(list(moves.values())))
        for revision, data in connection.execute(select(*decisions.c["revision", "decision"]).where(owned)).all():
            moved = pack(moved_decision(unpack(data, Decision), moves))
            connection.execute(update(decisions).where(owned, decisions.c.revision == revision).values(decision=moved))
    blobs.delete({*blobs.names(_MOVES), *blobs.names(_ABSENT)} - {f"{_ABSENT}{job.id}"})


def _blobs(job: JobRecord, connection: Connection | None = None) -> Blobs:
    write = job.write if connection is None else lambda: nullcontext(connection)
    return Blobs(job.collection.database, collection_blobs, job.collection.id, write)
