import msgspec
import pytest

from raf.offers.titles.lexicon import Lexicon
from raf.offers.titles.reading import read_title
from tests.discover.support import background, code, gtin, record, run_loop, title, word


def saved_lexicon(pages):
    return msgspec.msgpack.decode(msgspec.msgpack.encode(run_loop(pages).saved.lexicon), type=Lexicon)


@pytest.fixture(scope="module")
def lexicon():
    pages = background()
    pages += [record(site, "w", "Velmora DSC-W370/B camera") for site in "abc"]
    pages += [record(site, line, f"Quistan {line} 18V-10 tool") for site in "ab" for line in ("GWS", "GAS")]
    pages += [record("c", f"o{n}", f"Ostrel Labs {word(n)} lamp", brand="Ostrel Labs") for n in range(2)]
    pages += [record("mart", n, f"{title(n)} Megamart 24H7") for n in range(12)]
    return saved_lexicon(pages)


@pytest.mark.parametrize(
    ("text", "brand", "name"),
    [
        ("Velmora DSC W370 black", "VELMORA", "DSCW370"),
        ("New Velmora W370", "VELMORA", "DSCW370"),
        ("DSC-W370 camera", "VELMORA", "DSCW370"),
        ("Velmora ZX-9100/S camera", "VELMORA", "ZX9100"),
        ("Velmora 77120 camera", "VELMORA", "77120"),
        ("Nobody QQ5150 toaster", "", "QQ5150"),
        ("Quistan GAS 18V-10 vacuum", "QUISTAN", "GAS18V"),
        ("Quistan 18V-10", "QUISTAN", ""),
        ("Case for Velmora DSC-W370", "", ""),
        ("", "", ""),
    ],
)
def test_a_new_title_on_a_new_site_is_read_as_the_crawl_spells_it(lexicon, text, brand, name):
    reading = read_title(lexicon, "new", text)
    assert (reading.brand, reading.name) == (brand, name)


def test_a_stated_brand_counts_where_the_title_has_none(lexicon):
    assert read_title(lexicon, "new", "Toaster QQ5150", "Tandrik GmbH").brand == "TANDRIK"


def test_a_sites_own_words_are_left_out_on_that_site_alone(lexicon):
    own, other = (read_title(lexicon, site, "Velmora toaster Megamart 24H7") for site in ("mart", "new"))
    assert (own.words, own.name) == (("VELMORA", "TOASTER"), "")
    assert "MEGAMART" in other.words


def test_a_new_site_is_the_second_site_of_a_code():
    lexicon = saved_lexicon([*background(), *(record("a", n, f"{word(n)} {code(99)} mixer") for n in range(3))])
    assert [read_title(lexicon, site, f"{code(99)} mixer").name for site in ("a", "new")] == ["", code(99)]


@pytest.mark.parametrize(
    ("text", "brand"),
    [
        ("New VELMORA, K1", "VELMORA"),
        ("Ostrel Labs L1", "Ostrel Labs"),
        ("Case for Velmora K1", ""),
        ("A big red Velmora", ""),
        ("Unknown K1", ""),
    ],
)
def test_a_brand_is_found_as_the_title_spells_it(lexicon, text, brand):
    assert lexicon.brand_in(text) == brand


def test_a_word_that_opens_a_few_books_is_no_brand():
    def book(site, n):
        return record(site, n, f"The {word(n)}" if n < 5 else f"{word(n % 9)} {word(n)}"[n % 2 :], isbn=gtin(n))

    pages = [book(site, n) for site in "ab" for n in range(5)] + [book("a", n) for n in range(5, 60)]
    assert saved_lexicon(pages).brand_in("The Hobbit") == ""
