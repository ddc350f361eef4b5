"""A shop's HTML: the frame of its pages, its tables and its teasers. All the text in it is the generator's own."""

from collections.abc import Iterable
from functools import lru_cache
from html import escape
from random import Random

from msgspec import Struct

from raf.example.categories import CATEGORIES
from raf.example.products import invent_name
from raf.example.shops import Shop

_PAIR_FORMS = {
    "table": ('<table class="{}">', "<tr><th>{}</th><td{}>{}</td></tr>", "</table>"),
    "definitions": ('<dl class="{}">', "<dt>{}</dt><dd{}>{}</dd>", "</dl>"),
    "lines": ('<ul class="{}">', "<li>{}: <span{}>{}</span></li>", "</ul>"),
    "cells": ('<div class="{}">', '<div class="row"><div class="k">{}</div><div class="v"{}>{}</div></div>', "</div>"),
}
_CLASS_WORDS = ("product", "item", "article", "detail", "pdp", "shop", "goods", "offer", "page", "view", "ware")
_FOOTERS = (
    "Free delivery from 50. Returns within 30 days. Call 0800 {}",
    "Versandkostenfrei ab 50. 30 Tage Rückgaberecht. Telefon 0800 {}",
    "Livraison offerte dès 50. Retours sous 30 jours. Téléphone 0800 {}",
)


class Design(Struct, frozen=True):
    prefix: str
    """Of its class names."""
    layout: str
    top: str
    """From the end of the head to the start of a page's own content."""
    bottom: str

    def page(self, language: str, title: str, content: str, head: str = "") -> str:
        return (
            f'<!DOCTYPE html>\n<html lang="{language}"><head><meta charset="utf-8"><title>{escape(title)}</title>'
            f"{head}{self.top}{content}{self.bottom}"
        )

    def pairs(self, role: str, rows: Iterable[tuple[str, str, str]]) -> str:
        """Rows of a name, the HTML attributes of the value's element, and the value."""
        opening, form, closing = _PAIR_FORMS[self.layout]
        body = "".join(
            f"<li>{name}: {value}</li>" if self.layout == "lines" and not marks else form.format(name, marks, value)
            for name, marks, value in rows
        )
        return f"{opening.format(f'{self.prefix}-{role}')}{body}{closing}"

    def teaser(self, url: str, title: str, part_number: str, price: str) -> str:
        return (
            f'<div class="{self.prefix}-card"><a href="{url}">{escape(title)}</a>'
            f'<span class="code">{part_number}</span><span class="amount">{price}</span></div>'
        )


def design_of(shop: Shop) -> Design:
    return _design(shop.design, shop.layout, shop.name, shop.tongue, shop.padding)


@lru_cache(maxsize=64)
def _design(number: int, layout: str, name: str, tongue: int, padding: int) -> Design:
    random = Random(f"design/{number}/{name}")
    prefix = f"{_CLASS_WORDS[number % len(_CLASS_WORDS)]}{random.choice(('', '-main', '-box'))}"
    menu = "".join(f'<li><a href="/{category.key}/">{category.nouns[tongue]}</a></li>' for category in CATEGORIES)
    wrappers = random.sample(("container", "wrap", "content", "inner", "grid"), random.randint(1, 3))
    top = (
        f'</head><body><header><a class="logo" href="/">{name}</a><nav><ul class="menu">{menu}</ul></nav></header>'
        + "".join(f'<div class="{wrapper}">' for wrapper in wrappers)
    )
    footer = (
        f"<footer><p>{_FOOTERS[tongue].format(random.randrange(10**6, 10**7))}</p>{_padding(random, padding)}</footer>"
    )
    return Design(prefix, layout, top, f"{'</div>' * len(wrappers)}{footer}</body></html>\n")


def _padding(random: Random, size: int) -> str:
    """A third links and two thirds script, which is about the mix of a real shop's page."""
    if not size:
        return ""
    names = [invent_name(random.randrange(5_000)) for _ in range(size // 3 // 70)]
    links = "".join(f'<li class="brand"><a href="/brands/{name.lower()}/">{name}</a></li>' for name in names)
    script = "".join(f"track({random.randrange(10**4)},'view');" for _ in range((size - len(links)) // 19))
    return f'<ul class="brands">{links}</ul><script>{script}</script>'
