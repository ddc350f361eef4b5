"""Noticing that a source's wrappers have stopped matching."""

from collections import Counter
from collections.abc import Sequence

from msgspec import Struct

from raf.offers.layouts import read_pairs
from raf.offers.wrappers import ProductWrappers, Sampled, learn_wrappers
from raf.page.model import Page
from raf.wrappers.rules import apply_wrapper

MIN_COVERAGE_KEPT = 0.5
"""A wrapper that matches new pages less than half as often as it matched its sample has met a redesign."""


class Learnt(Struct, frozen=True):
    wrappers: ProductWrappers
    sampled: int
    coverage: dict[str, float]
    """For each wrapper, the share of the sample on which it matched."""


def learn(sample: Sequence[Sampled]) -> Learnt:
    html = [sampled for sampled in sample if not sampled.page.is_record]
    wrappers = learn_wrappers(html or sample)
    matches = Counter(part for sampled in html for part in matching(wrappers, sampled.page))
    return Learnt(wrappers, len(sample), {part: count / len(html) for part, count in sorted(matches.items())})


def matching(wrappers: ProductWrappers, page: Page) -> list[str]:
    """The wrappers that find something on the page."""
    rules = {"title": wrappers.title, "brand": wrappers.brand, "price": wrappers.price}
    found = [part for part, wrapper in rules.items() if apply_wrapper(wrapper, page.regions)]
    return [*found, "specifications"] if read_pairs(wrappers.layouts, page.regions) else found


def is_outgrown(learnt: Learnt, new: Sequence[Sampled]) -> bool:
    """Whether wrappers that found no price, as on the pages of a blocked crawl, can learn more from these pages."""
    return "price" not in learnt.coverage and not learn(new).coverage.keys() <= learnt.coverage.keys()


def drifted_pages(learnt: Learnt, new: Sequence[Page]) -> list[Page]:
    """Those of these new pages that are missed by a wrapper which has stopped matching."""
    matched = [(page, matching(learnt.wrappers, page)) for page in new if not page.is_record]
    counts = Counter(part for _, parts in matched for part in parts)
    broken = {
        part for part, share in learnt.coverage.items() if counts[part] < MIN_COVERAGE_KEPT * share * len(matched)
    }
    return [page for page, parts in matched if not broken.issubset(parts)]
