"""What each comparison finds. No weight takes part."""

from decimal import Decimal

import pytest

from raf.match.description import Believed
from tests.match.support import findings, offer

TEA = "Hollin breakfast tea"


def with_ids(site, title=TEA, **believed):
    return offer(site, title, Believed(**believed))


OUTCOMES = [
    ("barcode", with_ids("a", gtins=("1",)), with_ids("b", gtins=("1", "2")), "the same"),
    ("barcode", with_ids("a", gtins=("1",)), with_ids("b", gtins=("2",)), "different"),
    ("barcode", with_ids("a", gtins=("1",), twin_gtins=("2",)), with_ids("b", gtins=("2",)), None),
    ("part number", with_ids("a", part_numbers=("W370B",)), with_ids("b", part_numbers=("W370B",)), "the same"),
    ("part number", with_ids("a", part_numbers=("W370B",)), with_ids("b", part_numbers=("W370R",)), "alike"),
    ("part number", with_ids("a", part_numbers=("W370B",)), "Camera W370/B", "one's is among the other's codes"),
    ("model name", with_ids("a", model_name="V W370"), with_ids("b", model_name="V W370"), "the same"),
    ("codes, of which none is shared", "Velmora D300", "Velmora D3000", "alike"),
    ("codes, of which none is shared", "Velmora D800", "Velmora D800E", None),
    ("codes, of which none is shared", "Velmora KX20-B", "Velmora KX20R", "the same but for the last letters"),
    ("brand", offer("a", "Vodka", brand="Просепт"), offer("b", "Vodka", brand="PROSEPT Ltd"), "the same"),
    ("brand", offer("a", "Green tea", brand="Hollin"), "Hollin green tea", "one's is named by the other"),
    ("brand", offer("a", "Green tea", brand="Hollin"), offer("b", "Green tea", brand="Marrow"), "different"),
    ("name", "Oroni hazelnut instant coffee", "Oroni caramel instant coffee", "one word is another"),
    ("name", "Oroni hazelnut instant coffee", "Oroni hazelnat instant coffee", None),
    ("name", "Solva kids lotion SPF50", "Solva face cream SPF50", "other words before a shared code"),
    ("numbers", "Tales of the Marsh 2", "Tales of the Marsh III", "the titles differ only in a number"),
    ("numbers", "Tales of the Marsh 2", "Tales of the Marsh II", "the same numbers"),
    ("numbers", "Nimbo Fone 7 4.7 inch", "Nimbo Fone 8 4.7 inch", "the titles differ only in a number"),
    ("edition", "Nimbo Book i5-8259U", "Nimbo Book Pro i5-8259U", "one adds an edition to the name"),
    ("edition", "Velmora S24 phone", "Velmora S24+ phone", "one adds an edition to the name"),
    ("accessory", "Velmora XT900", "Velmora XT900 leather case", "one adds an accessory to the name"),
    ("for", "Velmora Airwave Complete", "Pouch for Velmora Airwave Complete", "one is for the other"),
    ("for", "Velmora WH-50X", "Velmora WH-50X用 イヤーパッド", "one is for the other"),
    ("for", "Velmora Airwave Complete", "Prices for Velmora Airwave Complete", None),
    (
        "for",
        offer("a", "Brevik Aurora KT-200", specifications=(("features", "glass carafe"),)),
        "Carafe for Brevik Aurora KT-200",
        "one is for the other",
    ),
    (
        "for",
        offer("a", "Solva Cement Cleaner", price=Decimal("5.70")),
        offer("b", "Fluid for Solva Cement Cleaner", price=Decimal("6.10")),
        "one is for the other, at a like price",
    ),
    (
        "for",
        offer("a", "Solva Cement Cleaner", price=Decimal("5.70")),
        offer("b", "Nozzle for Solva Cement Cleaner", price=Decimal("1.10")),
        "one is for the other",
    ),
    ("for", "Sensitive Skin Lotion", "For Sensitive Skin Lotion", None),
    ("net quantity", "Ketchup 500ml", "Кетчуп 0,5 л", "the same"),
    ("net quantity", "Dog food 1.5 kg", "Dog food 15 kg", "different"),
    ("net quantity", "Water 6 x 1.5 l", "Water 9 l", "the same"),
    ("unit of an amount that conflicts", "Storix SSD 500GB", "Storix SSD 2TB", "another capacity"),
    ("unit of an amount that conflicts", 'Corvo TV 55"', "Corvo TV 139,7 cm", None),
    ("for", "Case for Niseti Kilgose 8", "Niseti Kilgose 8 Smartphone Dual SIM", "one is for the other"),
    ("only amount", "Linko cable 2 m", "Linko cable 5 m", "the titles differ in one amount"),
    ("pack count", "Cola 330ml", "Cola 24 x 330ml", "one is a pack of the other's amount"),
    ("pack count", "Tissue 9 rolls", "Tissue 24 rolls", "different"),
    ("pack count", "Water 6 x 1.5 l", "Water 9 l", "one gives the pack's total"),
    ("bundle", "Nimbo console", "Nimbo console + Kart Racer", "one is the other with extras"),
    ("colour", "Kettle black", "Wasserkocher schwarz", "the same"),
    ("colour", offer("a", "Kettle", colour="Red"), "Kettle black", "different"),
    ("colour", "Dishwasher stainless steel", "Dishwasher silver", "partly different"),
    ("colour", "Phone grey", "Phone silver", "different"),
    ("pack count", "Washing pods 33 pcs", "Washing pods, 33 washes", "the other title has the number too"),
    ("pack count", "Console 2 pcs", "Console 2", "only one is a pack"),
    ("only amount", "Fridge RI4121AW 122 cm tall", "Fridge RI4121AW 54 cm wide", None),
    ("only amount", "Cable RI4121AW 122 cm", "Cable RI4121AW 54 cm", "the titles differ in one amount"),
    ("name", "Motrol Magna SAE10W40", "Motrol Vecto SAE10W40", "other words before a shared code"),
    ("name", "Ferbo oil filter 206 207 307", "Ferbo air filter 206 207 307", "one word is another"),
    ("size", offer("a", "Trail shoe", size="42"), "Trail shoe Gr. 44", "different"),
    ("size", "Trail shoe EU 42", "Trail shoe UK 8", None),
]


