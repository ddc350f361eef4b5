"""What the second pass sees of a crawl."""

import numpy as np
import pytest

from raf.match.lessons import USUAL_REPEATS
from raf.match.scoring import compare_directly, compare_in_context
from raf.match.sets import hashes_of
from raf.match.single_pairs import context_around, corpus_of, seen_offers
from tests.discover.support import background, record, title
from tests.master.market import TITLES
from tests.resolve.shops import Linked


def signal(pages, name, one="a/x", other="b/x"):
    """As its byte, which keeps the order of its values."""
    linked = Linked(pages)
    seen, matcher = list(seen_offers(linked.scoring)), linked.scoring.matcher
    pair = [seen[linked[one].offer], seen[linked[other].offer]]
    corpus = corpus_of(matcher, pair)
    found = compare_directly(corpus, np.array([0]), np.array([1]), matcher.model, keep_all=True)
    return compare_in_context(corpus, found, context_around(matcher, pair))[name][0]


def shops(first, second, count=30, **fields):
    """Two shops of the same goods, each of which adds words of its own to every third title."""
    return [
        record(
            site, n, f"{title(n)} {added if n % 3 == 0 else ''}", **{name: own(site, n) for name, own in fields.items()}
        )
        for site, added in (("a", first), ("b", second))
        for n in range(count)
    ]


def test_a_word_that_matches_drop_counts_less_than_one_that_they_keep():
    pair = [record("a", "x", f"{title(70)} deluxe"), record("b", "x", title(70))]
    name = "one lacks a word that matches keep"

    assert signal([*shops("deluxe", ""), *pair], name) < signal([*shops("deluxe", "deluxe"), *pair], name)


def test_a_field_that_matches_agree_in_counts_more_than_one_that_they_do_not():
    pair = [record("a", "x", title(70), origin="Chile"), record("b", "x", title(70), origin="Peru")]
    agreeing, differing = (shops("", "", origin=own) for own in (lambda s, n: f"land{n}", lambda s, n: f"{s}{n}"))
    name = "they differ in a field that matches agree in"

    assert signal([*agreeing, *pair], name) > signal([*differing, *pair], name)


def test_a_field_s_value_counts_wherever_the_other_offer_has_it():
    def author(n):
        return title(n + 200, "")

    def books(other_author):
        """One shop has a field for the author, and the other ends its titles so."""
        authors = {**{n: (author(n), author(n)) for n in range(30)}, "x": (author(70), other_author)}
        for n, (ours, theirs) in authors.items():
            name = title(70 if n == "x" else n)
            yield from (record("a", n, name, writer=ours), record("b", n, f"{name} {theirs}"))

    same, other = list(books(author(70))), list(books("Piet Marren"))
    assert signal(same, "weight of the values shared and lacked") > signal(
        other, "weight of the values shared and lacked"
    )
    assert signal(same, "one lacks a value that matches share") < signal(other, "one lacks a value that matches share")


def test_a_price_gap_is_held_against_the_crawl_s_usual_one():
    pair = [record("a", "x", title(70), price="10.00"), record("b", "x", title(70), price="13.00")]
    equal, apart = (
        shops("", "", price=own) for own in (lambda s, n: "10.00", lambda s, n: "13.00" if s == "a" else "10.00")
    )
    name = "price gap over that of the crawl's matches"

    assert signal([*equal, *pair], name) > signal([*apart, *pair], name)


@pytest.mark.parametrize(
    "name", ["smaller lead over the next offer of that site", "log-odds if each site lists a product once"]
)
def test_a_better_offer_of_the_same_shop_is_a_rival(name):
    pages = [
        *background(),
        record("a", "x", "Velmora Aquarelle travel kettle"),
        record("b", "x", "Velmora Aquarelle kettle"),
    ]
    assert signal([*pages, record("b", "y", "Velmora Aquarelle travel kettle")], name) < signal(pages, name)


