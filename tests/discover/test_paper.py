"""The worked examples of sections 3 and 4 of the paper."""

import numpy as np
import pytest
from lxml import etree
from scipy.sparse import csr_array

from raf.discover.extractors import id_score, select_identifier
from raf.discover.loop import discover
from raf.discover.reinforcement import id_weight, principal_beliefs
from raf.offers.titles.codes import Code
from raf.page.parse import parse_html
from tests.discover.support import sources_of

FIGURE_4 = [
    ("Apple MacBook MF839LLA", "New! MacBook MF839LLA", "MacBook MMGG2LLA"),
    ("Apple MacBook Air MMGG2LLA", "Refurbished MacBook Air", "MacBook MF839LLA"),
    ("Apple MacBook MF840LLA", "Brand new MacBook MF840LLA", "MacBook MF839LLA"),
]
"""For each page of s1: the main product, the used article, and the first similar item."""

FIGURE_5 = {
    "r11": ["MF839LLA MacBook Apple", "MMGG2LLA MacBook Apple Air", "MF840LLA MacBook Apple"],
    "r12": ["MF839LLA MacBook New!", "Refurbished MacBook Air", "MF840LLA MacBook Brand new"],
    "r21": ["MF839LLA Refurbished MacBook Guaranteed", "MMGG2LLA MacBook as new", "MF840LLA fully working box"],
    "r22": ["MF839LLA compare", "accessories this product for", "accessories related"],
    "r31": ["MF839LLA MacBook", "MMGG2LLA MacBook"],
    "r32": ["MF839LLA", "MMGG2LLA"],
}
IDENTIFIERS = ["MF839LLA", "MMGG2LLA", "MF840LLA", "Refurbished", "accessories"]


def figure_4(main, used, similar):
    return (
        f"<html><head><title>{main}</title></head><body><div><p><span>{main}</span></p><b>{used}</b></div>"
        f"<div><span>1</span><span>{similar}</span></div></body></html>"
    )


def test_example_3_1_one_keyword_gives_an_extractor_for_the_whole_source_and_none_for_similar_items():
    # Two more pages like p13 give validation enough to go on: the paper's three pages are a sketch.
    rows = [*FIGURE_4, *((f"Apple MacBook MQD{n}2LLA", "Used", "MacBook MF839LLA") for n in (3, 4))]
    texts = [figure_4(*row) for row in rows]
    pages = [parse_html("s1", f"p1{n}", f"p1{n}", "", text) for n, text in enumerate(texts, start=1)]
    pages += [parse_html("s3", f"p3{n}", f"p3{n}", "", text) for n, text in enumerate(texts[:3], start=1)]

    found = discover(sources_of(pages), ["MF839LLA"])

    judged = zip(found.extracted(0), found.verdict().beliefs, strict=True)
    own = [(e, belief) for e, belief in judged if e.extractor.source == 0]
    selected = {
        tuple(etree.HTML(text).xpath(f"string({e.xpath})") for text in texts[:3]): (e, b)
        for e, b in own
        if e.extractor.place.kind == "path"
    }
    main, belief = selected[tuple(row[0] for row in FIGURE_4)]
    assert main.values[:3] == ["MF839LLA", "MMGG2LLA", "MF840LLA"]
    assert belief > 0.5
    similar, belief = selected[tuple(row[2] for row in FIGURE_4)]
    assert similar.extractor.flaw
    assert belief == 0


def test_example_3_2_the_token_with_the_highest_id_score_is_selected():
    pages_with = {"MF839LLA": 3, "MMGG2LLA": 3, "MF840LLA": 2, "Refurbished": 40, "Air": 90, "MacBook": 400}
    pages_with |= {"Apple": 700, "New!": 300, "Brand": 200, "new": 500}

    def select(region):
        return select_identifier([Code(token, token) for token in reversed(region.split())], pages_with, 1000).value

    assert list(map(select, FIGURE_5["r11"])) == ["MF839LLA", "MMGG2LLA", "MF840LLA"]
    assert list(map(select, FIGURE_5["r12"])) == ["MF839LLA", "Refurbished", "MF840LLA"]
    assert id_score(10, 1000) == pytest.approx(np.log(100))


def test_example_4_1_weights_and_beliefs():
    regions = {extractor: [text.split() for text in texts] for extractor, texts in FIGURE_5.items()}
    counts = np.array([[[r[0] for r in found].count(value) for found in regions.values()] for value in IDENTIFIERS])
    discarded = np.array(
        [
            [any(value in r[1:] for q in regions if q[1] != extractor[1] for r in regions[q]) for extractor in regions]
            for value in IDENTIFIERS
        ]
    )
    confidence = id_weight(discarded, counts > 1) * (counts > 0)

    identifiers, extractors = principal_beliefs(csr_array(confidence))

    assert confidence[3:].tolist() == [[0, 0.5, 0, 0, 0, 0], [0, 0, 0, 0.5, 0, 0]]
    assert extractors == pytest.approx([1, 0.693, 1, 0.438, 0.751, 0.751], abs=0.001)
    assert identifiers == pytest.approx([1, 0.756, 0.581, 0.075, 0.047], abs=0.001)
