"""Which page each stored content belongs to, where its key alone does not say.

Variants share an id, two feeds of one shop both count from 1, and shops give an old id to new goods: each is a page of
its own. And a capture that an earlier parser named joins the page that the same offer is today. A content keeps the
page that it is given here, so no later crawl or withdrawal changes what a page's name means.
"""

from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence

from msgspec.structs import replace

from raf.catalog.history.sightings import UNDATED
from raf.crawl.captures import short
from raf.crawl.dates import date_in_name, without_dates
from raf.crawl.sites import Namesakes, key_on_host
from raf.crawl.urls import page_key, site_of
from raf.page.identity import goods_in_headings, goods_in_title, goods_of_one_key
from raf.page.model import PageRef
from raf.page.successors import EarlierSites, Successors, is_same_offer
from raf.page.version import PARSER_VERSION
from raf.pipeline.declared_hosts import declared_hosts, own_urls
from raf.pipeline.job import Job
from raf.store.capture_list import CaptureList
from raf.store.capture_log import Captured, CaptureLog, Content
from raf.store.chunks import ChunkPosition
from raf.store.continuity import decided_titles
from raf.store.pages import StoredPages
from raf.store.renaming import Renaming, rename
from raf.values.goods import Goods, tell_apart


class _Site:
    def __init__(self, job: Job, log: CaptureLog, name: str, captured: Captured | None = None) -> None:
        self._job, self._log, self.name = job, log, name
        self.lists, self.contents = captured or log.read(name)
        lasting = self.lists.content_ids([shard for shard in self.lists if not log.shards[shard].is_replaced])
        self.superseded = {c.id for c in self.contents if c.identity.parser != PARSER_VERSION or c.id not in lasting}
        """The contents that an earlier parser named, or whose bytes the job has read anew."""
        self.leaving = {content.id for content in self.contents} - lasting
        self.settled = self.lists.content_ids([shard for shard in self.lists if not log.shards[shard].is_new])

    def shown(self) -> set[ChunkPosition]:
        """The places of the site's pages in the last result."""
        last = self._job.collection.last_result()
        chunks = StoredPages(self._job.database, last.job_id).chunks(self.name) if last else []
        return {(chunk.number, position) for chunk in chunks for position in chunk.positions}

    def new_lists(self) -> list[tuple[str, CaptureList]]:
        """Each with its crawl."""
        shards = self._log.shards
        return [(shards[shard].location, self.lists[shard]) for shard in self.lists if shards[shard].is_new]

    def rename(self, renamings: Sequence[Renaming]) -> None:
        if renamings:
            time = int(date.timestamp() * 1000) if (date := date_in_name(self.name)) else UNDATED
            rename(self._job.record, self.name, renamings, self.shown(), time)


def name_pages(job: Job, log: CaptureLog) -> None:
    """For the sites that the job has new captures of."""
    shards = log.shards.values()
    new_sites = set(log.sites({shard.id for shard in shards if shard.is_new}))
    joined = _join_hosts(job, log, new_sites)
    superseded = {shard.id for shard in shards if shard.parser != PARSER_VERSION or shard.is_replaced}
    old_sites = set(log.sites(superseded))
    # A site that today's parser knows by its name is no earlier name of another.
    earlier = EarlierSites(old_sites.difference(log.sites(log.shards.keys() - superseded)))
    claims: defaultdict[str, dict[str, Goods]] = defaultdict(dict)
    for ref, title in decided_titles(job.record).items():
        claims[ref.site][ref.key] = goods_in_title(title)
    for name, captured in log.read_each(sorted(new_sites.difference(*joined.values()).union(joined))):
        # An old site may have lost pages to another since it was read ahead.
        site = _Site(job, log, name, None if name in old_sites else captured)
        site.rename(list(_told_apart(site, claims[name])))
        paths = [path for _, listed in site.new_lists() for path in listed.paths]
        own = sorted(old_sites.intersection([name, *joined.get(name, ())]))
        for old in dict.fromkeys(own + earlier.of(name, paths)):
            old_site = _Site(job, log, old)
            old_site.rename(list(_succeeded(old_site, old_site if old == name else _Site(job, log, name))))


def _join_hosts(job: Job, log: CaptureLog, new_sites: Collection[str]) -> dict[str, list[str]]:
    """The pages of `alder` go to the host that they declare, or else to `alder.example`.

    Gives the names that each host has taken in.
    """
    sites, joined = log.sites(), defaultdict(list)
    namesakes, declared = Namesakes(sites), declared_hosts(log, sites, new_sites)
    for name in sites:
        if (host := declared.get(name) or namesakes.host_of(name)) and (name in new_sites or host in new_sites):
            site = _Site(job, log, name)
            site.rename(list(_on_host(site, _Site(job, log, host))))
            joined[host].append(name)
    return joined


