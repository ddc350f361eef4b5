"""Five made-up shops, crawled once a day. It imports nothing of RAF, so every release gets the same files."""

import csv
import json

GOODS = ("speaker", "router", "monitor", "kettle", "toaster", "lamp", "heater", "blender")
BRANDS = ("Tavex", "Kiran", "Lumex")
NAMELESS = "Gift box for the kitchen"
"""Only a reviewer can tell that this row of dogwood.example is birch.example's kettle."""


def title(number):
    return f"{BRANDS[number % 3]} {'NRFPEXKG'[number]}VB-{2031 + 517 * number} {GOODS[number]}"


def price(number, day):
    """The speaker gets cheaper each day."""
    return f"{40 + 10 * number - (day if number == 0 else 0)}.50"


def write_day(parent, day):
    folder = parent / f"2024-05-{day:02}"
    records = [_record(number, day) for number in range(len(GOODS))]
    numbered = [{"id": f"{number + 1}", **record} for number, record in enumerate(records)]
    nameless = dict.fromkeys(records[0], "") | {"title": NAMELESS, "price": "70.50", "currency": "EUR"}
    _write_feed(folder / "birch.example.csv", numbered)
    _write_feed(folder / f"cedar-{folder.name}.csv", numbered)
    # From the third day on, no row of this feed has the number that it had.
    _write_feed(folder / "dogwood.example.csv", [*records, nameless] if day < 3 else [nameless, *records])
    _write_feed(folder / "feeds" / "elm.csv", numbered)
    (folder / "alder.warc").write_bytes(b"".join(_response(record, folder.name) for record in records))
    return folder


def _record(number, day):
    digits = f"40856327{number * 1237 + 11:04}"
    check = -sum(int(digit) * (3 if place % 2 else 1) for place, digit in enumerate(digits)) % 10
    brand, part, _ = title(number).split()
    facts = {"title": title(number), "brand": brand, "mpn": part, "ean": f"{digits}{check}"}
    return facts | {"weight": f"{number + 1} kg", "price": price(number, day), "currency": "EUR"}


def _write_feed(path, records):
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open("w", newline="") as file:
        writer = csv.DictWriter(file, list(records[0]))
        writer.writeheader()
        writer.writerows(records)


def _response(record, date):
    offer = {"@type": "Offer", "price": record["price"], "priceCurrency": "EUR"}
    product = {"@context": "https://schema.org", "@type": "Product", "name": record["title"], "offers": offer}
    markup = json.dumps(product | {"gtin13": record["ean"], "mpn": record["mpn"]})
    html = (
        f'<html><head><title>{record["title"]}</title><script type="application/ld+json">{markup}</script></head>'
        f'<body><h1>{record["title"]}</h1><p class="price">€{record["price"]}</p></body></html>'
    )
    http = f"HTTP/1.1 200 OK\r\nContent-Type: text/html; charset=utf-8\r\n\r\n{html}".encode()
    head = (
        f"WARC/1.0\r\nWARC-Type: response\r\nWARC-Target-URI: https://alder.example/p/{record['mpn']}\r\n"
        f"WARC-Date: {date}T06:00:00Z\r\nContent-Type: application/http\r\nContent-Length: {len(http)}\r\n\r\n"
    )
    return head.encode() + http + b"\r\n\r\n"
