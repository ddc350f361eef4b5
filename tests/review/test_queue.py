from msgspec.structs import replace

from raf.resolve.result import Candidate, Evidence, Identifier
from raf.resolve.titles_apart import own_words
from raf.review.decisions import Decision, NamedPage, Verdict, corrections
from raf.review.kept import keeping_products
from raf.review.queue import Question, in_turn, question_about
from raf.review.unlinked import Unlinked, why_unlinked
from tests.review.test_audit import link, ref
from tests.review.test_decisions import WHEN, not_identifier


def test_a_page_is_asked_about_its_least_certain_pair_that_nobody_has_settled():
    page = link("a1", "p1", b1=0.45, c1=0.3, d1=0.01)
    page = replace(page, candidates=(Candidate(ref("e1"), "e1", 0.8, True), *page.candidates))
    assert question_about(page).other == ref("b1")
    settled = tuple(Evidence("product", False, "decision", ref(name), "", 0) for name in ("b1", "c1"))
    assert question_about(replace(page, evidence=settled)) == Question(ref("a1"), ref("e1"), 0.8, True)
    assert question_about(link("a1", "p1", None, d1=0.01)) is None


def test_two_products_are_asked_about_once_and_questions_are_spread():
    products = {ref(name): name[1] for name in ("a1", "b1", "a2", "b2", "c3", "a4", "b5")}
    pairs = [("a1", "b2", 0.5), ("b2", "a1", 0.5), ("b1", "a2", 0.49), ("a1", "c3", 0.48), ("a4", "b5", 0.45)]
    queue = in_turn((Question(ref(a), ref(b), probability, False) for a, b, probability in pairs), products)
    assert [question.other.key for question in queue] == ["b2", "b5", "c3"]


def test_a_kept_link_lapses_with_its_identifier():
    shared = (Identifier("X100", "x-100", "part", "global", ""),)
    evidence = (Evidence("product", True, "identifier", ref("b1"), "X100", 1),)
    product = [replace(link("a1", "p1"), identifiers=shared, evidence=evidence), link("b1", "p1"), link("c1", "p1")]
    accept = Decision(Verdict.SAME, "ann", WHEN, ((NamedPage(ref("a1"), "a1"), NamedPage(ref("c1"), "c1")),))
    [kept] = keeping_products([accept], lambda _: product)
    assert corrections([kept]).kept == ((ref("a1"), ref("b1")), (ref("a1"), ref("c1")))
    assert corrections([kept, not_identifier("X100")]).kept == ((ref("a1"), ref("c1")),)


def test_why_a_page_is_unlinked():
    identified = replace(link("a1", "p1", b1=0.05), identifiers=(Identifier("X1", "X1", "part", "global", ""),))
    pages = [link("a1", ""), link("a1", "p1", b1=0.4), link("a1", "p1", b1=0.05), identified]
    assert list(map(why_unlinked, pages)) == list(Unlinked)


def test_words_are_marked_only_if_the_other_title_lacks_them_in_any_spelling():
    assert own_words("Nikon ENEL10 W370 - Black/Red grip", "NIKON EN-EL10 W350 370g red black") == ["W370", "grip"]