def _on_host(site: _Site, host: _Site) -> Iterator[Renaming]:
    """A page gets a suffix if an earlier job gave its key to other goods of the host."""
    holders = {content.key: content.identity for content in host.contents if content.id in host.settled}
    keys = {key: short(page_key(url)) for key, url in own_urls(site.contents).items() if site_of(url) == host.name}
    for content in site.contents:
        if content.id not in site.superseded:
            identity, suffix = content.identity, _suffix(content)
            identity = replace(identity, key=keys.get(identity.key) or key_on_host(identity.key, site.name, host.name))
            if identity.goods and not is_same_offer(identity, holders.get(identity.key + suffix, identity)):
                suffix = f"#{identity.goods.digest}"
            yield Renaming(content, PageRef(host.name, identity.key + suffix), identity.name + suffix, identity)


def _told_apart(site: _Site, claims: Mapping[str, Goods]) -> Iterator[Renaming]:
    """`claims` are the keys that decisions name. They stay with their goods while those are withdrawn."""
    by_key = defaultdict(list)
    for content in site.contents:
        by_key[content.identity.key].append(content)
    recaptured = [same for key, same in by_key.items() if len(same) > 1 or key in claims]
    by_heading = goods_in_headings([content.identity for content in site.contents]) if recaptured else {}
    shared = {}
    for same in recaptured:
        goods = dict(zip(same, goods_of_one_key((content.identity for content in same), by_heading), strict=True))
        key = same[0].identity.key
        if key in claims or len({(found, content.key) for content, found in goods.items()}) > 1:
            shared[key] = goods
    if not shared:
        return
    wanted, shown = {content.id: content for same in shared.values() for content in same}, site.shown()
    captures = defaultdict(list)
    for order, (crawl, listed) in enumerate(site.new_lists()):
        for id_, time, ordinal, feed in listed.rows.tolist():
            if id_ in wanted:
                # An HTML page is a file of its own: any capture of it may be an edit of the one before.
                file = f"{crawl} {feed} {time}" if feed else f"{order} {ordinal}"
                captures[wanted[id_].identity.key].append(((time, order, ordinal), file, wanted[id_]))
    for key, found in captures.items():
        rows = [(file, content) for _, file, content in sorted(found)]
        for content, suffix in _suffixes(site, shared[key], rows, shown, claims.get(key)).items():
            if content.id not in site.settled and content.key != key + suffix:
                ref = PageRef(site.name, key + suffix)
                yield Renaming(content, ref, content.identity.name + suffix, content.identity)


def _suffixes(
    site: _Site,
    goods: Mapping[Content, Goods | None],
    rows: Sequence[tuple[str, Content]],
    shown: Collection[ChunkPosition],
    claim: Goods | None,
) -> Mapping[Content, str]:
    """For the new captures of one key, oldest first. One whose goods are not known goes with those before it."""
    # An earlier parser put any goods under one key, so only those that the page showed last have a claim to it.
    holders = [c for c in goods if c.id in site.settled and (c.identity.parser == PARSER_VERSION or c.place in shown)]
    holders.sort(key=lambda content: content.place in shown)
    described = [(file, found) for file, content in rows if (found := goods[content])]
    known = _known(goods, holders)
    is_claimed = claim is not None and "" not in known.values()
    told = tell_apart(described, {claim: "", **known} if claim and is_claimed else known)
    if "" not in told and not is_claimed:  # The bare key is free again if its goods are about to leave the store.
        holders = [content for content in holders if content.id not in site.leaving or _suffix(content) in told]
        told = tell_apart(described, _known(goods, holders))
    remaining, suffix = iter(told), _suffix(max(holders)) if holders else ""
    suffixes = {}
    for _, content in rows:
        suffix = next(remaining) if goods[content] else suffix
        suffixes[content] = suffix
    return suffixes


def _known(goods: Mapping[Content, Goods | None], holders: Sequence[Content]) -> dict[Goods, str]:
    return {found: _suffix(content) for content in holders if (found := goods[content])}


def _suffix(content: Content) -> str:
    return content.key.removeprefix(content.identity.key)


def _succeeded(old: _Site, new: _Site) -> Iterator[Renaming]:
    current = [content for content in new.contents if content.id not in new.superseded]
    successors, by_key = Successors((content.identity, content) for content in current), defaultdict(list)
    for content in current:
        by_key[content.key].append(content.identity)
    lasting_name = without_dates(old.name).lower()
    is_same_shop = old is not new and (lasting_name == new.name.lower() or Namesakes([new.name]).host_of(lasting_name))
    for content in old.contents:
        identity, goods = content.identity, content.identity.goods
        is_continued = any(is_same_offer(identity, other) for other in by_key.get(content.key, ()))
        if content.id not in old.superseded or (old is new and is_continued):
            continue
        if successor := successors.of(identity):
            base, suffix = successor.identity, _suffix(successor)
            named = replace(identity, key=base.key, name=base.name, feed=base.feed)
            yield Renaming(content, PageRef(new.name, successor.key), base.name + suffix, named)
        elif is_same_shop:  # An offer that the shop no longer has must not keep a site of its own alive.
            suffix = f"#{goods.digest}" if goods and content.key in by_key else ""
            moved = replace(identity, key=key_on_host(identity.key, old.name, new.name))
            yield Renaming(
                content, PageRef(new.name, moved.key + _suffix(content) + suffix), moved.name + suffix, moved
            )
