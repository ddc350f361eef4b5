"""The wrappers of a site's sources: kept from the last job while they match, else learnt from a sample."""

from collections import defaultdict
from collections.abc import Collection, Iterable
from heapq import nsmallest

from raf.offers.drift import Learnt, drifted_pages, is_outgrown, learn
from raf.offers.wrappers import SAMPLE_SIZE, Sampled
from raf.page.model import Page
from raf.page.sources import Membership
from raf.store.pages import Chunk, StoredPages
from raf.wrappers.sampling import sample_order


def source_wrappers(
    stored: StoredPages, pages: dict[str, Membership], chunks: list[Chunk], earlier: dict[str, Learnt], new: list[Chunk]
) -> dict[str, Learnt]:
    """`new` are the chunks that the job which learnt the `earlier` wrappers did not see."""
    members = _by_source(pages, pages)
    kept = {s: earlier[s] for s in members if s in earlier and earlier[s].sampled >= min(len(members[s]), SAMPLE_SIZE)}
    drifted = _drifted(stored, pages, kept, new)
    samples = {}
    for source, keys in members.items():
        if source not in kept or drifted.get(source):
            # The old pages stay in the collection, so the new wrappers must fit both designs.
            missed = drifted.get(source, [])[: SAMPLE_SIZE // 2]
            samples[source] = [*missed, *(key for key in _sample(keys) if key not in missed)][:SAMPLE_SIZE]
    loaded = _read(stored, chunks, {key for keys in samples.values() for key in keys})
    return kept | {s: learn([Sampled(loaded[k], pages[k].title) for k in keys]) for s, keys in samples.items()}


def _drifted(
    stored: StoredPages, pages: dict[str, Membership], kept: dict[str, Learnt], new: list[Chunk]
) -> dict[str, list[str]]:
    """For each source, the keys of sampled new pages on which its wrappers have stopped matching, or never did."""
    arrivals = _by_source((key for chunk in new for key in chunk.keys), pages)
    samples = {source: _sample(keys) for source, keys in arrivals.items() if source in kept}
    loaded = _read(stored, new, {key for keys in samples.values() for key in keys})
    drifted = {}
    for source, keys in samples.items():
        if is_outgrown(kept[source], [Sampled(loaded[key], pages[key].title) for key in keys]):
            drifted[source] = keys
        else:
            drifted[source] = [page.key for page in drifted_pages(kept[source], [loaded[key] for key in keys])]
    return drifted


def _by_source(keys: Iterable[str], pages: dict[str, Membership]) -> dict[str, list[str]]:
    members = defaultdict(list)
    for key in keys:
        members[pages[key].source].append(key)
    return members


def _sample(keys: Iterable[str]) -> list[str]:
    return nsmallest(SAMPLE_SIZE, keys, key=sample_order)


def _read(stored: StoredPages, chunks: list[Chunk], keys: Collection[str]) -> dict[str, Page]:
    return {page.key: page for chunk in chunks for page in stored.read(chunk, keys)} if keys else {}
