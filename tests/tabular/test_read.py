import pytest

from raf.errors import RafError
from raf.tabular.read import read_seeds, read_table
from raf.values.tokens import normalise_identifier
from tests.crawl.support import workbook

COLUMNS = ["page", "attribute", "value"]
CLEAN = 'page,attribute,value\na/1.html,size,"Größe 1,5; weiß"\na/2.html,gtin,0074101234567\n'
SEEDS = ["0074101234567", "KT 200/B"]


@pytest.fixture
def save(tmp_path):
    def save(content):
        (path := tmp_path / "file.csv").write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    return save


@pytest.mark.parametrize(
    "saved",
    [
        CLEAN,
        CLEAN.encode("utf-8-sig"),
        CLEAN.encode("cp1252"),
        pytest.param(
            workbook(
                labels=[
                    ["Labels"],
                    COLUMNS,
                    ["a/1.html", "size", "Größe 1,5; weiß"],
                    ["a/2.html", "gtin", (74101234567, "0" * 13)],
                ]
            ),
            id="workbook",
        ),
        CLEAN.replace("\n", "\r\n").encode("utf-16"),
        CLEAN.replace("\n", "\n,,\n\n"),
        CLEAN.replace("page,attribute,value", " Page , ATTRIBUTE,Value,,"),
        f"Labels for January\nby page, with a value\n\n{CLEAN}",
        f"```csv\n{CLEAN}```\n",
        CLEAN + CLEAN.partition("\n")[0],
        'sep=;\nValue;Note;Page;Attribute\n"Größe 1,5; weiß";;a/1.html;size\n0074101234567;x;a/2.html;gtin',
        "page\tattribute\tvalue\na/1.html\tsize\tGröße 1,5; weiß\na/2.html\tgtin\t0074101234567\n",
    ],
)
def test_a_table_as_a_spreadsheet_saves_it(save, saved):
    assert read_table(save(saved), COLUMNS, optional=["site"]) == [
        {"page": "a/1.html", "attribute": "size", "value": "Größe 1,5; weiß"},
        {"page": "a/2.html", "attribute": "gtin", "value": "0074101234567"},
    ]


@pytest.mark.parametrize(
    ("saved", "message"),
    [
        ("", "is empty"),
        ("page;attribute;text\n", "no column value.* line 1 has: page, attribute, text"),
        ("page,attribute,value,Value\n", "two columns are named value"),
        (f"{CLEAN}a/3.html,price,1,50\n", "line 4: 4 cells under 3 columns"),
        (f'{CLEAN}a/3.html,size,"27\na/4.html,size,28\n', "line 4: a quoted cell is not closed"),
        (
            f"{CLEAN}a/3.html,gtin,4.00638E+12\n",
            r"line 4: 4.00638E\+12 is a long number that a spreadsheet has rounded",
        ),
        (b"PK\x03\x04", "Save the sheet as CSV"),
    ],
)
def test_a_table_that_cannot_be_read_safely_gets_its_cause(save, saved, message):
    with pytest.raises(RafError, match=message):
        read_table(save(saved), COLUMNS)


def test_a_missing_file_is_named(tmp_path):
    with pytest.raises(RafError, match=r"Cannot read .*gone.csv: No such file"):
        read_table(tmp_path / "gone.csv", COLUMNS)


@pytest.mark.parametrize(
    "saved",
    [
        "0074101234567\nKT 200/B\n",
        "\ufeff# best sellers, January\r\n 0074101234567 \r\n\r\nKT 200/B\r\n0074101234567",
        "0074101234567, KT 200/B",
        "0074101234567;;\nKT 200/B;;\n",
        "Identifier\n0074101234567\nKT 200/B\n",
        "Seeds\n\nID;Name;EAN;Part Number\n1;Kettle, red;0074101234567;\n2;Pot;;KT 200/B\n",
        "note,id\nred,0074101234567\n,KT 200/B\n",
        '="0074101234567"\nKT 200/B\n',
    ],
)
def test_seeds_as_a_list_or_a_table(save, saved):
    assert read_seeds(save(saved)) == SEEDS


@pytest.mark.parametrize(
    ("saved", "message"),
    [
        ("KT-200\n4.00638E+12\n", "line 2: .* rounded"),
        ("KT-200\n4,00638E+12\n", "line 2: .* rounded"),
        ("ean\n4,00638E+12\n", "line 2: .* rounded"),
        ("ean\n4.0063813E12\n", "line 2: .* rounded"),
        ("ean\n4.0063813e12\n", "line 2: .* rounded"),
        ("ean\n4.00638E+012\n", "line 2: .* rounded"),
        ("ean\n4,006,381,333,931\n", "line 2: .*thousands"),
        ("Kettle,4006381333931\nPot,4006381333948\n", "line 1 has several cells"),
        ("gtin\n\n", "holds no identifiers"),
    ],
)
def test_seeds_that_cannot_be_read_safely_get_their_cause(save, saved, message):
    with pytest.raises(RafError, match=message):
        read_seeds(save(saved))


@pytest.mark.parametrize(
    "saved", ["4,006381333931E+12\n", "4006381333931,0\n", "4,006,381,333,931\n", 'ean\n"4,006,381,333,931"\n']
)
def test_a_seed_with_commas_in_it_is_one_gtin(save, saved):
    assert [normalise_identifier(seed) for seed in read_seeds(save(saved))] == ["04006381333931"]