@pytest.mark.parametrize(
    ("name", "words", "is_tied"),
    [("Velmora Aquarelle kettle", ("slim", "wide"), True), ("Velmora W370 camera", ("black", "red"), False)],
)
def test_two_models_of_a_shop_that_fit_equally_are_a_tie_and_two_variants_are_not(name, words, is_tied):
    siblings = [record("b", key, f"{name} {word}") for key, word in zip("xy", words, strict=True)]
    assert bool(signal([*background(), record("a", "x", name), *siblings], "tie of models")) == is_tied


def test_an_offer_joins_neither_of_two_siblings_that_fit_it_equally():
    name = "Velmora Aquarelle kettle"
    siblings = [record("b", "x", f"{name} slim"), record("b", "y", f"{name} wide")]
    linked = Linked([*background(), record("a", "x", name), *siblings])
    assert not linked.same("a/x", "b/x", level="model")
    assert not linked.same("a/x", "b/y", level="model")


def test_a_partner_of_only_one_offer_speaks_against_the_pair():
    def with_third(colour):
        titles = {"a": "Velmora W370 camera", "b": "Velmora W370 camera red", "c": f"Velmora W370 camera {colour}"}
        return [*background(), *(record(site, "x", own) for site, own in titles.items())]

    name = "lower share of an offer's partners that the other has too"
    assert signal(with_third("black"), name) < signal(with_third("red"), name)


def test_many_rivals_count_for_more_than_one():
    def with_sizes_at(sites):
        """The rivals are all equally likely."""
        sized = [record(site, "x", f"Velmora Aquarelle kettle {1 if site == 'b' else 2} l") for site in sites]
        return [*background(), record("a", "x", "Velmora Aquarelle kettle"), *sized]

    name = "smaller lead over all rivals together"
    assert signal(with_sizes_at("bcdefghijk"), name) + 3 < signal(with_sizes_at("bc"), name)


def test_sites_that_share_little_are_noted():
    pair = [record(site, "x", title(70)) for site in "ab"]
    strangers = [record(site, n, title(n + 100 * ord(site), f"thing{site}")) for site in "ab" for n in range(30)]
    name = "share of a site that others sell too"

    assert signal([*strangers, *pair], name) < signal([*shops("", ""), *pair], name)


def listed_again(word):
    """One shop's share of repeats and its links, if it lists each product again with that word more."""
    again = [f"{own} {word}" for own in TITLES]
    linked = Linked(pages := [record("a", n, own) for n, own in enumerate([*TITLES, *again])])
    return linked.scoring.matcher.lessons.repeats(hashes_of([pages[0].site]))[0], len(linked.pairs())


def test_a_site_by_itself_lists_products_twice_if_its_titles_or_codes_repeat():
    share, links = listed_again("")
    assert (share > 0.5, links) == (True, len(TITLES))
    assert listed_again("Monitors")[0] > 0.3


def test_a_site_by_itself_does_not_take_its_flavours_for_repeats():
    flavours = "mint", "ocean", "lime", "pine"
    words = "concentrated washing up liquid for sensitive skin 450 ml"
    pages = [record("a", f"{n}{own}", f"{title(n, words)} {own}", price="3.49") for n in range(40) for own in flavours]
    linked = Linked(pages)
    assert linked.scoring.matcher.lessons.repeats(hashes_of([pages[0].site]))[0] <= USUAL_REPEATS
    assert not linked.pairs()


@pytest.mark.parametrize(("price", "is_copy"), [("20.00", True), ("35.00", False)])
def test_a_product_that_a_shop_lists_again_keeps_its_links(price, is_copy):
    pages = [record(site, n, title(n), price="20.00") for site in "abc" for n in range(60)]
    linked = Linked([*pages, record("a", "again", title(7), price=price)])
    assert linked.same("a/7", "a/again", "b/7", "c/7") == is_copy
    assert (linked.compare("a/7", "a/again").product.findings[0].comparison == "copy") == is_copy
