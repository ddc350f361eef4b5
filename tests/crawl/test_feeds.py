import gzip
import json
from datetime import date
from decimal import Decimal

import pyarrow
import pytest

from raf.crawl import reasons
from raf.page.parse import field_name
from tests.crawl.support import Reading, json_lines, parquet, read_files

CLEAN = 'id,title,gtin\n7,"Größe 27"", weiß",0074101234567\n8,Wasserkocher für Tee,\n'


def fields(page):
    return list(zip(map(field_name, page.regions.paths), page.regions.texts, strict=True))


def test_a_record_is_named_by_its_id_or_else_its_url_or_else_its_sku(tmp_path):
    records = [
        {"id": 7, "site": "Corner Shop", "url": "https://a.example/1", "title": "Kettle"},
        {"id": None, "URL": "https://www.a.example/2?utm_term=x", "title": "Kettle"},
        {"title": "Kettle", "sku": "K-1", "offer": {"id": "9", "site": "b", "url": "https://b.example"}},
    ]
    found = read_files(tmp_path, {"abc.jsonl": json_lines(*records)})
    assert found.names == ["7", "https://www.a.example/2?utm_term=x", "K-1"]
    assert found.sites == ["Corner Shop", "a.example", "abc"]
    assert fields(found.pages[0]) == [("title", "Kettle")]
    assert [name for name, _ in fields(found.pages[2])] == ["title", "sku", "id", "site", "url"]


def test_a_feed_with_a_common_file_name_belongs_to_its_folder(tmp_path):
    names = ["corner/products.jsonl", "market/part-00000.jsonl", "market/part-00001.jsonl", "www.a.example/tea.jsonl"]
    found = read_files(tmp_path, dict.fromkeys(names, json_lines({"id": "1", "title": "Kettle"})))
    assert found.sites == ["corner", "market", "market", "a.example"]
    assert [site for name in names for site in Reading(tmp_path / name).sites] == found.sites


def test_a_row_of_totals_or_a_note_is_no_site(tmp_path):
    found = read_files(tmp_path, {"all.csv": "id,site,price\n1,a,5\n2,b,6\nTotal,,11\nAs of May,,\n"})
    assert (found.sites, found.reasons) == (["a", "b"], {reasons.NOT_A_PAGE: 1, reasons.BAD_RECORD: 1})


def test_units_and_a_spreadsheet_s_errors_are_no_values(tmp_path):
    found = read_files(tmp_path, {"a.csv": "title,price,weight\n,€,(kg)\nKettle,#DIV/0!,2\n"})
    assert (found.texts, found.reasons) == ([["Kettle", "2"]], {reasons.NOT_A_PAGE: 1})


def test_fields_keep_their_names_and_numbers_their_digits(tmp_path):
    line = (
        '{"id":"1","spec":{"w/h ~":[1.50,{"x":true}],"ean":4006381333931.0,"upc":123456789012345678901234,"no":null}}'
    )
    [page] = read_files(tmp_path, {"a.jsonl": line}).pages
    assert fields(page) == [
        ("w/h ~", "1.50"),
        ("x", "true"),
        ("ean", "4006381333931"),
        ("upc", "123456789012345678901234"),
    ]


def test_a_record_with_html_is_that_page(tmp_path):
    records = [
        {"url": "https://a.example/1", "html": '<meta charset="latin1"><p>Größe', "status": 200},
        {"url": "https://a.example/2", "html": "<p>Gone", "status": 404},
        {"url": "https://a.example/3", "html": None, "fetched": "2026-01-15"},
    ]
    found = read_files(tmp_path, {"a.jsonl.gz": gzip.compress(json_lines(*records).encode())})
    assert (found.texts, found.pages[0].is_record) == ([["Größe"]], False)
    assert found.reasons == {reasons.HTTP_ERROR: 1, reasons.EMPTY: 1}


def test_a_bad_line_costs_only_itself(tmp_path):
    lines = [
        '\ufeff{"id": "1", "title": "Kettle", "price": NaN}',
        "",
        '{"id": "2", "title": "cut',
        "[1, 2]",
        r'{"id": "3\u0000", "ti\u0000tle": "half \ud83d\u0000!\u0000\u0000"}',
        '{"id": "4"}',
    ]
    found = read_files(tmp_path, {"a.jsonl": "\r\n".join(lines)})
    assert (found.names, found.texts) == (["1", "3"], [["Kettle"], ["half \\ud83d\ufffd!"]])
    assert [(skip.reason, skip.where[-9:]) for skip in found.skips] == [
        (reasons.BAD_RECORD, "a.jsonl:3"),
        (reasons.BAD_RECORD, "a.jsonl:4"),
        (reasons.EMPTY, "a.jsonl:6"),
    ]


