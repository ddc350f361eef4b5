"""A record, to a capture: its site, its name and its key."""

import re
from collections.abc import Mapping
from datetime import datetime

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from raf.crawl import reasons
from raf.crawl.captures import check_status, make_capture, short
from raf.crawl.feeds.column_rules import column_key
from raf.crawl.feeds.fields import Record, field_path, flatten, without_field
from raf.crawl.model import Capture, Skip
from raf.crawl.reasons import Refused
from raf.crawl.sites import given_site, is_named_after, linked_site
from raf.crawl.urls import page_key
from raf.values.goods import Goods, goods_of
from raf.values.roles import Role, StatedRoles, field_roles, plain_name

_IDENTIFYING = (Role.ID, Role.SITE, Role.URL, Role.HTML)
_OWN_LINKS = frozenset({"merchantdeeplink", "merchanturl", "directlink", "canonicallink", "canonicalurl"})
"""These lead to the shop itself. Any other link of an affiliate feed may lead to the network."""
_NETWORK_LINK = re.compile("aw|tracking|affiliate|click")
_NO_MERCHANT = frozenset({"default", "admin", "base", "main", "true", "false", "yes", "no"})
"""What shop software writes in a column such as `store` where there is only one."""


class Feed(Struct, frozen=True):
    """What the records of one file have in common."""

    file: str
    site: str
    """Of the records that name none. If it is empty, those are refused."""
    captured: datetime | None
    stated: Mapping[str, str]
    """The roles that the user or the values give, by `column_key`."""
    columns: tuple[tuple[str, str], ...] = ()

    def roles_of(self, values: Mapping[str, str]) -> StatedRoles:
        if not self.stated:
            return ()
        return tuple((path, role) for path in values if (role := self.stated.get(column_key(path))))


class Fields:
    """A record's values by role."""

    def __init__(self, record: Record, feed: Feed) -> None:
        self.values = flatten(record)
        self.stated = feed.roles_of(self.values)
        self.roles = field_roles(tuple(self.values), self.stated)

    def __getitem__(self, role: Role) -> str:
        return self.values[self.roles[role][0]] if role in self.roles else ""

    def is_certain(self, role: Role) -> bool:
        """The field is called by the role's own name, or was given the role."""
        path = self.roles.get(role, ("",))[0]
        return path.lower() == "/" + role or (path, role) in self.stated

    @property
    def url(self) -> str:
        url = self[Role.URL]
        return url if self.is_certain(Role.URL) or url.lower().startswith(("http://", "https://")) else ""

    @property
    def site(self) -> str:
        if Role.SITE in self.roles:
            return given_site(self[Role.SITE])
        url, merchant = self.url, self[Role.MERCHANT]
        column = plain_name(self.roles[Role.URL][0]) if url else ""
        site = "" if not url or (_NETWORK_LINK.match(column) and "=http" not in url) else linked_site(url)
        if not merchant or merchant.casefold() in _NO_MERCHANT:
            return site
        is_own_link = site and (
            is_named_after(site, merchant) or column in _OWN_LINKS or (merchant.isdigit() and "?" not in url)
        )
        return site if is_own_link else given_site(merchant)

    def name_and_key(self, goods: Goods) -> tuple[str, str]:
        """Never the record's place in its file, which the next row that is inserted would change."""
        url = self.url
        if self[Role.ID] and (self.is_certain(Role.ID) or not self.is_certain(Role.URL)):
            return self[Role.ID], self[Role.ID]
        if url:
            return url, page_key(url)
        if goods.gtin and not goods.sku:
            return self[Role.GTIN], goods.gtin
        name = goods.sku or goods.digest
        return name, name


def record_capture(record: Record, feed: Feed, where: str) -> Capture | Skip:
    fields = Fields(record, feed)
    content, described = _content(record, fields)
    goods = goods_of(list(described), list(described.values()), fields.stated)
    if (html := fields[Role.HTML]) and not goods.title:
        goods = replace(goods, title=html)
    site, (name, key), url = fields.site or feed.site, fields.name_and_key(goods), fields.url
    try:
        if not site:
            raise Refused(reasons.BAD_RECORD, "it has no site or url, as the other rows do")
        if html or not record.get("html", True):
            check_status(str(record.get("status")))
            capture = make_capture(site, key, name, url, feed.captured, html.encode(), html)
            return replace(capture, where=where, feed=feed.file, columns=feed.columns)
        roles = tuple(pair for pair in fields.stated if pair[0] in described)
        raw = msgspec.json.encode([content, roles] if roles else content)
        capture = make_capture(site, key, name, url, feed.captured, raw, content)
        return replace(capture, where=where, roles=roles, goods=goods, feed=feed.file, columns=feed.columns)
    except Refused as refusal:
        return replace(refusal.at(where), site=short(site), key=short(key), captured=feed.captured)


def _content(record: Record, fields: Fields) -> tuple[Record, dict[str, str]]:
    """The record and its values, without those that only say which record it is, and those that the user ignores."""
    own = {fields.roles[role][0] for role in _IDENTIFYING if role in fields.roles and fields.is_certain(role)}
    ignored = fields.roles.get(Role.IGNORE, ())
    content = {name: value for name, value in record.items() if field_path("", name) not in own}
    for path in ignored:
        content = without_field(content, path)
    described = fields.values.copy()
    for path in (*own, *ignored):
        del described[path]
    return content, described
