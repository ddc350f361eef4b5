"""A fax number beside the phone, and another edition's publisher."""

from random import Random

import pytest

from raf.cli.main import main
from raf.example.goods.names import with_check_digit
from raf.page.parse import parse_html
from raf.tabular.read import read_table
from raf.tabular.write import write_csv
from raf.wrappers.choice import choose_wrappers
from raf.wrappers.guess.site import Steps
from raf.wrappers.linked_check import check_by_links, read_linked_pages, same_value
from raf.wrappers.rules import apply_wrapper
from raf.wrappers.teaching import Label, teach
from tests.wrappers.books import book

NUMBERS = range(10)
LABELLED = {
    "a.example": "<dl><dt>Phone:</dt><dd>{phone}</dd><dt>Fax:</dt><dd>{fax}</dd></dl>",
    "b.example": "<p><b>Phone</b>: {phone}</p>",
}


def phone(number, line="phone"):
    random = Random(f"{number}/{line}")
    return f"({random.randint(200, 989)}) 555-{random.randrange(10**4):04}"


def html(body, number):
    values = book("any", number) | {line: phone(number, line) for line in ("phone", "fax", "third")}
    gtin = with_check_digit(f"40512{number * 7_919 + 1_000_003}")
    markup = f'{{"@context": "https://schema.org", "@type": "Product", "name": "{values["title"]}", "gtin": "{gtin}"}}'
    return (
        f'<title>{values["title"]}</title><script type="application/ld+json">{markup}</script>'
        f"<h1>{values['title']}</h1>{body.format(**values)}<p>{values['blurb']}</p>"
    )


def pages(site, body):
    return [parse_html(site, str(n), f"{site}/{n}", "", html(body, n)) for n in NUMBERS]


@pytest.fixture(scope="module")
def trained():
    labelled = [page for site, body in LABELLED.items() for page in pages(site, body)]
    labels = [Label(page.ref, "phone", phone(int(page.key))) for page in labelled]
    return teach(labels, {page.ref: page for page in labelled}, {}).trained


def guessed(trained, body, steps=None):
    sample = pages("new.example", body)
    choice = choose_wrappers(trained, "new.example", sample, steps)["phone"]
    return [apply_wrapper(choice.wrapper, page.regions) for page in sample], choice.note


def checked(trained, body, labelled=LABELLED):
    sites = {site: pages(site, template) for site, template in (labelled | {"new.example": body}).items()}
    choices = {site: choose_wrappers(trained, site, sample) for site, sample in sites.items()}
    values = {site: read_linked_pages(choices[site], {page.key: page for page in sites[site]}) for site in sites}
    choice = check_by_links(choices, values)["new.example"]["phone"]
    return [apply_wrapper(choice.wrapper, page.regions) for page in sites["new.example"]], choice.note


PHONES, NOTHING = [phone(n) for n in NUMBERS], [""] * len(NUMBERS)
TWO_PHONES = "<div class=x><p><b>Phone</b>: {fax}</p></div><div class=y><p><b>Phone</b>: {phone}</p></div>"
ANOTHER_PHONE = "<p><b>Phone</b>: {third}</p>"


def test_it_abstains_where_two_places_fit_about_equally(trained):
    assert all(guessed(trained, TWO_PHONES, Steps(doubts=False))[0])
    values, note = guessed(trained, TWO_PHONES)
    assert values == NOTHING
    assert note.startswith("abstained: two places fit about equally")
    assert phone(0) in note
    assert phone(0, "fax") in note


def test_a_known_label_settles_it(trained):
    assert guessed(trained, "<p><b>Mobile</b>: {fax}<br><b>Phone</b>: {phone}</p>")[0] == PHONES


def test_what_a_labelled_site_shows_to_be_something_else_is_not_taken(trained):
    assert guessed(trained, "<p><b>Fax</b>: {fax}</p>")[0] == NOTHING


def test_linked_pages_settle_a_tie(trained):
    assert checked(trained, TWO_PHONES) == (PHONES, "guessed, and confirmed by linked pages (100% agree)")


def test_linked_pages_refute_a_sure_guess(trained):
    assert all(guessed(trained, ANOTHER_PHONE)[0])
    assert checked(trained, ANOTHER_PHONE) == (NOTHING, "abstained: linked pages have other values (0% agree)")


def test_values_on_which_the_other_sites_differ_too_refute_nothing(trained):
    like_prices = LABELLED | {"b.example": "<p><b>Phone</b>: {fax}</p>"}
    assert checked(trained, ANOTHER_PHONE, like_prices) == guessed(trained, ANOTHER_PHONE)


def test_the_colon_of_a_ratio_ends_no_name():
    def site(name, row):
        ratios = ["Wide 16:9", "Wide 16:10", "Wide 21:9"] * 3
        bodies = (html(row.format(ratio), n) for n, ratio in enumerate(ratios))
        return [parse_html(name, str(n), f"{name}/{n}", "", body) for n, body in enumerate(bodies)], ratios

    labelled, ratios = site("a.example", "<dl><dt>Ratio:</dt><dd>{}</dd></dl>")
    labels = [Label(page.ref, "ratio", ratio) for page, ratio in zip(labelled, ratios, strict=True)]
    model = teach(labels, {page.ref: page for page in labelled}, {}).trained
    sample, _ = site("b.example", "<p><b>Ratio:</b><i>{}</i></p>")
    wrapper = choose_wrappers(model, "b.example", sample)["ratio"].wrapper
    assert [apply_wrapper(wrapper, page.regions) for page in sample] == ratios


@pytest.mark.parametrize(
    ("one", "other", "same"),
    [
        ("0.25 pounds", "113 g", True),
        ('2.70"', "2.7 inches", True),
        ("(212) 555-0100", "212.555.0100", True),
        ("978-0-306-40615-7", "9780306406157", True),
        ("April 25, 2000", "2000-04-25", True),
        ("1.5 kg", "15 kg", False),
        ("2.5", "25", False),
        ("(212) 555-0100", "(212) 555-0101", False),
        ("Kelmora Press", "Tivo Press", False),
        ("$$", "$$$", False),
    ],
)
def test_sites_say_the_same_in_their_own_ways(one, other, same):
    assert same_value(one, other) is same_value(other, one) is same


@pytest.mark.parametrize("workers", [1, 2])
def test_extract_checks_its_guesses_in_an_output_folder_of_link(tmp_path, workers):
    for site, body in (LABELLED | {"tie.example": TWO_PHONES, "wrong.example": ANOTHER_PHONE}).items():
        (tmp_path / "crawl" / site).mkdir(parents=True)
        for number in NUMBERS:
            (tmp_path / "crawl" / site / f"{number}.html").write_text(html(body, number))
    labels = [(f"{site}/{n}.html", "phone", phone(n)) for site in LABELLED for n in NUMBERS]
    write_csv(tmp_path / "labels.csv", ("page", "attribute", "value"), labels)
    crawl, linked, model, out = (str(tmp_path / name) for name in ("crawl", "linked", "model.json", "out"))
    assert main(["link", crawl, "--out", linked, "--workers", "1"]) == 0
    assert main(["train", linked, "--labels", str(tmp_path / "labels.csv"), "--model", model]) == 0
    assert main(["extract", linked, "--model", model, "--out", out, "--workers", str(workers)]) == 0
    rows = read_table(tmp_path / "out/attributes.csv", ("page", "value"))
    expected = {f"{site}/{n}.html": phone(n) for site in (*LABELLED, "tie.example") for n in NUMBERS}
    assert {row["page"]: row["value"] for row in rows} == expected
