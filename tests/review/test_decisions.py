from datetime import UTC, datetime

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from raf.page.model import PageRef
from raf.resolve.result import Corrections
from raf.review.decisions import Contradiction, Decision, NamedPage, Verdict, admit, corrections

WHEN = datetime(2026, 5, 31, 14, tzinfo=UTC)


def ref(name):
    return PageRef("shop", name)


def decide(verdict, *pairs, who="ann"):
    return Decision(verdict, who, WHEN, tuple(tuple(NamedPage(ref(name), name) for name in pair) for pair in pairs))


def same(*pairs, who="ann"):
    return decide(Verdict.SAME, *pairs, who=who)


def different(*pairs, who="ann"):
    return decide(Verdict.DIFFERENT, *pairs, who=who)


def not_identifier(value):
    return Decision(Verdict.NOT_IDENTIFIER, "ann", WHEN, identifier=value)


def test_decisions_become_corrections():
    assert corrections([same("ba"), different("ac", "bc"), not_identifier("X1")]) == Corrections(
        ((ref("a"), ref("b")),), ((ref("a"), ref("c")), (ref("b"), ref("c"))), frozenset({"X1"})
    )


def test_a_contradiction_is_refused_with_the_chain_that_causes_it():
    with pytest.raises(Contradiction) as refusal:
        admit([different("ac", who="cy")], [same("ab"), same("xy"), same("cb", who="bo")])
    assert str(refusal.value).startswith(
        "These decisions cannot all hold: a and b are the same product (ann, 2026-05-31); "
        "c and b are the same product (bo, 2026-05-31); but a and c are different products (cy, 2026-05-31)."
    )


def test_a_page_is_not_compared_with_itself():
    with pytest.raises(Contradiction, match="with itself"):
        admit([same("aa")], [])


def test_what_has_been_said_is_not_entered_again():
    new = [same("ba", who="bo"), not_identifier("X1"), different("ac"), different("ca")]
    assert admit(new, [same("ab"), not_identifier("X1")]) == [different("ac")]


@settings(derandomize=True, max_examples=150, deadline=None)
@given(st.lists(st.tuples(st.booleans(), st.permutations("abcde").map(lambda names: names[:2])), max_size=8))
def test_decisions_are_admitted_exactly_if_some_grouping_satisfies_them(said):
    groupings = ({name: number // 5**place % 5 for place, name in enumerate("abcde")} for number in range(5**5))
    is_possible = any(all((group[a] == group[b]) == is_same for is_same, (a, b) in said) for group in groupings)
    try:
        admit([(same if is_same else different)(pair) for is_same, pair in said], [])
    except Contradiction:
        assert not is_possible
    else:
        assert is_possible
