"""Names and values as sparse vectors, so that alignment is matrix algebra."""

import math
import zlib
from array import array
from collections.abc import Hashable, Iterable, Iterator, Mapping
from itertools import pairwise
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from raf.arrays import Floats, pair_products
from raf.catalog.values import AttributeValue, words
from raf.values.measures import MAX_ROUNDING, Measure
from raf.values.units import NO_UNIT

Matrix = Any
"""A SciPy sparse array in CSR form."""
Integers = NDArray[np.int64]

MAX_TOKENS = 24
"""Of one value. Beyond this it is prose, and more words add only cost."""
MAX_HOLDERS = 300
"""How many rows a feature can suggest as neighbours. Without a limit, a common word would make the search quadratic."""
_BLOCK_ROWS = 512
_GRAM = 4


def name_grams(name: str) -> dict[str, float]:
    """Pieces of words, which match `colour` with `color` and `redeye` with `red eye`. Each word weighs the same."""
    grams: dict[str, float] = {}
    for word in words(name)[:MAX_TOKENS]:
        count = max(1, len(word) + 3 - _GRAM)
        grams |= {f"^{word}$"[i : i + _GRAM]: count**-0.5 for i in range(count)}
    return grams


def value_tokens(value: AttributeValue, *, as_printed: bool = False) -> set[str]:
    """Words and amounts. Amounts are in base units, or else `as_printed`, for shops that put the unit in the name."""
    tokens: list[str] = []
    for item in value.items:
        tokens += (_amount(q._replace(unit=NO_UNIT) if as_printed else q) for q in item.measures)
        tokens += item.words
        if len(item.measures) > 1:
            tokens.append(f"#{len(item.measures)} numbers")  # Dimensions are like dimensions, and ranges like ranges.
    return set(tokens[:MAX_TOKENS])


def value_shapes(value: AttributeValue) -> set[str]:
    """What kind of thing the value is: the base units of its amounts, an answer, or words."""
    if value.answer is not None:
        return {"answer"}
    measures = [measure for item in value.items for measure in item.measures][:MAX_TOKENS]
    return {measure.unit.base or "number" for measure in measures} or {"words"}


def _amount(measure: Measure) -> str:
    """Amounts that differ by rounding mostly give one token."""
    magnitude = measure.magnitude
    return f"#{round(math.log(magnitude) / MAX_ROUNDING)}" if magnitude > 0 else f"#={magnitude:g}"


def stable_hash(text: str) -> int:
    return zlib.crc32(text.encode(errors="replace"))


def vectors(rows: Iterable[Mapping[Any, float]]) -> Matrix:
    """A row for each mapping of features to weights."""
    numbers: dict[Hashable, int] = {}
    starts, features, weights = [0], array("i"), array("f")
    for row in rows:
        for feature in sorted(row):
            features.append(numbers.setdefault(feature, len(numbers)))
            weights.append(row[feature])
        starts.append(len(features))
    return sparse.csr_array((weights, features, starts), shape=(len(starts) - 1, len(numbers) + 1), dtype=float)


def pooled(matrix: Matrix, groups: Integers, count: int | None = None) -> Matrix:
    """The sum of each group's rows."""
    shape = (int(groups.max(initial=-1)) + 1 if count is None else count, len(groups))
    return sparse.csr_array((np.ones(len(groups)), (groups, np.arange(len(groups)))), shape=shape) @ matrix


def unit_rows(matrix: Matrix) -> Matrix:
    lengths = np.sqrt(row_products(matrix, matrix))
    return scaled(matrix, 1 / np.where(lengths > 0, lengths, 1))


def scaled(matrix: Matrix, row_weights: Floats) -> Matrix:
    return sparse.diags_array(row_weights) @ matrix


def by_rarity(matrix: Matrix, groups: Integers | None = None) -> Matrix:
    """Weighs each feature by its inverse frequency among the rows, or among groups of them."""
    counted = matrix if groups is None else pooled(matrix, groups)
    frequencies = np.bincount(counted.indices, minlength=matrix.shape[1])
    return matrix @ sparse.diags_array(np.log1p(counted.shape[0] / np.maximum(frequencies, 1)))


def row_products(left: Matrix, right: Matrix) -> Floats:
    return np.asarray(left.multiply(right).sum(axis=1), dtype=float)


def similarities(matrix: Matrix, pairs: Integers) -> Floats:
    """Pooled rows are long, so few pairs are multiplied at once."""
    return pair_products(matrix, pairs[:, 0], pairs[:, 1], _BLOCK_ROWS)


def nearest(matrices: Iterable[Matrix], count: int) -> Integers:
    """Pairs each row with the `count` rows whose product with it is highest in any matrix. Early rows are favoured."""
    found = [pairs for matrix in matrices for pairs in _nearest(matrix, count)]
    pairs = np.sort(np.concatenate([np.empty((0, 2), np.int64), *found]), axis=1)
    return np.unique(pairs[pairs[:, 0] != pairs[:, 1]], axis=0)


def _nearest(matrix: Matrix, count: int) -> Iterator[Integers]:
    holders = matrix.T.tocsr()
    holders.sort_indices()
    holders.data[_ranks(holders) >= MAX_HOLDERS] = 0
    holders.eliminate_zeros()
    for first in range(0, matrix.shape[0], _BLOCK_ROWS):
        products = matrix[first : first + _BLOCK_ROWS] @ holders
        products.sort_indices()
        for row, (start, end) in enumerate(pairwise(products.indptr), first):
            best = np.argsort(-products.data[start:end].round(9), kind="stable")[: count + 1]
            yield np.column_stack([np.full(len(best), row), products.indices[start + best]])


def _ranks(matrix: Matrix) -> Integers:
    """Each stored cell's place in its row."""
    return np.asarray(np.arange(matrix.nnz) - np.repeat(matrix.indptr[:-1], np.diff(matrix.indptr)))


def renumbered(groups: Integers) -> Integers:
    return np.unique(groups, return_inverse=True)[1]
