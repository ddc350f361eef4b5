"""However a shop's feeds are named, cut and numbered, each entry ends as a page, a skip or an older capture."""

import csv
import gzip
import io
import json
from random import Random

import pytest

import raf
from raf.values.gtin import check_digit
from tests.crawl.support import json_lines

SHOPS = ["alder", "birch", "cedar"]
DAYS = ["2024-05-01", "2024-05-02"]
THINGS = ["kettle", "lamp", "drill", "router", "toaster", "fan"]
PATHS = [
    "feeds/{shop}-{day}-part{part}",
    "{shop}/{day}/products_{part}",
    "{day}/{shop}/export/{range}",
    "{shop}/{range}_{day}",
]
NAMINGS = {
    "counted from 1 in each file": lambda row, number: {"id": str(row)},
    "shared by variants": lambda row, number: {"id": str(number // 3)},
    "by SKU": lambda row, number: {"sku": f"S{number}"},
    "not at all": lambda row, number: {},
}


def as_csv(records):
    writer = csv.DictWriter(text := io.StringIO(), list(records[0]))
    writer.writeheader()
    writer.writerows(records)
    return f"{text.getvalue()}{'x,' * 9}\n".encode(), 1


def as_xml(records):
    items = ("".join(f"<{name}>{value}</{name}>" for name, value in record.items()) for record in records)
    return f"<products>{''.join(f'<item>{item}</item>' for item in items)}</products>".encode(), 0


# Each gives the file, and how many bad entries it has put in.
FORMATS = {
    ".csv": as_csv,
    ".xml": as_xml,
    ".json": lambda records: (json.dumps({"products": [*records, 7]}).encode(), 1),
    ".jsonl.gz": lambda records: (gzip.compress(json_lines(*records).encode()), 0),
}


def shop_feeds(random, shop):
    path, naming, has_gtins = random.choice(PATHS), random.choice(list(NAMINGS.values())), random.random() < 0.5
    for day in DAYS[: random.randint(1, 2)]:
        numbers = random.sample(range(12), random.randint(6, 12))
        for part, name in enumerate(["kitchen", "garden"]):
            records = []
            for row, number in enumerate(numbers[part::2], 1):
                gtin = f"4007113{number * 7919:05}"
                record = {"title": f"Brevik KT-{100 + number} {THINGS[number % 6]}", "price": random.randint(5, 99)}
                records.append(naming(row, number) | record | ({"ean": gtin + check_digit(gtin)} if has_gtins else {}))
            yield path.format(shop=shop, day=day, part=part, range=name), records


@pytest.mark.parametrize("seed", range(8))
def test_no_entry_is_lost(tmp_path, seed):
    random, offered, entries = Random(seed), set(), 0
    for shop in SHOPS:
        for name, records in shop_feeds(random, shop):
            ending = random.choice(list(FORMATS))
            content, bad = FORMATS[ending](records)
            (path := tmp_path / "crawl" / (name + ending)).parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(content)
            offered |= {(shop, record["title"]) for record in records}
            entries += len(records) + bad

    summary = raf.link(tmp_path / "crawl", tmp_path / "out", workers=1)

    with (tmp_path / "out" / "links.csv").open() as file:
        rows = list(csv.DictReader(file))
    assert {(row["site"], row["title"]) for row in rows} == offered
    assert len({(row["site"], row["page"]) for row in rows}) == len(rows)
    assert len(rows) + summary.reading.older + sum(summary.reading.skipped.values()) == entries