@pytest.mark.parametrize("name", ["a.json", "a.jsonl"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize(
    "write", [json.dumps, lambda records, **options: "\n".join(json.dumps(record, **options) for record in records)]
)
def test_json_is_read_as_a_list_or_as_lines_in_any_encoding(tmp_path, name, encoding, write):
    records = [{"id": str(number), "title": "Größe und Zubehör"} for number in range(3)]
    found = read_files(tmp_path, {name: write(records, ensure_ascii=False).encode(encoding)})
    assert (found.names, found.texts, found.skips) == (["0", "1", "2"], [["Größe und Zubehör"]] * 3, [])


@pytest.mark.parametrize("size", [37, 41, 400])
def test_shards_of_json_lines_read_each_record_once(tmp_path, size):
    lines = json_lines(*({"id": f"{number:02}", "title": "x" * (number % 3 * 40 + 16)} for number in range(50)))
    found = read_files(tmp_path, {"a.jsonl": lines}, size)
    assert len(found.shards) > 3
    assert (found.names, found.skips) == ([f"{number:02}" for number in range(50)], [])


@pytest.mark.parametrize(
    "saved",
    [
        CLEAN,
        CLEAN.encode("utf-8-sig"),
        CLEAN.encode("cp1252"),
        CLEAN.replace("\n", "\r"),
        CLEAN.replace("id,", " ID ,"),
        f"Our range, January\n,,\n{CLEAN},,\n\nid,title,gtin\n",
        'sep=;\r\nid;title;gtin\r\n7;"Größe 27"", weiß";0074101234567\r\n8;Wasserkocher für Tee\r\n',
        'id\ttitle\tgtin\n7\tGröße 27", weiß\t0074101234567\n8\tWasserkocher für Tee\t\n'.encode("utf-16"),
        'id,title,gtin\n7,"Größe 27"", weiß","=""0074101234567"""\n8,Wasserkocher für Tee,\n',
    ],
)
def test_a_csv_feed_as_a_spreadsheet_saves_it(tmp_path, saved):
    found = read_files(tmp_path, {"shop.csv": saved})
    assert (found.names, found.sites, found.skips) == (["7", "8"], ["shop"] * 2, [])
    assert list(map(fields, found.pages)) == [
        [("title", 'Größe 27", weiß'), ("gtin", "0074101234567")],
        [("title", "Wasserkocher für Tee")],
    ]


def test_a_list_of_titles_is_a_feed(tmp_path):
    found = read_files(tmp_path, {"a.csv": "title\nKettle, red\nPot\n"})
    assert (found.texts, found.reasons) == ([["Pot"]], {reasons.BAD_RECORD: 1})


def test_a_csv_feed_may_hold_pages(tmp_path):
    feed = 'url,html\nhttps://a.example/1,"<meta charset=""latin1"">\n<p>Größe; a; b; c\n"\n'
    assert read_files(tmp_path, {"a.csv": feed}).texts == [["Größe; a; b; c"]]


def test_a_stray_quote_is_text_between_tabs_and_swallows_no_other_row(tmp_path):
    rows = 'id\ttitle\n1\t"Best" kettle\n2\t"Pot\n3\tCup\n'
    found = read_files(tmp_path, {"a.tsv": rows, "b.csv": rows.replace("\t", ",")})
    assert (found.texts, found.reasons) == ([['"Best" kettle'], ['"Pot'], ["Cup"], ["Cup"]], {reasons.BAD_RECORD: 2})


def test_a_bad_row_is_reported_with_its_line(tmp_path):
    found = read_files(tmp_path, {"a.csv": 'id,title\n1,Kettle, red\n2,Pot\n3,"Cup\n'})
    assert found.names == ["2"]
    assert [(skip.where[-7:], skip.detail[:8]) for skip in found.skips] == [
        ("a.csv:2", "3 cells "),
        ("a.csv:4", "a quoted"),
    ]


@pytest.mark.parametrize("rounded", ["4,00638E+12", "4E+12", "4.00638e+12", "4.0063813E12"])
def test_rounded_numbers_are_left_out_and_reported(tmp_path, rounded):
    found = read_files(tmp_path, {"a.csv": f"id;title;ean\n1;Kettle;{rounded}\n2;Pot;{rounded}\n"})
    assert found.texts == [["Kettle"], ["Pot"]]
    [skip] = found.skips
    assert skip.reason == reasons.ROUNDED
    assert f"ean is {rounded} in line 2" in skip.detail


@pytest.mark.parametrize("cell", ["4.006381333931E+12", "4.006381333931E12", "4.0063813339E12", "1E+06", "4E12"])
def test_a_cell_with_an_exponent_that_is_no_rounded_long_number_is_kept(tmp_path, cell):
    found = read_files(tmp_path, {"a.csv": f"id,title,ean\n1,Kettle,{cell}\n"})
    assert (found.texts, found.skips) == ([["Kettle", cell]], [])


def test_a_csv_feed_without_a_header_is_refused(tmp_path):
    [skip] = read_files(tmp_path, {"a.csv": "Kettle,4006381333931\nPot,4006381333948\n"}).skips
    assert "add a header" in skip.detail


def test_parquet_columns_of_any_type_become_fields(tmp_path):
    columns = {
        "id": [7],
        "ean": [4006381333931.0],
        "price": [Decimal("12.50")],
        "rating": [float("nan")],
        "since": [date(2026, 1, 15)],
        "photo": [b"\x89PNG"],
        "spec": [{"colour": ["red", None]}],
        "more": pyarrow.array([[("Volume", "1 l")]], pyarrow.map_(pyarrow.string(), pyarrow.string())),
    }
    [page] = read_files(tmp_path, {"a.parquet": parquet(pyarrow.table(columns))}).pages
    assert page.name == "7"
    assert fields(page) == [
        ("ean", "4006381333931"),
        ("price", "12.50"),
        ("since", "2026-01-15"),
        ("colour", "red"),
        ("Volume", "1 l"),
    ]


def test_a_32_bit_float_gives_no_more_digits_than_it_has(tmp_path):
    numbers = {"ean": 4006384238608.0, "price": 24990000.0, "weight": None, "rating": float("inf")}
    columns = {name: pyarrow.array([number], pyarrow.float32()) for name, number in numbers.items()}
    [page] = read_files(tmp_path, {"a.parquet": parquet(pyarrow.table(columns))}).pages
    assert fields(page) == [("ean", "4.006384E+12"), ("price", "24990000")]


def test_parquet_is_split_by_row_group_and_damage_is_reported(tmp_path):
    feed = parquet(pyarrow.table({"html": [b"<p>Kettle %d" % number for number in range(50)]}), row_group_size=5)
    found = read_files(tmp_path, {"a.parquet": feed, "b.parquet": feed[:-50]}, size=300)
    assert len(found.shards) > 3
    assert (found.texts, found.reasons) == ([[f"Kettle {row}"] for row in range(50)], {reasons.DAMAGED: 1})
    assert len(set(found.names)) == 50


@pytest.mark.parametrize(
    ("title", "encoding"),
    [
        *((title, "cp1252") for title in ("Kettle £9", "Tank 2 m³", "½ l ± 2 µm", "Pot ø 5 cm ¥5", "„Weiß“ Größe")),
        ("Czajnik żółty, łyżka stołowa", "cp1250"),
        ("Rychlovarná konvice černá, příslušenství", "cp1250"),
        ("Чайник электрический", "cp1251"),
        ("電気ケトル ホワイト", "cp932"),
        ("电热水壶 不锈钢", "gbk"),
    ],
)
def test_a_feed_in_a_code_page_keeps_its_signs_and_letters(tmp_path, title, encoding):
    found = read_files(tmp_path, {"a.csv": f"id;title\n1;{title}\n".encode(encoding)})
    assert found.texts == [[title]]


@pytest.mark.parametrize("top", ["id,title\n1,Größe\n", "\ufeffid,title\n1,Grün\n"])
def test_a_cut_character_spoils_no_other_in_a_utf8_feed(tmp_path, top):
    found = read_files(tmp_path, {"a.csv": top.encode() + b"2,Caf\xc3\n"})
    assert found.texts == [[top.split(",")[-1].strip()], ["Caf\ufffd"]]


@pytest.mark.parametrize("units", [",,kWh,in EUR", "-,-,[W],€/kg", ",,(Stück),PLN", ",,mAh,zł"])
def test_a_row_of_units_under_the_header_is_no_record(tmp_path, units):
    found = read_files(tmp_path, {"a.csv": f"id,title,power,price\n{units}\n1,Bar,2,3\n"})
    assert (found.names, found.reasons) == (["1"], {"not a page": 1})
