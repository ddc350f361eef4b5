"""Joins products into models: those of one name, and those that a shop marks up as variants."""

from collections import Counter, defaultdict
from collections.abc import Sequence

from raf.discover.identified import IdentifiedPage
from raf.resolve.conflicts import OVERRULES, Judge
from raf.resolve.groups import Partition, Products

NAME_WEIGHT = 0.9
VARIANT_WEIGHT = 0.95

MOST_MEANINGS = 10
"""Products are compared with this many models of one name at most."""


def link_models(items: Sequence[IdentifiedPage], products: Products, judge: Judge) -> Partition:
    """A partition of the pages in which every product lies in one part."""
    models = products.copy()
    for name, pages in _products_by_name(items, products).items():
        meanings: list[int] = []
        for page in pages:
            other = next((other for other in meanings if _mean_the_same(products, judge, name, page, other)), None)
            if other is None:
                meanings += [page] * (len(meanings) < MOST_MEANINGS)
            elif models.merge(page, other):
                products.ledger.join("model", "identifier", page, other, name.strip(), NAME_WEIGHT)
    first_variants: dict[tuple[str, str], int] = {}
    for item in items:
        if item.is_product and (group := item.page.variant_group):
            other = first_variants.setdefault((item.site, group), item.number)
            if models.merge(item.number, other):
                products.ledger.join("model", "variant", item.number, other, group, VARIANT_WEIGHT)
    return models


def _products_by_name(items: Sequence[IdentifiedPage], products: Products) -> dict[str, list[int]]:
    """For each name that several products mostly give, one page of each of them, the largest product first."""
    named, roots = [item for item in items if item.model_name], products.roots
    votes = Counter((roots[item.number], item.model_name) for item in named)
    sizes = Counter(item.model_name for item in named)

    def rank(item: IdentifiedPage) -> tuple[int, int, str]:
        return votes[roots[item.number], item.model_name], sizes[item.model_name], item.model_name

    speakers: dict[int, IdentifiedPage] = {}
    for item in named:
        speaker = speakers.setdefault(roots[item.number], item)
        if speaker.model_name != item.model_name and rank(item) > rank(speaker):
            speakers[roots[item.number]] = item
    pages: dict[str, list[int]] = defaultdict(list)
    for item in speakers.values():
        pages[item.model_name].append(item.number)
    return {name: sorted(own, key=lambda p: (-products.size(p), p)) for name, own in pages.items() if len(own) > 1}


def _mean_the_same(products: Products, judge: Judge, name: str, page: int, other: int) -> bool:
    if judge.are_apart(products.profile(page), products.profile(other)):
        if judge.titles.cosine(page, other) >= OVERRULES:
            return True
        products.ledger.part("model", "community", page, other, "their sources sell different kinds of product")
        return False
    return judge.bears_out(name, page, other)
