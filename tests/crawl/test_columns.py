import json

import pytest

from raf.crawl.feeds.column_rules import ColumnRule, read_column_rules
from raf.errors import RafError
from raf.values.roles import field_roles
from tests.crawl.support import json_lines, read_files

GTINS = ["4006381333931", "4007113204178", "4008024241962", "4008935279757"]
ROLES = ["sku", "title", "brand", "gtin", "price", "colour", "availability"]


def unnamed(count=4):
    return [
        {
            "c1": f"Brevik kettle {number}",
            "c2": GTINS[number % 4],
            "c3": f"https://a.example/{number}",
            "c4": f"https://a.example/{number}.jpg",
            "c5": f"{number + 1},99 €",
            "Versand": "4,95 €",
            "c6": "out of stock",
            "c7": "refurbished",
            "c8": "12.50",
        }
        for number in range(count)
    ]


@pytest.mark.parametrize(
    "header",
    [
        "SKU;Product Name;Manufacturer;Barcode;Price (EUR);Color;Stock status",
        "Art.-Nr.;Artikelbezeichnung;Hersteller;EAN-Code;Preis (brutto);Farbe;Verfügbarkeit",
        "Référence;Nom du produit;Marque;Code-barres;Prix TTC;Couleur;Disponibilité",
        "REFERENCIA;Nombre;Marca;Codigo de barras;Precio;Color;Disponibilidad",
        "Kod produktu;Nazwa produktu;Producent;Kod EAN;Cena;Kolor;Dostępność",
        "Артикул;Наименование;Бренд;Штрихкод;Цена;Цвет;Наличие",
        "商品コード;商品名;ブランド;JANコード;価格;カラー;g:availability",
    ],
)
def test_columns_are_known_by_their_usual_names(tmp_path, header):
    found = read_files(tmp_path, {"a.csv": f"{header}\nK-1;Kettle;Brevik;{GTINS[0]};9,99;red;in stock\n"})
    assert list(found.roles[0].values()) == ROLES
    assert found.names == ["K-1"]
    assert list(found.fields[0]) == [f"/{name}" for name in header.split(";")]


@pytest.mark.parametrize(
    "path",
    ["/shipping/price", "/related/gtin", "/Price (net)", "/Preis (kg)", "/unit_price", "/seller/id", "/spec/name"],
)
def test_a_field_about_something_else_has_no_role(path):
    assert field_roles((path,)) == {}


def test_columns_with_other_names_are_known_by_their_values(tmp_path):
    found = read_files(tmp_path, {"feed.json": json.dumps(unnamed())})
    roles = {"/c1": "title", "/c2": "gtin", "/c3": "url", "/c5": "price", "/c6": "availability", "/c7": "condition"}
    assert found.roles[0] == dict(found.pages[0].roles) | {"/c3": "url"} == roles
    assert (found.names[0], found.sites[0]) == ("https://a.example/0", "a.example")


def test_of_two_columns_that_fit_a_role_neither_gets_it(tmp_path):
    found = read_files(tmp_path, {"a.json": json.dumps([record | {"c9": "1,00 €"} for record in unnamed()])})
    assert "price" not in found.roles[0].values()


def test_every_shard_of_a_feed_knows_the_same_columns(tmp_path):
    files = {"a.jsonl": json_lines(*unnamed(6))}
    split = read_files(tmp_path, files, size=300)
    assert len(split.shards) > 3
    assert split.captures == read_files(tmp_path, files).captures


def test_rules_overrule_names_and_values(tmp_path):
    record = {"id": "1", "nr": "K-1", "name": "Sale!", "text": "Kettle", "ean": GTINS[0], "a": {"cost": "5", "vk": "9"}}
    rules = [
        ColumnRule("NR", "id"),
        ColumnRule("name", "other"),
        ColumnRule("text", "title"),
        ColumnRule("a.cost", "ignore"),
        ColumnRule("ean", "sku", feed="b*.jsonl"),
    ]
    files = dict.fromkeys(("a.jsonl", "b.jsonl"), json_lines(record))
    found = read_files(tmp_path, files, columns=rules)
    assert found.names == ["K-1", "K-1"]
    assert found.fields[0] == {"/id": "1", "/name": "Sale!", "/text": "Kettle", "/ean": GTINS[0], "/a/vk": "9"}
    assert [roles["/ean"] for roles in found.roles] == ["gtin", "sku"]
    assert found.pages[0].roles == (("/name", "other"), ("/text", "title"))
    assert found.captures[0].digest != found.captures[1].digest


def test_rules_are_read_as_people_type_them(tmp_path):
    (path := tmp_path / "columns.csv").write_text("Role;Column;Feed\nSale Price;Aktion;\nEAN;Code;alder\ncolor;F;\n")
    assert read_column_rules(path) == (("Aktion", "sale_price", ""), ("Code", "gtin", "alder"), ("F", "colour", ""))


@pytest.mark.parametrize(
    ("rows", "message"),
    [("a,cost", "line 2: 'cost' is no role. Choose from id, "), ("a,gtin\nA,mpn", "line 3: A has another role")],
)
def test_a_bad_rule_is_named(tmp_path, rows, message):
    (path := tmp_path / "columns.csv").write_text(f"column,role\n{rows}\n")
    with pytest.raises(RafError, match=message):
        read_column_rules(path)
