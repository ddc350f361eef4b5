"""Facets whose values are words of different languages, such as `Colour: black` and `Farbe: schwarz`.

They share no token. But on the products that both describe, each word of one goes with one word of the other.
"""

from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy import sparse

from raf.catalog.agreement import Sample
from raf.catalog.features import Integers, renumbered
from raf.catalog.fields import Profile
from raf.catalog.grouping import merge_round
from raf.catalog.values import AttributeValue

MIN_MATCH = 0.85
"""The share of shared products on which the words must correspond, leaving out the commonest word."""
MIN_WORDS = 3
"""Two words correspond for any two facts that go together, such as a panel's type and its viewing angle."""
MIN_PRODUCTS = 3
"""For each pair of words."""
MAX_WORDS = 50
"""A facet with more names things, as a series does. Names are not translated."""


class _Word(NamedTuple):
    facet: int
    skeleton: str


def translate_facets(
    profiles: Sequence[Profile], sample: Sample, facets: Integers
) -> tuple[Integers, dict[int, dict[str, AttributeValue]]]:
    """The facets after merging, and for each translated field the values that stand for its words."""
    facets = np.argsort(np.argsort(-np.bincount(facets), kind="stable"))[facets]  # Into the commonest language.
    sites: defaultdict[int, set[str]] = defaultdict(set)
    for profile, facet in zip(profiles, facets.tolist(), strict=True):
        sites[facet].add(profile.field.site)
    tables, spellings = _word_tables(sample, facets)
    # A site prints a fact in one language, so a site with both facets shows that they are two facts.
    found = {pair: _dictionary(table) for pair, table in tables.items() if sites[pair[0]].isdisjoint(sites[pair[1]])}
    pairs = list(found)
    dictionaries: dict[int, dict[str, AttributeValue]] = {}

    def join(number: int) -> bool:
        earlier, later = pairs[number]
        if not sites[earlier].isdisjoint(sites[later]):
            return False
        sites[earlier] |= sites[later]
        dictionaries[later] = {word: spellings[meaning] for word, meaning in found[earlier, later][1].items()}
        return True

    scores = np.array([match for match, _ in found.values()])
    merged = merge_round(facets, np.array(pairs, int).reshape(-1, 2), scores, MIN_MATCH, join)
    return merged, {field: dictionaries[facet] for field, facet in enumerate(facets.tolist()) if facet in dictionaries}


def _word_tables(
    sample: Sample, facets: Integers
) -> tuple[dict[tuple[int, int], Counter[tuple[str, str]]], dict[str, AttributeValue]]:
    """For each pair of facets, the number of products on which two of their words meet. And each word's value."""
    values = [value if value and _is_word(value) else None for value in sample.read_values()]
    products: defaultdict[_Word, set[int]] = defaultdict(set)
    for facet, product, number in zip(facets[sample.fields], sample.products, sample.values, strict=True):
        if value := values[number]:
            products[_Word(int(facet), value.items[0].skeleton)].add(int(product))
    usual = sorted(word for word in products if len(products[word]) >= MIN_PRODUCTS)
    variety = Counter(word.facet for word in usual)
    kept = [word for word in usual if MIN_WORDS <= variety[word.facet] <= MAX_WORDS]
    rows = np.repeat(np.arange(len(kept)), [len(products[word]) for word in kept])
    columns = renumbered(np.array([product for word in kept for product in products[word]], int))
    holders = sparse.csr_array((np.ones(len(rows), int), (rows, columns)), shape=(len(kept), len(rows) + 1))
    meetings = sparse.triu(holders @ holders.T, k=1).tocsr().sorted_indices().tocoo()
    tables: defaultdict[tuple[int, int], Counter[tuple[str, str]]] = defaultdict(Counter)
    for one, other, count in zip(meetings.row, meetings.col, meetings.data.tolist(), strict=True):
        tables[kept[one].facet, kept[other].facet][kept[one].skeleton, kept[other].skeleton] = count
    return tables, {value.items[0].skeleton: value for value in reversed(values) if value}


def _is_word(value: AttributeValue) -> bool:
    return len(value.items) == 1 and not value.items[0].measures and value.answer is None


def _dictionary(table: Counter[tuple[str, str]]) -> tuple[float, dict[str, str]]:
    """How well the words correspond one to one, and the earlier facet's word for each word of the later."""
    dictionary: dict[str, str] = {}
    for (meaning, word), count in table.most_common():
        if count >= MIN_PRODUCTS and word not in dictionary and meaning not in dictionary.values():
            dictionary[word] = meaning
    # `www.acme.com` goes with the brand `Acme`, and is no word for it.
    derived = sum(word != meaning and (word in meaning or meaning in word) for word, meaning in dictionary.items())
    if len(dictionary) < MIN_WORDS or derived * 2 > len(dictionary):
        return 0.0, {}
    commonest, *others = (table[meaning, word] for word, meaning in dictionary.items())
    return sum(others) / (table.total() - commonest), dictionary
