"""How much an offer gives, and in which colour and size: from its fields, or else from its title."""

import re

from msgspec.structs import replace

from raf.offers.model import Offer
from raf.values.condition import condition_in_title
from raf.values.packs import LARGEST_COUNT, find_pack_count, net_quantity
from raf.values.variants import find_colours, find_size

_CONTENT_NAMES = """amount content contents net_content net_contents net_weight net_volume volume package_size inhalt
    füllmenge nettogewicht contenu contenance poids_net contenido peso_neto contenuto peso_netto conteúdo peso_líquido
    inhoud pojemność zawartość masa_netto objem объём объем вес_нетто масса_нетто 内容量 净含量 용량"""
CONTENT_NAMES = frozenset(_CONTENT_NAMES.split())
"""Specifications that give the net quantity, if they hold a mass or a volume. A plain weight may be the parcel's."""

_respell_count = re.compile(r"(?<![\w.,-])(\d+) ?(?:db|Db|DB)\b").sub
_respell_noise = re.compile(r"(\d ?)(?:db|Db|DB)\b").sub
_MAY_BE_HUNGARIAN = frozenset({"sk", "ro", "rs", "eu", "io", "co", "EUR", "RON", "RSD"})
"""Domains and currencies that rule no Hungarian shop out: those of its neighbours, and those in use anywhere."""


def completed(offer: Offer, content: str = "", pack: str = "") -> Offer:
    """`content` and `pack` are the fields that give the net quantity and the pack count, if there are such."""
    title = offer.title
    quantity = (net_quantity(content) if content else None) or net_quantity(title)
    if not quantity:
        content = next((value for name, value in offer.specifications if _is_content(name, value)), content)
        quantity = net_quantity(content) if content else None
    size = None if offer.size else find_size(title)
    return replace(
        offer,
        net_quantity=quantity.amount if quantity else None,
        net_unit=quantity.unit if quantity else "",
        pack_count=_pack_count(pack, with_plain_db(content, offer), with_plain_db(title, offer)),
        colour=offer.colour or _colour(title, offer.brand),
        size=f"{size.system} {size.size}".strip() if size else offer.size,
        condition=offer.condition or condition_in_title(title),
    )


def _is_content(name: str, value: str) -> bool:
    return name.casefold().strip(" :").replace(" ", "_") in CONTENT_NAMES and net_quantity(value) is not None


def _pack_count(pack: str, content: str, title: str) -> int | None:
    if pack.isdecimal() and len(pack) <= len(str(LARGEST_COUNT)) and int(pack):
        return int(pack)
    return next((found.count for text in (pack, content, title) if text and (found := find_pack_count(text))), None)


def with_plain_db(text: str, offer: Offer) -> str:
    """`52 db` is 52 pieces in Hungary, and decibels elsewhere. With no sign of the country, its spelling decides."""
    domain = offer.ref.site.rpartition(".")[2]
    signs = {domain if len(domain) == 2 else "", offer.currency} - {""}
    if signs & {"hu", "HUF"}:
        return _respell_count(r"\1 darab", text)
    return text if signs <= _MAY_BE_HUNGARIAN else _respell_noise(r"\1dB", text)


def _colour(title: str, brand: str) -> str:
    """As the title spells it. A colour in the brand's name is none."""
    named = (title[found.start : found.end] for found in find_colours(title))
    return "/".join(dict.fromkeys(word for word in named if word.casefold() not in brand.casefold()))
