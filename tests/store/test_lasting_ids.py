import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from raf.page.model import PageRef
from raf.resolve.lasting_ids import Succession
from raf.resolve.result import PageLink


def links(groups):
    return [
        PageLink(PageRef("shop", f"{number:03}"), "", "", "", "", group, group, "text", None, (), ())
        for number, group in enumerate(groups)
    ]


def assigned(labels, old_ids, last_number):
    return Succession(links(old_ids), links(labels), (), keys_last=True).assign("product", last_number)


def ids(labels, old_ids, last_number):
    return list(map(assigned(labels, old_ids, last_number).of, labels))


@pytest.mark.parametrize(
    ("labels", "old", "new", "changes"),
    [
        ("b a b -", "- - - -", "p11 p12 p11 -", []),
        ("a a a", "p2 p1 p2", "p2 p2 p2", [("p1", "p2", "merged")]),
        ("a a", "p10 p9", "p9 p9", [("p10", "p9", "merged")]),
        ("a b b", "p1 p1 p1", "p11 p1 p1", [("p1", "p11", "split")]),
        ("b a", "p1 p1", "p1 p11", [("p1", "p11", "split")]),
        ("a b b b", "p1 p1 p2 p2", "p1 p2 p2 p2", [("p1", "p2", "split")]),
        ("- a", "p1 -", "- p11", []),
    ],
)
def test_the_largest_overlap_and_then_the_older_id_is_kept(labels, old, new, changes):
    labels, old, new = ([word.strip("-") for word in words.split()] for words in (labels, old, new))
    assert ids(labels, old, 10) == new
    assert [(c.old_id, c.new_id, c.change) for c in assigned(labels, old, 10).changes] == changes


@settings(derandomize=True, deadline=None)
@given(st.lists(st.tuples(st.sampled_from("abcde"), st.sampled_from(["", "p1", "p2", "p3"]))))
def test_ids_keep_the_groups_and_ignore_how_labels_are_spelt(pages):
    labels, old = [label for label, _ in pages], [old_id for _, old_id in pages]
    new = ids(labels, old, 3)
    assert len(set(new)) == len(set(labels))
    assert ids([chr(300 - ord(label)) for label in labels], old, 3) == new
    assert ids(labels, new, 9) == new
