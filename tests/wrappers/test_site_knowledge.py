import numpy as np

from raf.wrappers.guess.correction import vote
from raf.wrappers.guess.editing import align
from raf.wrappers.guess.extents import choose_spans, without_template_word
from raf.wrappers.guess.features import PageFeatures
from raf.wrappers.guess.profiles import AttributeProfile, Likeness
from raf.wrappers.guess.segments import Segment, Template, restore_static_nodes
from raf.wrappers.guess.selection import favour_proximity, select_unique
from tests.wrappers.helpers import page


def listing(n, heading="<h3>Hours</h3>"):
    return page(f"<h1>Cafe {n}</h1><a href=/r>Reviews</a><p>{n} High St</p><p>Town {n}</p>{heading}<i>till {n}</i>")


def texts(regions, segments):
    return [(opener[1], regions.texts[start:stop]) for opener, start, stop in segments]


def test_static_nodes_divide_a_page_into_segments():
    pages = [listing(n).regions for n in range(4)]
    assert texts(pages[0], Template(pages).segments(pages[0])) == [
        ("", ["Cafe 0"]),
        ("Reviews", ["0 High St", "Town 0"]),
        ("Hours", ["till 0"]),
    ]


def test_a_value_that_all_pages_share_is_not_static():
    pages = [page(f"<p><b>Brand:</b> Lumo</p><h1>Lamp {n}</h1>").regions for n in range(4)]
    assert {text for _, text in Template(pages).static} == {"Brand:"}


def test_a_missing_static_node_is_put_back():
    pages = [*(listing(n).regions for n in range(4)), listing(4, heading="").regions]
    segments = [Template(pages).segments(regions) for regions in pages]
    assert texts(pages[4], segments[4])[1:] == [("Reviews", ["4 High St", "Town 4", "till 4"])]
    restored = restore_static_nodes(pages, segments)
    assert texts(pages[4], restored[4])[1:] == [("Reviews", ["4 High St", "Town 4"]), ("Hours", ["till 4"])]
    assert restored[:4] == segments[:4]


def test_alignment_skips_additional_and_missing_nodes():
    assert align(tuple("abcd"), tuple("xabd")) == {0: 1, 1: 2, 3: 3}


def test_the_other_pages_outvote_a_wrong_label_though_a_node_has_shifted_it():
    tokens = [("street", "phone")] * 3 + [("badge", "street", "phone")]
    scores = [np.array([[-4.0], [-1.0]])] * 3 + [np.array([[-5.0], [-1.0], [-2.0]])]
    segments = [[Segment(("p", "Contact"), 0, len(nodes))] for nodes in tokens]
    assert select_unique(scores[3]) == [1]
    assert [select_unique(page) for page in vote(scores, segments, tokens)] == [[1], [1], [1], [2]]


def test_two_attributes_do_not_take_one_region():
    assert select_unique(np.array([[-1.0, -0.5], [-2.0, -6.0]])) == [1, 0]


def test_proximity_favours_the_place_near_the_other_attributes():
    scores = np.full((60, 2), -20.0)
    scores[3, 0], scores[5, 1], scores[55, 1] = 0, -1.2, -1
    assert select_unique(scores) == [3, 55]
    assert select_unique(favour_proximity(scores)) == [3, 5]


def picks(pages, index):
    template = Template([p.regions for p in pages])
    return [(PageFeatures(p, template), index) for p in pages]


def test_a_value_spans_segments_when_the_whole_looks_more_like_the_labels():
    html = "<h1>Cafe</h1><p><i>{0}1 Mill Rd</i><span>Leeds</span>,<span>WY</span><b>1234{0}</b></p><p>Map</p>"
    pages = [page(html.format(n)) for n in range(1, 5)]
    addresses = AttributeProfile(
        "address", ["12 High St York, NY 54321", "7 Quay Rd Hull, EY 11223"], [], [], [0, 0, 0]
    )
    streets = AttributeProfile("street", ["12 High St", "17 Quay Rd"], [], [], [0, 0, 0])
    assert choose_spans(picks(pages, 1), Likeness(addresses)) == [(1, 6)] * 4
    assert choose_spans(picks(pages, 1), Likeness(streets)) == [(1, 2)] * 4


def test_a_word_that_the_template_adds_is_no_part_of_a_name():
    pages = [page(f"<h1>Cafe{n} Review</h1><h2>Cafe{n}</h2>") for n in range(8)]
    assert {index for _, index in without_template_word(picks(pages, 0))} == {1}
    alike = [page(f"<h1>{2010 + n % 2} Lumo Verso</h1><a>{2010 + n % 2} Lumo</a>") for n in range(8)]
    assert {index for _, index in without_template_word(picks(alike, 0))} == {0}