@pytest.mark.parametrize(("signal", "one", "other", "outcome"), OUTCOMES)
def test_outcomes(signal, one, other, outcome):
    assert findings(one, other)[signal] == outcome


@pytest.mark.parametrize(("one", "other"), [case[1:3] for case in OUTCOMES])
def test_no_finding_depends_on_which_offer_comes_first(one, other):
    one, other = (offer(site, own) if isinstance(own, str) else own for site, own in (("a", one), ("b", other)))
    assert findings(one, other) == findings(other, one)


@pytest.mark.parametrize(
    ("one", "other", "unrelated"),
    [
        ("Просепт очиститель фасадов", "Prosept ochistitel fasadov", "Prosept лак яхтный"),
        ("象印炊飯器極め炊き", "炊飯器 極め炊き 象印", "象印電気ポット"),
        ("无线蓝牙耳机降噪", "降噪无线蓝牙耳机", "无线充电器"),
        ("น้ำยาล้างจานมะนาว", "มะนาว น้ำยาล้างจาน", "น้ำดื่มขวด"),
        ("Velmora DSC-W370", "velmora dsc w 370", "Velmora XR-51"),
        ("Pro Nature Glas Reiniger", "ProNature Glasreiniger", "Pro Fresh Badschaum"),
        ("Reiniger Spülmaschinen", "Spülmaschinenreiniger", "Waschmaschinenpulver"),
        ("ОчистительProseptБани5л", "Prosept очиститель бани 5 л", "Prosept лак яхтный"),
        ("Реалми С25", "Realmi C25", "Nimbo S25"),
        ("Case 410-10231-721", "Case 41010231721", "Bag 010-10704-00"),
    ],
)
def test_titles_are_compared_in_any_script_and_spacing(one, other, unrelated):
    signal = "lower share of a title that the other offer has"
    assert findings(one, other)[signal] > 0.75
    assert findings(one, unrelated)[signal] < 0.5


def test_a_code_that_a_shop_prints_on_many_offers_is_not_specific():
    cards = [offer(site, f"Card {'x' * n} CLASS10") for site in "ab" for n in range(1, 30)]
    signal = "most specific shared code"

    assert findings("Card CLASS10", "Card CLASS10", cards)[signal] < 0.3
    assert findings("Card SDX4471", "Card SDX4471", cards)[signal] == 1


def test_a_word_that_many_shops_put_right_after_a_name_is_noted():
    signal, others = "one goes on after a shared word as many shops do", ["Nimbo S7 edge", "Nimbo unlocked S7"]
    shops = [offer(site, title) for site in "cdef" for title in others]

    assert findings("Nimbo S7 edge", "Nimbo S7", shops)[signal] > 0.5
    assert findings("Nimbo S7 unlocked", "Nimbo S7", shops)[signal] == 0


