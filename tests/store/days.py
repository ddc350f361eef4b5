"""Three shops over many days, with a record of what each day's crawl could see change."""

import csv
import json
import random
from datetime import date, timedelta
from typing import NamedTuple

from tests.store.helpers import gtin

FIRST_DAY = date(2024, 5, 1)
SITES = ("alder.example", "birch.example", "cedar.example")
"""The first is crawled as a WARC, and the others send feeds."""
BLOCK_PAGE = "<html><head><title>Hetkinen</title></head><body><h1>Tarkistamme selaimesi</h1></body></html>"
"""In a language for which RAF knows no words."""


class State(NamedTuple):
    price: str
    availability: str


def response(url, html, day=0, status=200):
    http = f"HTTP/1.1 {status} Status\r\nContent-Type: text/html; charset=utf-8\r\n\r\n{html}".encode()
    head = (
        f"WARC/1.0\r\nWARC-Type: response\r\nWARC-Target-URI: {url}\r\nWARC-Date: {date_of(day)}T06:00:00Z\r\n"
        f"Content-Type: application/http\r\nContent-Length: {len(http)}\r\n\r\n"
    )
    return head.encode() + http + b"\r\n\r\n"


def date_of(day):
    return FIRST_DAY + timedelta(days=day)


def title(number):
    return f"Brevik KT-{100 + number} kettle"


def name(site, number):
    return f"https://{site}/p/{number}" if site == SITES[0] else str(number)


def product_html(number, state):
    offer = {"@type": "Offer", "price": state.price, "priceCurrency": "EUR", "availability": state.availability}
    markup = {"@context": "https://schema.org", "@type": "Product", "name": title(number), "offers": offer}
    script = f'<script type="application/ld+json">{json.dumps(markup)}</script>'
    return f"<html><head><title>{title(number)}</title>{script}</head><body><h1>{title(number)}</h1></body></html>"


def write_site(folder, site, day, offers, not_found=()):
    folder.mkdir(parents=True, exist_ok=True)
    if site == SITES[0]:
        pages = [response(name(site, number), product_html(number, state), day) for number, state in offers.items()]
        errors = [response(name(site, number), "", day, 404) for number in not_found]
        (folder / f"{site}.warc").write_bytes(b"".join(pages + errors))
        return
    with (folder / f"{site}.csv").open("w", newline="") as file:
        rows = [(n, title(n), gtin(str(n)), *state, "EUR") for n, state in offers.items()]
        csv.writer(file).writerows([("id", "title", "ean", "price", "availability", "currency"), *rows])


def write_days(folder, seed, days=30, offers=24, blocked_day=11):
    """The crawls' folders, and the changes that they show: (site, page, change, old, new, date)."""
    rng, changes = random.Random(seed), []
    for site in SITES:
        market = {number: State(f"{20 + number}.00", "InStock") for number in range(offers)}
        unlisted, seen, gone = {offers - 1}, {}, set()
        for day in range(days):
            _move_market(rng, market, unlisted)
            crawl, listed = folder / str(date_of(day)), {n: state for n, state in market.items() if n not in unlisted}
            crawl.mkdir(parents=True, exist_ok=True)
            if day == blocked_day:
                if site == SITES[0]:
                    (crawl / "blocked.warc").write_bytes(
                        b"".join(response(name(site, n), BLOCK_PAGE, day) for n in listed)
                    )
                continue
            if day and rng.random() < 0.1:
                continue  # Only other shops are crawled.
            is_partial = bool(day) and rng.random() < 0.2
            visited = set(rng.sample(sorted(market), offers // 3)) if is_partial else set(market)
            crawled = {number: state for number, state in listed.items() if number in visited}
            not_found = [n for n in sorted(unlisted & visited) if site == SITES[0] and rng.random() < 0.5]
            write_site(crawl, site, day, crawled, not_found)
            vanished = (set(not_found) if is_partial else unlisted) & seen.keys() - gone
            found = [(number, "gone", "", "") for number in vanished]
            found += [
                (n, *change) for n, state in crawled.items() for change in _changes(seen.get(n), state, n in gone)
            ]
            changes += [(site, name(site, number), *change, str(date_of(day))) for number, *change in found]
            seen, gone = seen | crawled, (gone | vanished) - crawled.keys()
    return [folder / str(date_of(day)) for day in range(days)], sorted(changes)


def _move_market(rng, market, unlisted):
    for number, state in market.items():
        if rng.random() < 0.04:
            state = state._replace(price=f"{rng.randrange(10, 60)}.{rng.randrange(100):02}")
        if rng.random() < 0.02:
            state = state._replace(availability="OutOfStock" if state.availability == "InStock" else "InStock")
        market[number] = state
    if rng.random() < 0.4:
        unlisted ^= {rng.choice(sorted(unlisted if len(unlisted) == 3 else market))}


def _changes(before, state, was_gone):
    if before is None:
        return [("new", "", "")]
    differences = [(kind, old, new) for kind, old, new in zip(State._fields, before, state, strict=True) if old != new]
    return [("back", "", "")] * was_gone + differences
