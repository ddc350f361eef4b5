"""Which words exclude each other as values of a facet. `IPS` and `TN` do, but `IPS` and `LCD` do not.

A shop that uses both words, each for other products, means a difference by them. That holds unless they often meet
on one product, in a shop's list or on two shops' pages.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from itertools import combinations
from typing import NamedTuple

from msgspec import Struct

from raf.catalog.relations import is_phrase, phrase_key
from raf.catalog.values import AttributeValue

MAX_LIST_SHARE = 0.2
"""A facet with more lists among its values, such as a product's features, can have several values at once."""
MAX_MEETING_SHARE = 0.2
"""Of the products with the rarer word. Shops err less often than this, so words that meet more often go together."""
MIN_MEETINGS = 3
MIN_AGREEMENT = 0.6
"""Where shops seldom choose the same words for one product, as for its name, other words are no other fact."""
_PRIOR_AGREEMENTS = 3


class Said(NamedTuple):
    site: str
    product: int
    value: AttributeValue


class Rivals(Struct, frozen=True, array_like=True):
    """Of one facet."""

    sites: dict[str, set[str]] = {}
    companions: set[tuple[str, str]] = set()

    @staticmethod
    def learn(statements: Iterable[Said]) -> "Rivals":
        sites: defaultdict[str, set[str]] = defaultdict(set)
        by_product: defaultdict[int, defaultdict[str, set[str]]] = defaultdict(lambda: defaultdict(set))
        is_list: Counter[bool] = Counter()
        for site, product, value in statements:
            is_list[len(value.items) > 1] += 1
            if len(value.items) == 1 and is_phrase(value.items[0]):
                key = phrase_key(value.items[0])
                sites[key].add(site)
                by_product[product][site].add(key)
        shared = [by_site for by_site in by_product.values() if len(by_site) > 1]
        if is_list[True] > MAX_LIST_SHARE * is_list.total() or _agreement(shared) < MIN_AGREEMENT:
            return Rivals()
        return Rivals(dict(sites), _companions(shared))

    def __call__(self, one: str, other: str) -> bool:
        is_one_shops_choice = not self.sites.get(one, set()).isdisjoint(self.sites.get(other, ()))
        return is_one_shops_choice and (min(one, other), max(one, other)) not in self.companions


def _agreement(products: list[defaultdict[str, set[str]]]) -> float:
    """The share of products on which all sites have a word in common."""
    agreed = sum(bool(set.intersection(*by_site.values())) for by_site in products)
    return (agreed + _PRIOR_AGREEMENTS) / (len(products) + _PRIOR_AGREEMENTS)


def _companions(products: Iterable[Mapping[str, set[str]]]) -> set[tuple[str, str]]:
    counts: Counter[str] = Counter()
    meetings: Counter[tuple[str, str]] = Counter()
    for by_site in products:
        keys = sorted(set().union(*by_site.values()))
        counts.update(keys)
        meetings.update(combinations(keys, 2))
    return {
        pair
        for pair, count in meetings.items()
        if count >= max(MIN_MEETINGS, MAX_MEETING_SHARE * min(counts[pair[0]], counts[pair[1]]))
    }
