"""The evidence of the links: how far two groups of fields agree on the same models.

Agreement is the correlation of their values' token vectors over the models that both describe. So two fields that
say `yes` of nearly everything do not agree, and a word that one shop adds to all its values does no harm.
"""

from array import array
from collections.abc import Iterable, Iterator, Mapping
from typing import NamedTuple

import numpy as np
from scipy import sparse

from raf.arrays import Floats
from raf.catalog.features import (
    Integers,
    Matrix,
    by_rarity,
    nearest,
    pooled,
    row_products,
    unit_rows,
    value_tokens,
    vectors,
)
from raf.catalog.fields import Field, LinkedPage, Profile
from raf.catalog.values import AttributeValue, read_value

NEIGHBOURS = 8
"""Candidates for each group in a round. A match that is missed is found in the next, when groups have merged."""
MAX_COMPARED_MODELS = 1000
"""For one pair. The correlation is settled long before."""
PRIOR_SURPRISE = 5.5
"""Agreement counts half if chance would give it once in 250 times: on eight answers, or on four different numbers."""
_BLOCK_PAIRS = 1024


class Sample(NamedTuple):
    """What fields say about some models. Entry `i` of each array belongs to statement `i`."""

    fields: Integers
    models: Integers
    products: Integers
    values: Integers
    texts: list[tuple[str, str]]
    """The distinct values by number, each with its decimal mark."""

    def read_values(self) -> Iterator[AttributeValue | None]:
        return (read_value(*text) for text in self.texts)


def take_sample(models: Iterable[Iterable[LinkedPage]], profiles: list[Profile]) -> Sample:
    fields: Mapping[Field, int] = {profile.field: number for number, profile in enumerate(profiles)}
    texts: dict[tuple[str, str], int] = {}
    products: dict[str, int] = {}
    statements = array("q")
    for model, pages in enumerate(models):
        for link, page in pages:
            for name, text in page.specifications:
                field = fields[Field(page.ref.site, name)]
                value = texts.setdefault((text, profiles[field].decimal_mark), len(texts))
                statements.extend((field, model, products.setdefault(link.product, len(products)), value))
    by_field, by_model, by_product, by_value = np.array(statements, np.int64).reshape(-1, 4).T
    return Sample(by_field, by_model, by_product, by_value, list(texts))


class Correlations(NamedTuple):
    correlation: Floats
    surprise: Floats
    """How much the correlation rests on: minus the logarithm of the chance of agreeing on every shared model."""

    @property
    def strength(self) -> Floats:
        return self.correlation * self.surprise / (self.surprise + PRIOR_SURPRISE)


class Statements:
    """A sample's statements as token vectors, once with amounts in base units and once as printed."""

    def __init__(self, sample: Sample) -> None:
        views = [
            unit_rows(vectors(_tokens(value, as_printed) for value in sample.read_values()))
            for as_printed in (False, True)
        ]
        says_something = np.diff(views[0].indptr)[sample.values] > 0
        self.fields, self.models = sample.fields[says_something], sample.models[says_something]
        self.views = [view[sample.values[says_something]] for view in views]


class Agreement:
    """Between the groups of one partition of the fields."""

    def __init__(self, statements: Statements, groups: Integers) -> None:
        self._model_count, self._group_count = int(statements.models.max(initial=0)) + 1, int(groups.max()) + 1
        keys = groups[statements.fields] * self._model_count + statements.models
        self._keys, rows = np.unique(keys, return_inverse=True)
        self._views = [unit_rows(pooled(view, rows)) for view in statements.views]
        self._groups, self._models = np.divmod(self._keys, self._model_count)
        self._starts = np.searchsorted(self._groups, np.arange(self._group_count + 1))

    def candidates(self) -> Integers:
        """Pairs of groups that say the same rare things about the same models."""
        return nearest(map(self._by_model_and_token, self._views), NEIGHBOURS)

    def between(self, pairs: Integers) -> Correlations:
        blocks = [self._between(block) for block in np.array_split(pairs, len(pairs) // _BLOCK_PAIRS + 1)]
        return Correlations(*map(np.concatenate, zip(*blocks, strict=True)))

    def _by_model_and_token(self, view: Matrix) -> Matrix:
        cells = by_rarity(view).tocoo()
        features, columns = np.unique(self._models[cells.row] * view.shape[1] + cells.col, return_inverse=True)
        shape = (self._group_count, len(features) + 1)
        return sparse.csr_array((cells.data, (self._groups[cells.row], columns)), shape=shape)

    def _between(self, pairs: Integers) -> Correlations:
        pair, left_rows, right_rows = self._shared_models(pairs)
        best = Correlations(np.zeros(len(pairs)), np.zeros(len(pairs)))
        for view in self._views:
            found = _correlate(view[left_rows], view[right_rows], pair, len(pairs))
            best = Correlations(*np.maximum(best, found))
        return best

    def _shared_models(self, pairs: Integers) -> tuple[Integers, Integers, Integers]:
        """For each model that a pair shares: the pair's number, and its two rows. The smaller group is walked."""
        sizes = np.diff(self._starts)
        small, large = np.where(sizes[pairs[:, 0]] <= sizes[pairs[:, 1]], pairs.T, pairs.T[::-1])
        counts = np.minimum(sizes[small], MAX_COMPARED_MODELS)
        pair = np.repeat(np.arange(len(pairs)), counts)
        rows = self._starts[small][pair] + np.arange(len(pair)) - (np.cumsum(counts) - counts)[pair]
        wanted = large[pair] * self._model_count + self._models[rows]
        others = np.minimum(np.searchsorted(self._keys, wanted), len(self._keys) - 1)
        shared = self._keys[others] == wanted
        return pair[shared], rows[shared], others[shared]


def _tokens(value: AttributeValue | None, as_printed: bool) -> dict[str, float]:
    return dict.fromkeys(value_tokens(value, as_printed=as_printed), 1.0) if value else {}


def _correlate(left: Matrix, right: Matrix, pair: Integers, count: int) -> Correlations:
    """Rows have length 1, so the sum of their squares is their number."""
    shared = np.bincount(pair, minlength=count)
    left_sums, right_sums = pooled(left, pair, count), pooled(right, pair, count)

    def by_chance(one: Matrix, other: Matrix) -> Floats:
        return row_products(one, other) / np.maximum(shared, 1)

    covariance = np.bincount(pair, row_products(left, right), count) - by_chance(left_sums, right_sums)
    variances = (shared - by_chance(left_sums, left_sums)) * (shared - by_chance(right_sums, right_sums))
    variance = np.sqrt(np.maximum(variances, 0)).round(3)
    surprise = -np.log1p(-variance / np.maximum(shared, 1)) * shared.astype(float)
    return Correlations(np.divide(covariance, variance, out=np.zeros(count), where=variance > 0), surprise)
