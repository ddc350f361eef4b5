"""Feeds as shops and networks send them."""

import gzip
import json
import zipfile
from datetime import date
from io import BytesIO

import pytest

from raf.crawl import reasons
from raf.crawl.limits import MAX_PAGE_BYTES, MEBIBYTE
from raf.tabular import workbook as workbooks
from raf.tabular.streams import TEXT_BLOCK_BYTES
from tests.crawl.support import html, read_files, warc_record, workbook, zipped

GTINS = ["4006381333931", "4007113204178", "4008024241962"]
RECORDS = [{"id": str(number), "title": f"Kettle {number}", "price": "9.99"} for number in range(2)]
MERCHANT = 'xmlns:g="http://base.google.com/ns/1.0"'
ITEM = "<g:id>{0}</g:id><title>Kettle {0}</title><g:price>9.99</g:price>"


def twice(template):
    return "".join(map(template.format, range(2)))


def rss(items, declaration='<?xml version="1.0"?>'):
    return f"{declaration}<rss {MERCHANT}><channel><title>Alder</title>{items}</channel></rss>"


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.xml", rss(twice(f"<item>{ITEM}</item>"))),
        ("a", "\n " + rss(twice(f"<item>{ITEM}</item>"))),
        ("a.xml.gz", gzip.compress(rss(twice(f"<item>{ITEM}</item>")).encode("utf-16"), mtime=0)),
        ("a.atom", f'<feed xmlns="http://www.w3.org/2005/Atom" {MERCHANT}>{twice(f"<entry>{ITEM}</entry>")}</feed>'),
        ("a.xml", "<range>" + twice('<o id="{0}" price="9.99"><title>Kettle {0}</title></o>') + "</range>"),
        ("a.txt", "id;title;price\n" + twice("{0};Kettle {0};9.99\n")),
        ("a.xls", "id\ttitle\tprice\n" + twice("{0}\tKettle {0}\t9.99\n")),
        ("a.xlsx", workbook(range=[["Our range"], [], list(RECORDS[0]), [0, "Kettle 0", 9.99], [1, "Kettle 1", 9.99]])),
        ("a.json", json.dumps({"products": RECORDS, "tags": [{"id": 1}] * 3})),
        ("a.json", json.dumps({"id": "feed", "name": "Alder", "items": RECORDS}, indent=1)),
        ("a.json", json.dumps({"data": {"products": {"edges": [{"node": record} for record in RECORDS]}}})),
        ("a.json", json.dumps({record["id"]: {"title": record["title"], "price": "9.99"} for record in RECORDS})),
        ("a.json", "".join(json.dumps([record], indent=1) for record in RECORDS)),
        ("a.json", "".join(json.dumps(record, indent=1) for record in RECORDS)),
        ("a.json", "".join(f"[\n{json.dumps(record)}\n,\n]" for record in RECORDS)),
        ("a.jsonl", "// May\n" + "".join(map(json.dumps, RECORDS))),
        ("a.json", f"```json\n{json.dumps(RECORDS, indent=1)}\n```"),
        ("a.jsonl", "\n".join(json.dumps({"page": 1, "products": [record]}) for record in RECORDS)),
    ],
    ids=lambda value: value if len(value) < 10 else "",
)
def test_every_form_of_a_feed_gives_the_same_records(tmp_path, name, content):
    found = read_files(tmp_path, {name: content})
    assert (found.names, found.sites, found.skips) == (["0", "1"], ["a", "a"], [])
    assert found.fields == [{"/title": f"Kettle {number}", "/price": "9.99"} for number in range(2)]


def test_xml_as_shops_write_it(tmp_path):
    item = """<item><g:id>1</g:id><title>Gro&szlig; & klein\x0b ł</title><link>https://a.example/?a=1&b=2</link>
        <description><![CDATA[<p>R&D</p>]]></description><g:shipping><g:price>4.95</g:price></g:shipping>
        <g:product_detail><g:attribute_name>Volume</g:attribute_name><g:attribute_value>1 l</g:attribute_value>
        </g:product_detail><param name="Weight" unit="kg">2</param><price currency="EUR">9.99</price></item>"""
    found = read_files(tmp_path, {"feed.xml": rss(item, '<?xml version="1.0" encoding="ISO-8859-2"?>').encode("l2")})
    assert (found.sites, found.pages[0].url) == (["a.example"], "https://a.example/?a=1&b=2")
    assert found.fields[0] == {
        "/title": "Groß & klein  ł",
        "/link": "https://a.example/?a=1&b=2",
        "/description": "<p>R&D</p>",
        "/shipping/price": "4.95",
        "/Volume": "1 l",
        "/Weight": "2 kg",
        "/price/currency": "EUR",
        "/price/value": "9.99",
    }


def test_an_entity_stays_text(tmp_path):
    (tmp_path / "private.txt").write_text("private")
    entities = f'<!DOCTYPE rss [<!ENTITY a SYSTEM "{(tmp_path / "private.txt").as_uri()}"><!ENTITY b "long">]>'
    found = read_files(tmp_path / "crawl", {"a.xml": rss(f"<item>{ITEM.format('&a;&b;')}</item>", entities)})
    assert found.texts == [["Kettle &a;&b;", "9.99"]]


