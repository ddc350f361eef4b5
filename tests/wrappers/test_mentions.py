import pytest

from raf.wrappers.mentions import PageText
from tests.wrappers.helpers import page


@pytest.mark.parametrize(
    ("html", "value", "found"),
    [
        ("<p>Blue Door</p>", "blue door", ["Blue Door"]),
        ("<b>Brand</b>: Lumo", "Lumo", ["Lumo"]),
        ("<p>555-0100 |</p>", "555 0100", ["555-0100"]),
        ("<p>12 High St<br>Leeds</p>", "12 High St, Leeds", ["12 High St Leeds"]),
        ("<p>Phone: (555) 0100, daily</p>", "(555) 0100", ["(555) 0100"]),
        ("<p>Now $129.00 only</p>", "$129", ["$129.00"]),
        ("<p>Lumo</p><p>Made by Lumo</p>", "Lumo", ["Lumo"]),
        ("<p>$$$</p><p>$$</p>", "$$", ["$$"]),
        ("<p>Lumosity</p>", "Lumo", []),
        ("<p>Now 129.95 only</p>", "129", []),
        ("<p>Now 1,129 only</p>", "129", []),
        ("<p>a (b</p>", "c (d", []),
    ],
)
def test_a_value_is_found_however_the_page_punctuates_it(html, value, found):
    regions = page(html).regions
    assert [mention.value(regions) for mention in PageText(regions).find(value)] == found
