"""Joins products into models: those of one name, and those that a shop marks up as variants."""

from collections import Counter, defaultdict
from collections.abc import Sequence

from raf.resolve.conflicts import OVERRULES, Judge
from raf.resolve.groups import Partition, Products
from raf.resolve.items import Item

NAME_WEIGHT = 0.9
VARIANT_WEIGHT = 0.95

MOST_MEANINGS = 10
"""Products are compared with this many models of one name at most."""


def link_models(items: Sequence[Item], products: Products, judge: Judge) -> Partition:
    """A partition of the pages in which every product lies in one part."""
    models = Partition(len(items))
    for item in items:
        models.attach(item.number, products.find(item.number))

    def join(page: int, other: int) -> bool:
        first, second = models.find(page), models.find(other)
        models.attach(first, second)
        return first != second

    for name, pages in _products_by_name(items, products).items():
        meanings: list[int] = []
        for page in pages:
            other = next((other for other in meanings if _mean_the_same(products, judge, name, page, other)), None)
            if other is None:
                meanings += [page] * (len(meanings) < MOST_MEANINGS)
            elif join(page, other):
                products.ledger.join("model", "identifier", page, other, name.strip(), NAME_WEIGHT)
    first_variants: dict[tuple[str, str], int] = {}
    for item in items:
        if item.is_product and (group := item.page.variant_group):
            other = first_variants.setdefault((item.site, group), item.number)
            if join(item.number, other):
                products.ledger.join("model", "variant", item.number, other, group, VARIANT_WEIGHT)
    return models


def _products_by_name(items: Sequence[Item], products: Products) -> dict[str, list[int]]:
    """For each name, one page of each product whose pages mostly give it, the largest product first."""
    votes = Counter((products.find(item.number), item.name) for item in items if item.name)
    sizes = Counter(item.name for item in items)
    names = {product: name for (product, name), _ in sorted(votes.items(), key=lambda v: (v[1], sizes[v[0][1]], v[0]))}
    pages: dict[str, list[int]] = defaultdict(list)
    for item in items:
        if item.name and names.get(product := products.find(item.number)) == item.name:
            pages[names.pop(product)].append(item.number)
    return {name: sorted(own, key=lambda page: -products.profile(page).size) for name, own in pages.items()}


def _mean_the_same(products: Products, judge: Judge, name: str, page: int, other: int) -> bool:
    if judge.are_apart(products.profile(page), products.profile(other)):
        if judge.titles.cosine(page, other) >= OVERRULES:
            return True
        products.ledger.part("model", "community", page, other, "their sources sell different kinds of product")
        return False
    return judge.bears_out(name, page, other)
