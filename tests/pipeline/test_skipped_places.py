"""An entry that the parser refuses is listed by its file and line, like one that the reader refuses."""

import csv
import json

import pyarrow
import pyarrow.parquet

import raf

BLANK_PAGE = "<html><body></body></html>"


def test_in_every_format(tmp_path):
    crawl, records = tmp_path / "crawl", [{"id": "1", "title": "A kettle"}, {"id": "2", "title": " "}]
    (crawl / "shop").mkdir(parents=True)
    (crawl / "shop" / "blank.html").write_text(BLANK_PAGE)
    (crawl / "a.jsonl").write_text("\n".join(map(json.dumps, records)))
    (crawl / "b.json").write_text(json.dumps(records))
    (crawl / "c.csv").write_text(f"id,title,html\n1,,<p>A kettle\n2,,{BLANK_PAGE}\n")
    pyarrow.parquet.write_table(pyarrow.Table.from_pylist(records), crawl / "d.parquet")
    response = f"HTTP/1.1 200 OK\r\nContent-Type: text/html\r\n\r\n{BLANK_PAGE}"
    head = f"WARC-Type: response\r\nWARC-Target-URI: http://e.example/p\r\nContent-Length: {len(response)}"
    (crawl / "e.warc").write_text(f"WARC/1.0\r\n{head}\r\n\r\n{response}\r\n\r\n", newline="")

    raf.link(crawl, tmp_path / "out", workers=1)

    with (tmp_path / "out" / "skipped.csv").open() as file:
        assert sorted(row["where"].removeprefix(f"{crawl}/") for row in csv.DictReader(file)) == [
            "a.jsonl:2",
            "b.json, record 2",
            "c.csv:3",
            "d.parquet, row 2",
            "e.warc at offset 0: http://e.example/p",
            "shop/blank.html",
        ]
