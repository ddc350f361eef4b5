"""What links, and what must not."""

import json
import random

import pytest

from raf.page.model import PageRef
from raf.resolve.result import Corrections
from tests.discover.support import background, code, coded_title, gtin, html, record, title, word
from tests.resolve.shops import Linked


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ("036000291452", "0036000291452"),
        ("036000291452", "00036000291452"),
        ("036000291452", "36000291452"),
        ("042100005264", "04252614"),
        ("0-306-40615-2", "978-0-306-40615-7"),
        ("4 006381 333931", "4006381333931"),
    ],
)
def test_spellings_of_one_gtin_link(first, second):
    linked = Linked(
        [*background(), record("a", "x", title(70), ean=first), record("b", "x", "Wasserkocher", ean=second)]
    )

    assert linked.same("a/x", "b/x")
    assert (second, "gtin", "global") in linked.identifiers("b/x")


@pytest.mark.parametrize(
    "junk",
    [
        "2001234567893",
        "0212345678909",
        "0000000000000",
        "1234567890128",
        "N/A",
        "Does not apply",
        "UNKNOWN",
        "123456",
        "0",
    ],
)
@pytest.mark.parametrize("field", ["ean", "mpn"])
def test_placeholders_link_nothing(junk, field):
    pages = [
        record(site, "x", f"Velmora {name} kettle", **{field: junk})
        for site, name in zip("abc", ["Aqua", "Terra", "Nova"], strict=True)
    ]

    linked = Linked([*background(), *pages])

    assert len({linked[f"{site}/x"].model for site in "abc"}) == 3


def test_one_identifier_on_every_page_links_nothing():
    pages = [
        record(site, n, title(n + 100 * ord(site)), ean=gtin(900), mpn="CAT-4711") for site in "xy" for n in range(6)
    ]
    assert not {pair for pair in Linked([*background(), *pages]).pairs("model") if pair[0][0] in "xy"}


def test_stock_numbers_that_collide_link_nothing():
    pages = [html(s, n, title(n + 100 * ord(s)), {"SKU": str(100_001 + n)}) for s in "xyz" for n in range(30)]

    linked = Linked(pages)

    assert linked.pairs("model") == set()
    assert linked.identifiers("x/0") == {("100001", "sku", "local")}


@pytest.mark.parametrize(
    "spelling",
    [
        "Velmora DSC-WX300 camera",
        "velmora dsc wx300 Kamera",
        "Velmora DSCWX300",
        "Camera Velmora WX300",
        "ベルモラVelmora DSC-WX300カメラ",
    ],
)
def test_a_name_in_a_title_links_in_any_spelling(spelling):
    pages = [record("a", "x", "Velmora DSC-WX300 camera"), record("b", "x", spelling)]
    assert Linked([*background(), *pages]).same("a/x", "b/x", level="model")


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ("Velmora 5D Mark II", "Velmora 5D Mark III"),
        ("Velmora 5D", "Velmora 5D Mark II"),
        ("Velmora D800", "Velmora D800E"),
        ("Velmora D300", "Velmora D3000"),
        ("Velmora W370 64 GB", "Velmora W370 128GB"),
        ("Velmora WH-1000XM4", "Velmora WF-1000XM4"),
        ("Velmora X100 kettle", "Quistan X100 kettle"),
        ("Velmora S21 phone", "Velmora S21 Ultra phone"),
        ("Velmora D3100 camera", "Battery for Velmora D3100 camera"),
        ("Velmora D3100 Kamera", "Akku passend für Velmora D3100"),
        ("Velmora Aqua 1080p camera", "Velmora Terra 1080p camera"),
        ("Velmora Aqua 2200W kettle", "Velmora Terra 2200W toaster"),
        ("Velmora Riesling Steinberg 2018", "Velmora Spätburgunder 2018"),
        ("Velmora Aqua mattress 140", "Velmora Terra duvet cover 140"),
    ],
)
def test_look_alikes_are_other_models(first, second):
    pages = [record(site, name, text) for site in "ab" for name, text in (("x", first), ("y", second))]

    linked = Linked([*background(), *pages])

    assert linked.same("a/x", "b/x")
    assert linked.same("a/y", "b/y")
    assert not linked.same("a/x", "b/y", level="model")


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ({"title": "Velmora W370 black"}, {"title": "Velmora W370 rot"}),
        ({"title": "Velmora W370 camera"}, {"title": "Velmora W370 camera kit"}),
        ({"title": "Velmora W370", "ean": gtin(70)}, {"title": "Velmora W370", "ean": gtin(71)}),
        ({"title": "Velmora W370", "mpn": "W370/00"}, {"title": "Velmora W370", "mpn": "W370/27"}),
        ({"title": "Velmora W370", "mpn": "C9V75AA#ABA"}, {"title": "Velmora W370", "mpn": "C9V75AA#ABU"}),
    ],
)
def test_variants_are_products_of_one_model(first, second):
    linked = Linked([*background(), record("a", "x", **first), record("b", "y", **second)])

    assert not linked.same("a/x", "b/y")
    assert linked.same("a/x", "b/y", level="model")


