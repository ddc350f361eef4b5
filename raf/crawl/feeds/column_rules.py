"""`--columns FILE`: the roles that the user gives to columns, which overrule what RAF would find."""

import os
import unicodedata
from collections.abc import Iterable
from fnmatch import fnmatchcase
from functools import lru_cache
from typing import NamedTuple

from raf.errors import RafError
from raf.tabular.cells import column_name
from raf.tabular.read import Row, read_table
from raf.text import printable
from raf.values.roles import Role, role_by_name


class ColumnRule(NamedTuple):
    column: str
    """A field's name. A nested one follows those of its parents: `offer.cost`."""
    role: str
    feed: str = ""
    """A site, or a pattern for the end of a file's path. If empty, the rule is for every feed."""

    def is_for(self, where: str, site: str) -> bool:
        feed = self.feed.casefold()
        return feed in ("", site.casefold()) or fnmatchcase(f"/{where}".casefold(), f"*/{feed.lstrip('/')}")


def read_column_rules(path: str | os.PathLike[str]) -> tuple[ColumnRule, ...]:
    rules: dict[tuple[str, str], ColumnRule] = {}
    for row in read_table(path, ["column", "role"], optional=["feed"]):
        rule = ColumnRule(row["column"], _role(row).value, row.get("feed", ""))
        if not column_key(rule.column):
            raise RafError(f"{row.where}: the column's name is empty.")
        if rules.setdefault((column_key(rule.column), rule.feed), rule).role != rule.role:
            raise RafError(f"{row.where}: {printable(rule.column, 60)} has another role above. A column has one.")
    return tuple(rules.values())


def roles_by_column(rules: Iterable[ColumnRule], where: str, site: str) -> dict[str, str]:
    """By `column_key`, for one feed. A rule that names the feed wins over one for all."""
    ordered = sorted(rules, key=lambda rule: bool(rule.feed))
    return {column_key(rule.column): rule.role for rule in ordered if rule.is_for(where, site)}


@lru_cache(maxsize=1 << 14)
def column_key(name: str) -> str:
    """Equal for a field's path, and for its name however the user types it.

    >>> column_key("/offer/Net~1Price") == column_key("offer.net/price")
    True
    >>> column_key("/Gro\\u0308ße") == column_key("Größe")
    True
    """
    name = unicodedata.normalize("NFC", name).replace("~1", "").replace("~0", "").casefold().removeprefix("g:")
    return "".join(filter(str.isalnum, name))


def _role(row: Row) -> Role:
    name = column_name(row["role"])
    role = Role(name) if name in Role.__members__.values() else role_by_name(f"/{name}")
    if role is None:
        raise RafError(f"{row.where}: {printable(repr(row['role']), 60)} is no role. Choose from {', '.join(Role)}.")
    return role
