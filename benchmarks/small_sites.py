"""What each site costs: `python -m benchmarks.scale --small-shops [--records FOLDER]`, with one worker on SQLite.

Shops of one page each sell one of the same three products. A folder of records is linked as it is, and then with
each record as a site of its own.
"""

import json
from collections.abc import Iterable, Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.measure import Targets, Usage, measure_raf

FEW_SHOPS, MANY_SHOPS = 300, 6000

PRODUCTS = (
    ("Norvik KX-4410 Cordless Drill 18 V", "4006381333931", "KX-4410", 129),
    ("Halden TR-820B Espresso Machine 1.5 l", "5901234123457", "TR-820B", 349),
    ("Ostrel WM-77 Wireless Headphones Black", "8712345678906", "WM-77", 89),
)

Record = dict[str, str]


def measure_small_sites(records: Path | None) -> Targets:
    with TemporaryDirectory() as scratch:
        folder = Path(scratch)
        _link(f"{FEW_SHOPS:,} one-page shops", _write(folder / "few", _one_page_shops(FEW_SHOPS)), folder / "few-out")
        name = f"{MANY_SHOPS:,} one-page shops"
        many = _link(name, _write(folder / "many", _one_page_shops(MANY_SHOPS)), folder / "many-out")
        if records:
            _link("The records as they are", records, folder / "records-out")
            _link("Each record as a site", _write(folder / "apart", _each_as_a_site(records)), folder / "apart-out")
    targets = Targets()
    targets.at_most(f"Largest process at {name}, MB", many.peak_mb, 600)
    targets.at_most(f"CPU time at {name}, s", many.cpu, 20)
    return targets


def _one_page_shops(count: int) -> Iterator[Record]:
    for shop in range(count):
        title, gtin, part_number, price = PRODUCTS[shop % len(PRODUCTS)]
        table = f"<table><tr><th>EAN</th><td>{gtin}</td></tr><tr><th>MPN</th><td>{part_number}</td></tr></table>"
        body = f"<h1>{title}</h1><p class=price>${price + shop % 20}.99</p>{table}"
        html = f"<html><head><title>{title}</title></head><body>{body}</body></html>"
        yield {"url": f"https://shop{shop}.example/product", "html": html}


def _each_as_a_site(folder: Path) -> Iterator[Record]:
    lines = (line for file in sorted(folder.glob("*.jsonl")) for line in file.read_bytes().splitlines())
    return (json.loads(line) | {"site": f"shop{number}.example"} for number, line in enumerate(lines))


def _write(folder: Path, records: Iterable[Record]) -> Path:
    folder.mkdir()
    with (folder / "crawl.jsonl").open("w") as file:
        file.writelines(f"{json.dumps(record)}\n" for record in records)
    return folder


def _link(name: str, crawl: Path, out: Path) -> Usage:
    usage = measure_raf("link", crawl, "--out", out, "--workers", 1)
    print(f"{name}: CPU {usage.cpu:.1f} s, largest process {usage.peak_mb:.0f} MB")
    print(*(f"  {line}" for line in usage.output.splitlines() if line.startswith(("Read", "Linked"))), sep="\n")
    return usage