@pytest.mark.parametrize(
    ("rest", "reason"),
    [
        (lambda: "<item><title>Cut", reasons.DAMAGED),
        (lambda: "<item>" + "<a>" * 100, reasons.TOO_DEEP),
        (lambda: "<item><title>" + "x" * MAX_PAGE_BYTES + "x" * MEBIBYTE, reasons.TOO_LARGE),
    ],
)
def test_xml_is_read_up_to_a_fault(tmp_path, rest, reason):
    found = read_files(tmp_path, {"a.xml": rss(twice(f"<item>{ITEM}</item>") + rest())})
    assert (found.names, found.reasons) == (["0", "1"], {reason: 1})


def test_a_record_with_a_list_is_no_wrapper(tmp_path):
    offers = [{"price": "9", "currency": "EUR"}]
    records = [
        {"product": {"name": "Kettle"}, "offers": offers},
        {"name": "Set", "items": [{"name": "Cup", "sku": "C"}]},
    ]
    found = read_files(tmp_path, {"a.jsonl": "\n".join(map(json.dumps, records))})
    assert found.texts == [["Kettle", "9", "EUR"], ["Set", "Cup", "C"]]


def test_a_wrapped_list_may_be_larger_than_a_record_or_cut_off(tmp_path):
    large = json.dumps({"products": [RECORDS[0] | {"id": number, "text": "x" * MEBIBYTE} for number in range(18)]})
    found = read_files(tmp_path, {"a.json": large, "b.json": json.dumps({"products": RECORDS})[:-20]})
    assert (found.sites, found.reasons) == (["a"] * 18 + ["b"], {reasons.DAMAGED: 1})


def test_a_workbook_s_cells_are_the_text_that_was_meant(tmp_path):
    rows = [
        ["id", "ean", "upc", "price", "weight", "since", "note"],
        [
            7,
            4006381333931,
            (74101234567, "0" * 12),
            (19.9, '#,##0.00 "€"'),
            0.1 + 0.2,
            (date(2026, 1, 5), "d/m/yy"),
            "#N/A",
        ],
    ]
    found = read_files(tmp_path, {"a.xlsx": workbook(offers=rows, notes=[["Call us", "by Friday"], ["or", "not"]])})
    assert found.texts == [["4006381333931", "074101234567", "€19.90", "0.3", "2026-01-05"]]
    assert found.reasons == {reasons.NOT_A_PAGE: 1}


def test_a_workbook_that_is_damaged_or_too_large_is_refused(tmp_path, monkeypatch):
    whole = workbook(offers=[["id", "title"], [1, "Kettle"]])
    with zipfile.ZipFile(BytesIO(whole)) as archive:
        parts = {name: archive.read(name) for name in archive.namelist()}
    broken = {"a.xlsx": whole[:-99], "b.xlsx": zipped(parts | {"xl/worksheets/sheet2.xml": b"<worksheet><sheetData>"})}
    assert read_files(tmp_path / "damaged", broken).reasons == {reasons.DAMAGED: 2}
    monkeypatch.setattr(workbooks, "MAX_SHEET_BYTES", 100)
    assert read_files(tmp_path / "large", {"a.xlsx": whole}).reasons == {reasons.TOO_LARGE: 1}


def test_each_variant_of_a_shopify_product_is_a_record(tmp_path):
    variants = [{"id": 90 + n, "title": size, "option1": size, "price": f"{n + 1}.00"} for n, size in enumerate("SM")]
    products = [
        {"id": 1, "title": "Tee", "vendor": "Northway", "options": [{"name": "Size"}], "variants": variants},
        {"id": 2, "title": "Cap", "variants": [{"id": 95, "title": "Default Title", "price": "5.00"}]},
    ]
    found = read_files(tmp_path, {"a.example/products.json": json.dumps({"products": products})})
    assert found.names == ["90", "91", "95"]
    assert found.fields[1:] == [
        {"/title": "Tee M", "/item_group_id": "1", "/vendor": "Northway", "/Size": "M", "/price": "2.00"},
        {"/title": "Cap", "/price": "5.00"},
    ]


def test_a_variant_with_a_gtin_is_a_record_and_has_only_its_own(tmp_path):
    sizes = [{"size": size, "ean": gtin} for size, gtin in zip("SM", GTINS, strict=False)]
    records = [
        {"id": "1", "name": "Tee", "gtin": GTINS[2], "price": "9", "sizes": sizes},
        {"id": "2", "name": "Cap", "variants": [{"colour": "red"}, {"colour": "blue"}]},
    ]
    found = read_files(tmp_path, {"a.json": json.dumps(records)})
    assert found.names == [f"1#{GTINS[0]}", f"1#{GTINS[1]}", "2"]
    assert found.texts[1] == ["Tee M", "1", "9", "M", GTINS[1]]


