import numpy as np
import pytest

from raf.discover.loop import discover
from raf.discover.title_matches import match_titles
from tests.discover.support import record, run_loop, sources_of, word


def name(number, language):
    return " ".join(word(1000 * language + 3 * number + part) for part in range(3))


def two_languages(number_of, count=40, translated=32):
    """Two shops with one distributor's numbers, under different labels. The second has translated most titles."""
    pages = [record("a", n, name(n, 0), ref=number_of(n)) for n in range(count)]
    return pages + [record("b", n, name(n, n < translated), nr=number_of(n)) for n in range(count)]


@pytest.mark.parametrize("number_of", [lambda n: str(4100 + n), lambda n: f"K {100 + n}"], ids=["short", "spaced"])
def test_a_few_matching_titles_confirm_a_number_for_all_pages(number_of):
    pages = two_languages(number_of)

    assert run_loop(pages).shared("a/3", "b/3") == {number_of(3).replace(" ", "")}
    assert not run_loop(pages, use_title_matches=False).shared("a/3", "b/3")


def test_stock_numbers_that_are_equal_on_a_few_matches_are_not_confirmed():
    def number(n):
        return n if n >= 36 else (n + 1) % 36

    pages = [record("a", n, name(n, 0), ref=str(4100 + n)) for n in range(40)]
    pages += [record("b", n, name(n, n < 24), ref=str(4100 + number(n))) for n in range(40)]

    assert not run_loop(pages).believed("ref")


def test_a_specification_that_is_equal_on_every_match_is_not_confirmed():
    pages = two_languages(lambda n: str(4100 + (n if n % 4 else n + 1)))
    assert not run_loop(pages).believed("ref")


def test_titles_match_only_if_they_single_each_other_out():
    titles = {"a": [name(1, 0), name(2, 0), name(3, 0)], "b": [name(1, 0), name(2, 0), name(2, 0), name(4, 0)]}
    pages = [record(site, n, text, ref="4100") for site, own in titles.items() for n, text in enumerate(own)]
    agreement = discover(sources_of(pages)).agreement()

    matches = match_titles(agreement.titles, agreement.sites, [np.ones(len(pages), bool)])

    assert (matches.first.tolist(), matches.second.tolist()) == ([0], [3])