@pytest.mark.parametrize("printed", ["271P4QPJ/00", "C9V75AA#ABA"])
def test_a_part_number_with_and_without_its_regional_suffix_is_one_model(printed):
    plain = printed.replace("#", "/").partition("/")[0]
    pages = [record("a", "x", title(70), mpn=printed), record("b", "x", f"Velmora {word(70)} Bildschirm", mpn=plain)]
    assert Linked([*background(), *pages]).same("a/x", "b/x", level="model")


def test_a_page_that_names_only_the_model_joins_the_colour_it_names_or_none():
    pages = [
        record("a", colour, f"Velmora W370 camera {colour}", ean=gtin(n)) for n, colour in ((70, "red"), (71, "blue"))
    ]
    pages += [record("b", "x", "Velmora W370 camera rouge"), record("c", "x", "Velmora W370 camera")]

    linked = Linked([*background(), *pages])

    assert linked.same("a/red", "b/x")
    assert len({linked[name].product for name in ("a/red", "a/blue", "c/x")}) == 3
    assert linked.same("a/red", "a/blue", "b/x", "c/x", level="model")


def test_a_gtin_and_a_part_number_seen_together_are_aliases():
    pages = [record(site, "x", title(70), ean=gtin(70), mpn="PQ-99812") for site in "ab"]
    pages += [
        record("c", "gtin", "Velmora Wasserkocher", ean=gtin(70)),
        record("d", "part", f"Bouilloire Velmora {word(70)}", mpn="PQ99812"),
    ]
    assert Linked([*background("abcd"), *pages]).same("c/gtin", "d/part")


def test_several_identifiers_in_one_cell():
    pages = [
        record("a", "x", title(70), mpn="0CX7K, 225-4201"),
        record("b", "x", "Velmora Wasserkocher", mpn="2254201"),
    ]
    assert Linked([*background(), *pages]).same("a/x", "b/x")


@pytest.mark.parametrize("field", ["ean", "mpn"])
def test_a_listing_that_names_many_products_joins_none_to_another(field):
    values = [gtin(n) if field == "ean" else f"{code(n)}-77{n:02}" for n in (0, 5, 10)]

    linked = Linked([*background(), record("c", "lot", "Velmora kettle, choose yours", **{field: ", ".join(values)})])

    assert len({linked[f"a/bg{n}"].model for n in (0, 5, 10)}) == 3


@pytest.mark.parametrize("seed", range(4))
def test_one_bad_identifier_does_not_fuse_two_large_groups(seed):
    sites = random.Random(seed).sample("abcdefghi", 9)
    pages = [record(site, "x", "Velmora Aqua kettle", ean=gtin(70)) for site in sites[:4]]
    pages += [record(site, "y", "Velmora Terra kettle", mpn="PQ-99812") for site in sites[4:8]]
    pages += [record(sites[8], "bad", "Velmora Aqua kettle", ean=gtin(70), mpn="PQ-99812")]

    linked = Linked([*background(sites), *pages])

    assert linked.same(*(f"{site}/x" for site in sites[:4]))
    assert linked.same(*(f"{site}/y" for site in sites[4:8]))
    assert not linked.same(f"{sites[0]}/x", f"{sites[4]}/y", level="model")


def test_identifiers_in_meta_tags_and_addresses():
    pages = background("ab", make=html)
    pages += [html("meta", n, title(n), head=f"<meta property='product:ean' content='{gtin(n)}'>") for n in range(5)]
    pages += [html("url", n, title(n), url=f"https://url.example/p/{code(n).lower()}-77{n:02}.html") for n in range(5)]
    assert Linked(pages).same("a/bg3", "meta/3", "url/3")


@pytest.mark.parametrize("related", [1, 4])
def test_related_items_are_not_the_page_s_product(related):
    def page(site, number):
        others = [(number + step * ord(site)) % 20 for step in range(1, related + 1)]
        cards = "".join(f"<li><b>{coded_title(n)}</b><i>ean</i><span>{gtin(n)}</span></li>" for n in others)
        return html(site, number, coded_title(number), {"ean": gtin(number)}, body=f"<ul>{cards}</ul>")

    linked = Linked([page(site, number) for site in "acg" for number in range(20)])

    assert linked.pairs() == {(f"{a}/{n}", f"{b}/{n}") for n in range(20) for a, b in ("ac", "ag", "cg")}
    assert {text for text, kind, scope in linked.identifiers("a/3") if scope == "global"} == {gtin(3), code(3)}


