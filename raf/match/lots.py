"""Chance that depends on what is drawn for, and not on its place in a list.

With a generator, one new offer would change every later draw, and a refit would regroup products that nothing touched.
"""

import numpy as np

from raf.arrays import Floats, Indexes

_ODD = np.uint64(0x9E3779B97F4A7C15)
"""2⁶⁴ over the golden ratio. Multiplying by it carries each bit into all higher ones."""


def lots(*keys: Indexes | int) -> Floats:
    """For each row of the keys, a number from 0 to just under 1. At least one must be an array.

    >>> bool(lots(np.array([7, 8, 9]), 1)[2] == lots(np.array([9]), 1)[0])
    True
    """
    mixed = np.zeros(1, np.uint64)
    for key in (*keys, 0):
        mixed = (mixed + np.asarray(key).astype(np.uint64) + _ODD) * _ODD
        mixed ^= mixed >> np.uint64(29)
    return np.asarray((mixed >> np.uint64(11)) / 2**53)