def test_shopify_s_table_gives_each_variant_its_product_s_fields(tmp_path):
    table = "Handle,Title,Vendor,Option1 Name,Option1 Value,Variant Price,Image Src\n"
    found = read_files(tmp_path, {"a.csv": f"{table}tee,Tee,Northway,Size,S,1,\ntee,,,,M,2,\ntee,,,,,,x.jpg\n"})
    assert (found.names, found.reasons) == (["tee/S", "tee/M"], {reasons.NOT_A_PAGE: 1})
    assert found.texts[1] == ["Tee M", "tee", "M", "Northway", "tee", "2"]


@pytest.mark.parametrize(
    ("header", "row", "site"),
    [
        ("merchant_name,aw_deep_link", "Alder,https://net.example/click?p=1", "Alder"),
        (
            "merchant_name,aw_deep_link,merchant_deep_link",
            "AB,https://net.example/?p=1,https://a.example/1",
            "a.example",
        ),
        ("Advertiser,url", "Alder Ltd,https://go.net.example/r/1", "Alder Ltd"),
        ("shop,link", "Alder Ltd,https://www.alder.example/1", "alder.example"),
        ("link", "https://go.example/t?a=1&url=https%3A%2F%2Fwww.alder.example%2F1", "alder.example"),
        ("link", "https://go.example/click-12-34", "net"),
        ("aw_deep_link", "https://go.example/p?a=1", "net"),
        ("link", "https://alder.example/click-lock-flooring", "alder.example"),
        ("store,link", "default,https://a.example/1", "a.example"),
        ("seller,url", "Alder,https://market.example/1", "market.example"),
        ("site,link", "https://www.alder.example/,https://net.example/1", "alder.example"),
    ],
)
def test_a_record_belongs_to_its_merchant_and_not_to_the_network(tmp_path, header, row, site):
    assert read_files(tmp_path, {"net.csv": f"title,{header}\nKettle,{row}\n"}).sites == [site]


def test_a_row_without_a_link_stays_in_its_shop(tmp_path):
    rows = "id,title,link\n1,Pot,https://a.example/1\n2,Cup,https://a.example/2\n3,Jug,\n"
    assert read_files(tmp_path, {"feed.csv": rows}).sites == ["a.example"] * 3


@pytest.mark.parametrize("before", [2 * MEBIBYTE, TEXT_BLOCK_BYTES + MEBIBYTE])
@pytest.mark.parametrize("encoding", ["cp1252", "utf-8"])
def test_the_first_accent_may_come_late(tmp_path, before, encoding):
    rows = "".join(f"{number},{'plain ' * 10_000}\n" for number in range(before // 60_000))
    found = read_files(tmp_path, {"a.csv": f"id,title\n{rows}last,Größe – 12 €\n".encode(encoding)})
    assert (found.texts[-1], found.skips) == (["Größe – 12 €"], [])


@pytest.mark.parametrize(
    ("name", "content", "reason"),
    [
        ("a.yaml", "- title: Kettle\n  price: 9.99\n", reasons.UNREAD_FEED),
        ("a.sql", "".join(f"insert into goods values ('A kettle', {gtin});" for gtin in GTINS), reasons.UNREAD_FEED),
        ("a.json", json.dumps({"title": ["Kettle", "Pot"], "x": [[{"price": 1}]]}), reasons.UNREAD_FEED),
        ("a.xls", b"\xd0\xcf\x11\xe0\0", reasons.UNREAD_FEED),
        ("a.ods", zipped({"mimetype": "x"}), reasons.UNREAD_FEED),
        ("seeds.txt", "\n".join(GTINS), reasons.NOT_A_PAGE),
        ("columns.csv", "column,role\nNr,id\n", reasons.NOT_A_PAGE),
        ("labels.csv", "page,attribute,value\n1.html,title,Kettle\n1.html,price,9\n", reasons.NOT_A_PAGE),
        ("README.txt", "The columns are id, title, brand, and more.\nAsk us.\n", reasons.NOT_A_PAGE),
        ("blog.xml", rss("<item><title>News</title><link>https://a.example/</link></item>"), reasons.NOT_A_PAGE),
        ("sitemap.xml", "<urlset><url><loc>https://a.example/</loc></url></urlset>", reasons.NOT_A_PAGE),
    ],
    ids=lambda value: value if len(value) < 14 else "",
)
def test_only_a_file_that_looks_like_a_feed_is_a_loss(tmp_path, name, content, reason):
    found = read_files(tmp_path, {name: content})
    assert (found.names, found.reasons) == ([], {reason: 1})


def test_a_feed_with_the_columns_page_and_model_is_no_truth_file(tmp_path):
    assert read_files(tmp_path, {"a.csv": "page,model,title,price\n1,KT-200,Kettle,9\n"}).texts[0][2] == "Kettle"


def test_a_wacz_s_index_is_no_feed(tmp_path):
    url = "https://a.example/1"
    files = {
        "archive/0.warc": warc_record(url, html()),
        "pages/pages.jsonl": json.dumps({"id": "x", "url": url, "t": 1}),
    }
    found = read_files(tmp_path, {"a.wacz": zipped(files), "b.zip": zipped(files | {"datapackage.json": "{}"})})
    assert (found.names, found.skips) == ([url, url], [])
