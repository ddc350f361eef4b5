"""Telling two shops' files of one name, `alder/kettles.csv` and `birch/kettles.csv`, from one shop's on two days.

Where `alder` and `birch` are the crawls, both paths give the site `kettles`. What the files offer decides whether that
is a shop. If it is not, each folder is one, and the collection remembers that.
"""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from enum import Enum, auto
from itertools import chain, islice
from typing import NamedTuple

import msgspec
from msgspec.structs import replace

from raf.crawl.entry import Folder
from raf.crawl.listing import ListedFile
from raf.crawl.samples import SAMPLE_FEEDS, has_rivals, repeats_and_clashes, shares_numbering
from raf.crawl.shards import Shard
from raf.errors import RafError
from raf.pipeline.folder_claims import Claim, StoredClaims, new_claims
from raf.pipeline.ingest import known_sites
from raf.pipeline.job import Job
from raf.text import printable

MOST_COMPARED = 8
"""A folder is compared with so many others that have its names. A thousand shops may each have a `kettles.csv`."""
FEWEST_CLASHES = 2
"""A shop may give one id to new goods."""

_BLOB = "shop folders"

Plan = Mapping[str, list[Shard]]


class _Owner(NamedTuple):
    """A folder that is one shop's."""

    folder: Folder
    site: str
    overruled: dict[str, str]
    """The sites that the paths of its files gave, each with such a file."""


class _Relation(Enum):
    ONE_SHOP = auto()
    TWO_SHOPS = auto()
    UNCLEAR = auto()
    NO_OFFERS = auto()
    """The records of one name their own sites, or its pages show no product."""


class _Shop:
    """Folders whose files continue each other."""

    def __init__(self, first: Claim, *, is_stored: bool = False, site: str = "") -> None:
        self.first, self.is_stored = first, is_stored
        self.site = site
        """Empty while the paths of its files give its sites."""
        self.new = [] if is_stored else [first]
        self.rival: _Shop | None = None
        """Another shop whose files have the same names."""
        self.unclear: _Shop | None = None


def name_shop_folders(job: Job, plan: Plan, files: Iterable[ListedFile]) -> Plan:
    """The shards, which now know the folders that are shops. Raises `RafError` where nothing tells."""
    shops = frozenset(known_sites(job)).union(*(shard.shops for shard in chain(*plan.values())))
    claims, stored = new_claims(files, shops), StoredClaims(job)
    owners = msgspec.msgpack.decode(job.kept.get(_BLOB) or msgspec.msgpack.encode([]), type=list[_Owner])
    known = [_shop_of(owner, stored) for owner in owners]
    known += [_Shop(claim, is_stored=True) for claim in stored.to({s for c in claims for s in c.example}, plan)]
    settled = {shop.first.folder for shop in known}
    if found := list(_new_owners(_group(known, [claim for claim in claims if claim.folder not in settled]))):
        owners += found
        job.kept.put(_BLOB, msgspec.msgpack.encode(owners))
    folders = {claim.folder for claim in claims}
    own = tuple(sorted((owner.folder, owner.site) for owner in owners if owner.folder in folders))
    return {crawl: [replace(shard, owners=own) for shard in shards] for crawl, shards in plan.items()}


def _shop_of(owner: _Owner, stored: StoredClaims) -> _Shop:
    claim = Claim(owner.folder, owner.overruled, lambda _: stored.sample(owner.site))
    return _Shop(claim, is_stored=True, site=owner.site)


def _group(known: Sequence[_Shop], claims: Iterable[Claim]) -> list[_Shop]:
    """Each claim joins a shop, or begins one."""
    shops, by_site = list(known), defaultdict[str, list[_Shop]](list)
    for shop in known:
        for site in shop.first.example:
            by_site[site].append(shop)
    for claim in claims:
        others = list(dict.fromkeys(other for site in claim.example for other in by_site[site]))
        others.sort(key=lambda other: other.first.folder[-1:] != claim.folder[-1:])  # It may have been moved.
        if (shop := _shop_for(claim, others[:MOST_COMPARED])).first is claim:
            shops.append(shop)
            for site in claim.example:
                by_site[site].append(shop)
    return shops


