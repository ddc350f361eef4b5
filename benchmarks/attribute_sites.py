"""Invented sites that print a look-alike beside most attributes: a fax number, another edition's publisher."""

from collections.abc import Callable, Iterator
from random import Random
from typing import NamedTuple

from raf.example.goods.names import invent_term, with_check_digit
from raf.page.model import Page
from raf.page.parse import parse_html

SUBJECTS = 60
PAGES_PER_SITE = 30
_MISSING_SHARE = 0.15
"""Of a site's attributes: it does not show them, though it may show their look-alikes."""
_LOOK_ALIKE_SHARE = 0.5


class Field(NamedTuple):
    make: Callable[[Random], str]
    labels: tuple[str, ...]
    look_alike_labels: tuple[str, ...]


def _name(random: Random, words: int = 2) -> str:
    return " ".join(invent_term(random).split("|")[0] for _ in range(words))


def _phone(random: Random) -> str:
    return f"({random.randint(200, 989)}) 555-{random.randrange(10**4):04}"


def _date(random: Random) -> str:
    month = random.choice(("January", "April", "June", "October"))
    return f"{month} {random.randint(1, 28)}, {random.randint(1990, 2025)}"


# fmt: off
FIELDS = {
    "books": {
        "author": Field(_name, ("Author", "By", "Written by"), ("Translator", "Illustrator", "Foreword by")),
        "publisher": Field(
            lambda random: f"{_name(random, 1)} {random.choice(('Press', 'Books', 'House'))}",
            ("Publisher", "Published by", "Imprint"), ("Distributor", "Publisher", "Original publisher"),
        ),
        "published": Field(
            _date, ("Published", "Publication date", "Release date"), ("Added on", "Published", "First published")
        ),
        "isbn": Field(
            lambda random: with_check_digit(f"978{random.randrange(10**9):09}"),
            ("ISBN", "ISBN-13", "EAN"), ("ISBN", "E-book ISBN", "Order number"),
        ),
    },
    "firms": {
        "phone": Field(_phone, ("Phone", "Tel", "Telephone", "Call"), ("Fax", "Fax", "Fax number")),
        "address": Field(
            lambda random: f"{random.randint(1, 990)} {_name(random, 1)} {random.choice(('Road', 'Street', 'Lane'))}",
            ("Address", "Location", "Find us"), ("Parking", "Head office", "Billing address"),
        ),
        "manager": Field(_name, ("Manager", "Managed by", "Run by"), ("Founder", "Reviewed by", "Owner")),
        "opened": Field(_date, ("Opened", "Open since", "Established"), ("Last updated", "Listed since", "Inspected")),
    },
}
_LAYOUTS = (
    ("<table class=facts>{}</table>", "<tr><th>{}</th><td>{}</td></tr>"),
    ("<dl class=details>{}</dl>", "<dt>{}:</dt><dd>{}</dd>"),
    ("<ul class=info>{}</ul>", "<li>{}: {}</li>"),
    ("<p class=meta>{}</p>", "<b>{}</b>: {}<br>"),
    ("<div class=card>{}</div>", "<div><i title='{}'></i><span>{}</span></div>"),  # Icons in place of labels.
)
# fmt: on


def invented_site(topic: str, number: int) -> Iterator[tuple[Page, int, dict[str, str]]]:
    """Each page, the number of its subject, and the true values that it shows. Sites share subjects."""
    random, site = Random(f"{topic}/{number}"), f"{topic}{number}.example"
    block, row = random.choice(_LAYOUTS)
    fields = FIELDS[topic]
    own = [(name, random.choice(fields[name].labels), "") for name in fields if random.random() >= _MISSING_SHARE]
    aside: list[tuple[str, str, str]] = []
    for name, field in fields.items():
        if random.random() < _LOOK_ALIKE_SHARE:
            label = random.choice(field.look_alike_labels)
            # What has the attribute's own label stands apart, under a heading.
            (aside if label in field.labels else own).append((name, label, f"not {label}"))
    random.shuffle(own)
    aside_first = random.random() < 1 / 2

    def value(subject: int, name: str, variant: str) -> str:
        return fields[name].make(Random(f"{topic}/{subject}/{name}/{variant}"))

    for subject in random.sample(range(SUBJECTS), PAGES_PER_SITE):
        title, text = _name(Random(f"{topic}/{subject}"), 3), _name(random, 30).capitalize()
        main, other = (
            block.format("".join(row.format(label, value(subject, name, variant)) for name, label, variant in rows))
            for rows in (own, aside)
        )
        other = f"<section><h3>Other editions</h3>{other}</section>" if aside else ""
        body = f"{other}{main}<p>{text}.</p>" if aside_first else f"{main}<p>{text}.</p>{other}"
        html = (
            f"<title>{title} | {site}</title><nav><a href=/>Home</a></nav><h1>{title}</h1>{body}<footer>{site}</footer>"
        )
        truth = {name: value(subject, name, "") for name, _, variant in own if not variant}
        yield parse_html(site, str(subject), f"{site}/{subject}", "", html), subject, truth | {"name": title}