def test_listings_and_error_pages_show_no_product():
    links = "".join(f"<p><a href='/{n}'>{coded_title(n)} in stock</a></p>" for n in range(12))
    pages = [html(site, "list", "Kettles", body=links) for site in "ab"]
    pages += [html(site, "gone", "Sivua ei löytynyt") for site in "ab"]

    linked = Linked([*background("ab", make=html), *pages])

    assert {(page.product, page.model, page.basis) for page in linked.pages.values() if "bg" not in page.name} == {
        ("", "", "no product")
    }


def test_a_listing_with_a_number_of_its_own_shows_no_product():
    links = "".join(f"<p><a href='/{n}'>{coded_title(n)} in stock</a></p>" for n in range(12))
    pages = [html(s, n, coded_title(n), {"Page id": f"{ord(s)}0{n:03}"}) for s in "ab" for n in range(12)]
    pages += [html(s, "list", "Kettles, page 31", {"Page id": f"{ord(s)}0999"}, body=links) for s in "ab"]

    assert Linked(pages)["a/list"].basis == "no product"


@pytest.mark.parametrize("opening", ["Velmoratek", "(not provided) Velmora"])
def test_a_brand_s_long_name_or_a_word_before_it_makes_no_other_brand(opening):
    pages = [record("z", n, f"{opening} {code(n)} kettle", brand=opening) for n in (0, 5)]
    assert Linked([*background(), *pages]).same("a/bg5", "z/5", level="model")


def test_the_brand_in_the_code_s_part_of_the_title_counts():
    pages = [record("z", "x", f"Quistan | {coded_title(5)}")]
    assert Linked([*background(), *pages]).same("a/bg5", "z/x", level="model")


def test_marked_up_variants_are_one_model():
    def variant(number):
        data = {
            "@type": "Product",
            "name": f"Shirt size {number}",
            "gtin13": gtin(number),
            "inProductGroupWithID": "S1",
        }
        return html("a", number, data["name"], head=f"<script type='application/ld+json'>{json.dumps(data)}</script>")

    linked = Linked([variant(40), variant(42)])

    assert linked.same("a/40", "a/42", level="model")
    assert not linked.same("a/40", "a/42")


def test_pages_with_no_identifier_join_by_text_and_say_so():
    pages = [
        record("a", "x", "Velmora Aquarelle travel kettle", ean=gtin(70)),
        record("z", "x", "Travel Kettle Velmora Aquarelle"),
    ]

    linked = Linked([*background(), *pages])

    assert linked.same("a/x", "z/x")
    assert linked["z/x"].basis == "text"
    assert linked["z/x"].confidence < linked["a/bg0"].confidence


@pytest.mark.parametrize(
    "titles",
    [
        ["Velmora Aquarelle kettle", "Velmora Aquarelle kettle slim", "Velmora Aquarelle kettle wide"],
        ["Velmora Air Zoom Pegasus running shoe", "Velmora Air Zoom Vomero running shoe"],
        ["Velmora Aquarelle shampoo 250 ml", "Velmora Aquarelle shampoo 400ml"],
        ["Velmora Aquarelle running shoe 41", "Velmora Aquarelle running shoe 44"],
    ],
)
def test_ambiguous_or_differing_text_links_nothing(titles):
    pages = [record("z", "x", titles[0]), *(record("a", n, text) for n, text in enumerate(titles[1:]))]
    assert Linked([*background(), *pages])["z/x"].basis == "unmatched"


def test_decisions_outweigh_all_evidence():
    corrections = Corrections(
        same=((PageRef("a", "bg1"), PageRef("b", "bg2")), (PageRef("a", "gone"), PageRef("b", "bg2"))),
        different=((PageRef("a", "bg3"), PageRef("b", "bg3")),),
        not_identifiers=frozenset({"PQ99812"}),
    )
    pages = [record("a", "x", title(70), mpn="PQ-99812"), record("b", "x", "Velmora Wasserkocher", mpn="PQ-99812")]

    linked = Linked([*background(), *pages], corrections=corrections)

    assert linked.same("a/bg1", "b/bg2")
    assert not linked.same("a/bg3", "b/bg3")
    assert not linked.same("a/x", "b/x")


@pytest.mark.parametrize("pages", [[], [record("a", 1, "")], [record("a", 1, title(1))], background("a")], ids=range(4))
def test_crawls_with_nothing_to_link(pages):
    assert Linked([page for page in pages if hasattr(page, "ref")]).pairs("model") == set()
