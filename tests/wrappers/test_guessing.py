import pytest

from raf.page.parse import parse_html, parse_record
from raf.wrappers.choice import choose_wrappers
from raf.wrappers.rules import apply_wrapper
from raf.wrappers.teaching import Label, teach
from tests.wrappers.books import ATTRIBUTES, book_pages, labels_of, values_of

FULL_SITES = ("rows.example", "terms.example", "lines.example", "bold.example")


def trained_on(*sites, count=8):
    pages = [page for site in sites for page in book_pages(site, range(count))]
    return teach(labels_of(pages), {page.ref: page for page in pages}, {}).trained


@pytest.fixture(scope="module")
def trained():
    return trained_on("rows.example", "terms.example")


def extracted(trained, pages):
    choices = choose_wrappers(trained, pages[0].site, pages)
    values = [{name: apply_wrapper(v.wrapper, page.regions) for name, v in choices.items()} for page in pages]
    return values, {name: choice.note for name, choice in choices.items()}


@pytest.mark.parametrize("site", FULL_SITES)
def test_two_labelled_sites_teach_a_third(site):
    pages = book_pages(site, range(12))
    values, notes = extracted(trained_on(*[other for other in FULL_SITES if other != site][:2]), pages)
    assert values == list(map(values_of, pages))
    assert all(note.startswith("guessed") for note in notes.values())


@pytest.mark.parametrize("site", FULL_SITES)
def test_three_labelled_pages_teach_their_own_site(site):
    pages = book_pages(site, range(3, 20))
    values, notes = extracted(trained_on(site, count=3), pages)
    assert values == list(map(values_of, pages))
    assert set(notes.values()) == {"labelled"}


def test_it_abstains_on_what_a_site_does_not_show(trained):
    pages = book_pages("sparse.example", range(12))
    values, notes = extracted(trained, pages)
    assert [found["title"] for found in values] == [values_of(page)["title"] for page in pages]
    assert all(notes[name].startswith("abstained") for name in ("isbn", "publisher", "published"))


def test_a_sites_own_labels_override_the_guess():
    """This user wants the illustrator as the author, which no other site suggests."""
    own = book_pages("lines.example", range(10))
    pages = [*book_pages("terms.example", range(8)), *own[:3]]

    def illustrator(page):
        return next(text for text in page.regions.texts if text.startswith("Illus")).partition(": ")[2]

    labels = [*labels_of(pages[:8]), *(Label(page.ref, "author", illustrator(page)) for page in own[:3])]
    values, notes = extracted(teach(labels, {page.ref: page for page in pages}, {}).trained, own)
    assert [found["author"] for found in values] == list(map(illustrator, own))
    assert notes["isbn"] == "abstained: the site's labelled pages have no label for it"


def test_a_taught_wrapper_that_stops_matching_is_guessed_anew(trained):
    pages = [*book_pages("rows.example", range(10)), *book_pages("rows.example", range(10, 20), "lines.example")]
    values, notes = extracted(trained, pages)
    assert values == list(map(values_of, pages))
    assert notes["isbn"] == "labelled, and guessed anew where that no longer matches"


def test_a_site_with_two_templates_and_lists(trained):
    pages = [
        *book_pages("new.example", range(10), "bold.example"),
        *book_pages("new.example", range(10, 20), "lines.example"),
    ]
    html = "<title>Page {0} of Our Books</title><div id=list><h1>Page {0} of Our Books</h1><ol><li>x{0}</ol></div>"
    lists = [parse_html("new.example", f"list{n}", f"list{n}", "", html.format(n)) for n in range(5)]
    values, _ = extracted(trained, pages + lists)
    assert values == [*map(values_of, pages), *[dict.fromkeys(ATTRIBUTES, "")] * 5]


def test_a_site_of_one_page(trained):
    pages = book_pages("lines.example", [1])
    assert extracted(trained, pages)[0] == [values_of(pages[0])]


def test_records_are_pages_too(trained):
    books = list(map(values_of, book_pages("rows.example", range(30, 40))))
    pages = [parse_record("feed", str(n), str(n), "", {"book": fields}) for n, fields in enumerate(books)]
    assert extracted(trained, pages)[0] == books
