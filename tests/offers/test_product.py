import pytest
from hypothesis import given, settings

from raf.offers.pages import html_offers
from raf.offers.records import record_offer
from raf.offers.wrappers import Sampled, learn_wrappers
from raf.page.parse import parse_record
from raf.wrappers.export import product_rows
from raf.wrappers.text import squash
from tests.wrappers.helpers import page, pairs_by_xpath
from tests.wrappers.test_wrappers import ELEMENTS

LAYOUTS = [
    ("<table>{}</table>", "<tr><td>{}</td><td>{}</td></tr>"),
    ("<table>{}</table>", "<tr class={parity}><th><b>{}:</b></th><td><span>{}</span></td></tr>"),
    ("<dl>{}</dl>", "<dt>{}</dt><dd>{}</dd>"),
    ("<ul>{}</ul>", "<li>{}: {}</li>"),
    ("<ul>{}</ul>", "<li><b>{}</b>: {}</li>"),
    ("<div class=s>{}</div>", "<div><span>{}</span><span>{}</span></div>"),
    ("<p>{}</p>", "<strong>{}</strong> {}<br>"),
]
FURNITURE = (
    "<div class=end><table><tr><td>Monday</td><td>9-5</td></tr><tr><td>Tuesday</td><td>9-6</td></tr>"
    "<tr><td>Friday</td><td>9-4</td></tr></table></div>"
)


def specification(n):
    pairs = [("Colour", "Black"), ("Height", f"{20 + n} cm"), ("Ratio", f"16:{n}"), ("Bulb", f"E{n}"), ("Plug", "Yes")]
    return (*pairs, ("Weight", f"{n}.5 kg"), *[("Dimmer", f"{n} steps")] * (n % 2))


def title(n):
    return f"{('Lumo', 'Karvex')[n % 2]} Desk Lamp L{n}00"


def lamp(n, layout=LAYOUTS[0], head=""):
    rows = "".join(layout[1].format(*pair, parity=("odd", "even")[i % 2]) for i, pair in enumerate(specification(n)))
    related = "".join(f"<li><a href=/p>{title(n + k)}</a><b>${n + k}.10</b></li>" for k in (1, 2, 3))
    return (
        f"<html><head><title>{title(n)} - Shop</title>{head}</head><body><h1>{title(n)}</h1>"
        f"<p class=by>by <a href=/b>{title(n).split()[0]}</a></p><s>$99.00</s><span class=price>${n + 10}.50</span>"
        f"<p><span>SKU:</span> <span>{n}77</span></p><div id=spec>{layout[0].format(rows)}</div>"
        f"<ol class=also>{related}</ol>{FURNITURE}</body></html>"
    )


def apply_wrappers(wrappers, page, title):
    return html_offers(page, title, wrappers)[0]


def learnt(htmls):
    return learn_wrappers([Sampled(page(html), title(n)) for n, html in enumerate(htmls)])


@pytest.mark.parametrize("layout", LAYOUTS)
def test_each_layout_gives_its_pairs_and_nothing_else(layout):
    wrappers = learnt([lamp(n, layout) for n in range(6)])
    found = apply_wrappers(wrappers, page(lamp(9, layout)), "")
    assert (found.title, found.brand, found.price_text, found.currency) == (title(9), "Karvex", "19.50", "$")
    assert found.specifications == specification(9)
    exported = [
        squash("".join(texts))
        for row in product_rows("shop.example", "source", wrappers)
        if row.names_xpath
        for texts in pairs_by_xpath(lamp(9, layout), row.xpath, row.names_xpath)
    ]
    assert sorted(exported) == sorted(squash(name + value) for name, value in specification(9))


def test_one_page_is_enough_for_a_table():
    assert apply_wrappers(learnt([lamp(0)]), page(lamp(0)), "").specifications == specification(0)


def test_markup_goes_first_and_teaches_the_pages_that_lack_it():
    def markup(n):
        return (
            '<script type="application/ld+json">{"@context": "https://schema.org", "@type": "Product",'
            f'"name": "{title(n)}", "brand": "Ostrel", "offers": {{"price": {n + 10}.5, "priceCurrency": "CAD"}},'
            '"additionalProperty": [{"@type": "PropertyValue", "name": "Shade", "value": "Linen"}]}</script>'
        )

    wrappers = learnt([lamp(n, head=markup(n)) for n in range(6)])
    found = apply_wrappers(wrappers, page(lamp(7, head=markup(7))), "")
    assert (found.brand, found.price_text, found.currency) == ("Ostrel", "17.50", "CAD")
    assert found.specifications[-1] == ("Shade", "Linen")
    assert apply_wrappers(wrappers, page(lamp(8)), "").price_text == "18.50"


def test_a_records_keys_are_its_names():
    fields = {"title": "Lumo L1 | Shop", "spec": {"Brand": "Lumo", "in/out": ["HDMI", "VGA"]}, "price": "1.299,00 €"}
    found = record_offer(parse_record("feed", "1", "1", "", fields), "Lumo L1")
    assert (found.brand, found.price_text, found.currency) == ("Lumo", "1299.00", "EUR")
    assert found.specifications == (("Brand", "Lumo"), ("in/out", "HDMI, VGA"), ("price", "1.299,00 €"))


@settings(derandomize=True, max_examples=60, deadline=None)
@given(ELEMENTS, ELEMENTS)
def test_whatever_is_extracted_from_a_jumble_is_on_the_page(first, second):
    jumble = page(f"<h1>b 1</h1>{first * 3}{second * 3}")
    found = apply_wrappers(learn_wrappers([Sampled(jumble, "b 1")]), jumble, "b 1")
    text = squash("".join(jumble.regions.texts))
    assert all(squash(value) in text for _, value in found.attributes())
