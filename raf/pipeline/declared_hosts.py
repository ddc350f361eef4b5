"""The host that a site with a plain name is, by the addresses that its pages and records give as their own."""

from collections import Counter
from collections.abc import Collection, Sequence

from raf.crawl.urls import is_host, site_of
from raf.store.capture_log import CaptureLog, Content


def declared_hosts(log: CaptureLog, sites: Collection[str], new_sites: Collection[str]) -> dict[str, str]:
    """For each plain name most of whose pages are on a host that is one of the sites.

    Records that give several names for one host are those of a marketplace's sellers, which stay apart.
    """
    hosts = set(filter(is_host, sites))
    names = [site for site in sites if site not in hosts]
    has_new_host = hosts.difference(log.sites({shard.id for shard in log.shards.values() if not shard.is_new}))
    if not hosts or not (has_new_host or set(names).intersection(new_sites)):
        return {}
    folders: dict[str, str] = {}
    feeds: dict[str, str] = {}
    for name, (_, contents) in log.read_each(names):
        pages = {content.identity.key: content.identity for content in contents}.values()
        for host, count in Counter(site_of(page.declared_url or page.url) for page in pages).most_common(1):
            if host in hosts and 2 * count > len(pages):
                (folders if any(page.declared_url for page in pages) else feeds)[name] = host
    sellers = Counter(feeds.values())
    return folders | {name: host for name, host in feeds.items() if sellers[host] == 1}


def own_urls(contents: Sequence[Content]) -> dict[str, str]:
    """Of HTML files, by key. An address that several declare, as variants do, is that of none."""
    urls = {content.identity.key: url for content in contents if (url := content.identity.declared_url)}
    files = Counter(urls.values())
    return {key: url for key, url in urls.items() if files[url] == 1}
