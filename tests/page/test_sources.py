import pytest
from lxml import etree

from raf.page.parse import parse_html
from raf.page.sources import group_sources
from raf.page.summary import summarise
from tests.discover.support import code, coded_title, html


def sources(pages):
    return group_sources([summarise(page) for page in pages])


def test_templates_and_categories_make_sources():
    pages = [html("a", f"{kind}/{n}", coded_title(n)) for kind in ("kettles", "drills") for n in range(12)]
    pages += [html("a", "rare/1", coded_title(50))]
    other = "<main id='new'><h2>{}</h2><ul class='facts'><li>Steel</li></ul><em>Sale</em></main>"
    pages += [parse_html("a", f"n{n}", f"a/n{n}", "", other.format(coded_title(n))) for n in range(3)]

    found = {source.key: len(source.pages) for source in sources(pages)}

    assert found == {"a/1": 1, "a/1/drills": 12, "a/1/kettles": 12, "a/2": 3}


def test_a_product_s_name_in_the_address_is_no_category():
    pages = [html("a", n, coded_title(n), url=f"https://a.example/name-{max(n, 10)}/dp/{n}") for n in range(40)]
    assert len(sources(pages)) == 1


def test_what_the_site_writes_in_every_title_is_cut():
    text = "<title>Shop.com: {} - Free delivery | Shop</title>"
    [source] = sources([parse_html("a", str(n), str(n), "", text.format(coded_title(n))) for n in range(5)])
    assert [page.title for page in source.pages] == [coded_title(n) for n in range(5)]


@pytest.mark.parametrize(
    "row",
    [
        "<table><tr><td>Mfg Part#:</td><td>{}</td></tr></table>",
        "<ul><li><b>Model</b>: {}</li></ul>",
        "<p>Colour: red | Part no.: {}</p>",
        '<p>It\'s "the" part:&nbsp;{}</p>',
        "<h3>A sentence that is far too long to be anybody's label</h3><span class='n-1'>{}</span>",
    ],
)
def test_each_column_s_xpath_selects_its_text_although_rows_shift(row):
    texts = [
        f"<body>{'<p>Sale</p>' * (n % 3)}<h1>Kettle {'abcdefghijkl'[n]}</h1>{row.format(code(n))}" for n in range(12)
    ]

    [source] = sources([parse_html("a", str(n), str(n), "", text) for n, text in enumerate(texts)])

    [column] = [column for column in source.columns if column.place.kind != "title"]
    assert column.texts == [code(n) for n in range(12)]
    assert all(code(n) in etree.HTML(text).xpath(column.place.xpath)[0] for n, text in enumerate(texts))
