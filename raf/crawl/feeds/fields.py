"""A record's values by path, as far as the reader needs them to know the record."""

from collections.abc import Mapping
from functools import lru_cache
from typing import Any

from raf.values.roles import Role, StatedRoles, field_roles

Record = dict[str, Any]

DEEPEST_ROLE = 4
"""Deeper values say nothing of what the record is."""


def flatten(record: Mapping[str, object], parent: str = "", depth: int = 1) -> dict[str, str]:
    """The values that are not blank, by path. Of a list, only the first.

    >>> flatten({"id": 7, "price": {"value": "4.95"}, "gtin": ["1", "2"], "note": " "})
    {'/id': '7', '/price/value': '4.95', '/gtin': '1'}
    """
    values: dict[str, str] = {}
    for name, value in record.items():
        if type(value) is str:  # Nearly every value.
            if text := value.strip():
                values[field_path(parent, name)] = text
            continue
        if type(value) is list:
            value = value[0] if value else None
        if type(value) is dict:
            if depth < DEEPEST_ROLE:
                values |= flatten(value, field_path(parent, name), depth + 1)
        elif isinstance(value, str | int) and (text := str(value).strip()):
            values[field_path(parent, name)] = text
    return values


@lru_cache(maxsize=1 << 14)
def field_path(parent: str, name: str) -> str:
    """A JSON Pointer."""
    return parent + "/" + name.replace("~", "~0").replace("/", "~1").replace("\0", "\ufffd")


def role_values(record: Mapping[str, object], stated: StatedRoles = ()) -> dict[Role, str]:
    """The value of the likeliest field for each role."""
    values = flatten(record)
    return {role: values[paths[0]] for role, paths in field_roles(tuple(values), stated).items()}


def without_field(record: Record, path: str, parent: str = "") -> Record:
    def pruned(value: object, own: str) -> object:
        if isinstance(value, list):
            return [pruned(inner, own) for inner in value]
        return without_field(value, path, own) if isinstance(value, dict) else value

    fields = ((name, value, field_path(parent, name)) for name, value in record.items())
    return {
        name: pruned(value, own) if path.startswith(f"{own}/") else value for name, value, own in fields if own != path
    }