@pytest.mark.parametrize(
    ("codes", "outcome"),
    [(["KGN34VB35G", "WAN28201GB", "BFL523MS0B"], "the same series"), (["UMFV6AA003", "UMFV6AA004"], "the same")],
)
def test_a_name_that_stands_beside_various_longer_codes_is_a_series(codes, outcome):
    others = [with_ids(site, f"Velmora Q300 {code}", model_name="V Q300") for site in "cd" for code in codes]
    one, other = (with_ids(site, "Velmora Q300", model_name="V Q300") for site in "ab")

    assert findings(one, other, others)["model name"] == outcome


@pytest.mark.parametrize(
    ("title", "outcome"),
    [("Garden hose", "the same, on other goods"), ("Bouilloire", "the same"), ("Garden kettle", "the same")],
)
def test_a_barcode_on_unrelated_titles_is_doubted_where_the_sites_word_alike(title, outcome):
    goods = ["Garden chair", "Kettle descaler", "Desk lamp", "Wool socks", "Chess board"]
    others = [with_ids(site, name, gtins=(name,)) for site in "ab" for name in goods]
    one, other = with_ids("a", "Travel kettle", gtins=("1",)), with_ids("b", title, gtins=("1",))

    assert findings(one, other, others)["barcode"] == outcome
    assert findings(one, other, others[:6])["barcode"] == "the same"


def test_a_word_that_tells_a_shop_s_own_offers_apart_is_noted():
    signal = "one lacks what tells the other from a sibling"
    one, other = "Fizzo classic cola drink cherry", "Fizzo classic cola drink"

    assert findings(one, other)[signal] == 0
    assert findings(one, other, [offer("a", "Fizzo classic cola drink lime")])[signal] > 0.5


@pytest.mark.parametrize(("word", "opposite"), [("still", "sparkling"), ("salted", "unsalted")])
def test_two_words_that_a_shop_sets_against_each_other_are_noted(word, opposite):
    signal, pair = "a word in place of one that it tells siblings from", (f"Evara {word} cup", f"Evara {opposite} cup")
    siblings = [offer("c", f"Marrow Hill organic spring range {own}") for own in (word, opposite)]

    assert findings(*pair)[signal] == 0
    assert findings(*pair, siblings)[signal] > 0.5


def test_an_amount_alone_makes_no_titles_alike():
    assert findings("Maiden mustard 215g", "Rio tortillas 215g")["words in common"] == 0
    assert findings("Maiden mustard 215g", "Maiden ketchup 215g")["words in common"] > 0.5


def test_words_that_only_one_title_has_count_unless_the_other_s_fields_have_them():
    signal, book = "rarest word that one title has alone", "The Salt Road"

    assert findings(book, f"{book} Whitcombe")[signal] > 0.9
    assert findings(offer("a", book, specifications=(("author", "Ann Whitcombe"),)), f"{book} Whitcombe")[signal] == 0


def test_fields_are_compared_by_name():
    def book(site, author):
        return offer(site, "Poems", specifications=(("Author", author), ("Year", "1998")))

    signal = "share of the common fields that agree"
    assert findings(book("a", "Ann Whitcombe"), book("b", "WHITCOMBE, Ann"))[signal] > 0.8
    assert findings(book("a", "Ann Whitcombe"), book("b", "Piet Marren"))[signal] == 0.5


def test_fields_of_the_sale_are_not_compared():
    def tea(site, *specifications):
        return offer(site, TEA, specifications=specifications)

    one, other = tea("a", ("Availability", "In stock"), ("Seller", "Marren")), tea("b", ("Availability", "Sold out"))
    assert findings(one, other) == findings(TEA, TEA)


def test_a_barcode_in_a_title_or_a_field_is_hidden_from_the_other_comparisons():
    def tea(site, ean):
        return offer(site, f"{TEA} {ean}", specifications=(("EAN", ean),))

    assert findings(tea("a", "4006381333931"), tea("b", "4006381333931")) == findings(TEA, TEA)


@pytest.mark.parametrize(("currency", "gap"), [("EUR", 0.83), ("", 0.83), ("PLN", None)])
def test_prices_are_compared_within_a_currency(currency, gap):
    one, other = (
        offer("a", TEA, price=Decimal(10), currency="EUR"),
        offer("b", TEA, price=Decimal(20), currency=currency),
    )
    assert findings(one, other)["gap between the prices"] == pytest.approx(gap, abs=0.04)


@pytest.mark.parametrize(("scopes", "is_found"), [([1, 2], True), ([1, 1], False), ([0, 2], False)])
def test_communities_are_compared_where_both_are_known(scopes, is_found):
    assert bool(findings("Aqua kettle HX46", "Cordless drill HX46", scopes=scopes)["community"]) == is_found