def _shop_for(claim: Claim, others: Iterable[_Shop]) -> _Shop:
    own = _Shop(claim)
    for other in others:
        relation = _relation(claim, other.first, is_name_shared=bool(other.site or other.rival))
        if relation is _Relation.ONE_SHOP:
            other.new.append(claim)
            return other
        if relation is _Relation.TWO_SHOPS:
            own.rival = own.rival or other
        elif relation is _Relation.UNCLEAR:
            own.unclear = own.unclear or other
    if own.rival:
        own.rival.rival = own.rival.rival or own
    return own


def _relation(claim: Claim, other: Claim, *, is_name_shared: bool) -> _Relation:
    """A name that two shops have used is no shop's, so only repeated offers join a further folder to one of them."""
    sites = [site for site in claim.example if site in other.example][:SAMPLE_FEEDS]
    sites = [site for site in sites if claim.sample(site) and other.sample(site)]
    counts = [repeats_and_clashes(claim.sample(site), other.sample(site)) for site in sites]
    repeats, clashes = sum(count[0] for count in counts), sum(count[1] for count in counts)
    if repeats > clashes and not _may_be_twins(claim, other, sites):
        return _Relation.ONE_SHOP
    if is_name_shared:
        return _Relation.TWO_SHOPS
    if not sites:
        return _Relation.NO_OFFERS
    if _holds_many_shops(claim) or _holds_many_shops(other):
        return _Relation.ONE_SHOP
    is_feed, is_clash = claim.sample(sites[0])[0].is_record, clashes > repeats and clashes >= FEWEST_CLASHES
    # The usual crawl of HTML has a folder for each shop, and a later one may well have other pages.
    if is_clash and (is_feed or len(claim.example) == len(other.example) == 1):
        return _Relation.TWO_SHOPS
    has_own_names = _own_name(claim.folder, other.folder) and _own_name(other.folder, claim.folder)
    return _Relation.UNCLEAR if is_clash or (is_feed and has_own_names) else _Relation.ONE_SHOP


def _may_be_twins(claim: Claim, other: Claim, sites: Sequence[str]) -> bool:
    """Folders side by side with unrelated names may be two shops, even if their feeds have the same titles."""
    if not (claim.folder and other.folder) or claim.folder[:-1] != other.folder[:-1]:
        return False
    shorter, longer = sorted((claim.folder[-1].casefold(), other.folder[-1].casefold()), key=len)
    if shorter in re.split(r"[\W_]+", longer) or not claim.sample(sites[0])[0].is_record:
        return False
    return not any(shares_numbering(claim.sample(site), other.sample(site)) for site in sites)


def _holds_many_shops(claim: Claim) -> bool:
    return len(claim.example) > 1 and has_rivals([claim.sample(site) for site in islice(claim.example, SAMPLE_FEEDS)])


def _new_owners(shops: Sequence[_Shop]) -> Iterator[_Owner]:
    """A stored shop keeps its sites, and so does one whose folder has no name of its own."""
    taken = {shop.site for shop in shops}
    for shop in shops:
        site = shop.site
        if shop.rival and not shop.is_stored:
            site = _own_name(shop.first.folder, shop.rival.first.folder)
            if not site and shop.rival.is_stored and not shop.rival.site:
                raise _refusal(shop.first, shop.rival.first)
            site = "/".join(shop.first.folder[-2:]) if site and site in taken else site
            taken.add(site)
        elif shop.unclear and not shop.unclear.rival:
            raise _refusal(shop.first, shop.unclear.first)
        elif shop.unclear:
            site = _own_name(shop.first.folder, shop.unclear.first.folder)
        if site:
            yield from (_Owner(claim.folder, site, dict(claim.example)) for claim in shop.new)


def _own_name(folder: Folder, other: Folder) -> str:
    """The innermost name that the other folder lacks."""
    return next((name for name in reversed(folder) if name not in other), "")


def _refusal(claim: Claim, other: Claim) -> RafError:
    site = next(site for site in claim.example if site in other.example)
    message = (
        f"{claim.example[site]} and {other.example[site]} would both be the site {site}, and their offers do not show "
        f"that one shop made both. If they are two shops', rename the file or folder {site} after its shop. "
        "If they are one shop's, put the later crawl into a dated folder inside the earlier one's, such as 2024-05-31"
    )
    return RafError(printable(message, 1_000))
