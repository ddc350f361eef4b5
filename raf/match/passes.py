"""Which comparisons each pass makes."""

from raf.arrays import Mask
from raf.match.comparisons import copies, fields, habits, identifiers, names, rivals, titles, variants
from raf.match.comparisons.comparison import signals_of
from raf.match.model import Ceiling
from raf.match.signals import Measurements, Outcomes

DIRECT = (
    identifiers.BARCODE,
    identifiers.PART_NUMBER,
    identifiers.MODEL_NAME,
    identifiers.CODES,
    fields.BRAND,
    fields.COMMUNITY,
    titles.TITLE,
    titles.OTHER_WORDS,
    names.NAME,
    titles.SIBLING_WORDS,
    titles.LONGER_NAME,
    titles.NUMBERS,
    names.EDITION,
    names.ACCESSORY,
    variants.NET_QUANTITY,
    variants.AMOUNTS,
    variants.PACK_COUNT,
    variants.BUNDLE,
    variants.COLOUR,
    variants.SIZE,
    fields.FIELDS,
    fields.PRICE,
    copies.COPY,
)
"""Of two offers by themselves."""

IN_CONTEXT = (
    habits.LEARNT_WORDS,
    habits.LEARNT_FIELDS,
    habits.LEARNT_PRICES,
    rivals.RIVALS,
    rivals.RIVAL_VARIANTS,
    rivals.PARTNERS,
    rivals.SITES,
)

FIRST_PASS = signals_of([own for own in DIRECT if own not in (identifiers.BARCODE, copies.COPY)])
"""Without the barcode, so that it can teach the second pass and not give the answer away. A copy needs no trees."""

SECOND_PASS = (*FIRST_PASS, identifiers.BARCODES, *signals_of(IN_CONTEXT))

SAME_BARCODE = (
    *titles.TITLE.signals[:2],
    *signals_of([identifiers.MODEL_NAME, fields.BRAND, fields.PRICE, variants.NET_QUANTITY, variants.AMOUNTS]),
    *signals_of([variants.PACK_COUNT, variants.BUNDLE, variants.COLOUR, variants.SIZE]),
)

_TIES = [
    (comparison, signal)
    for comparison in IN_CONTEXT
    for signal in comparison.signals
    if isinstance(signal, Outcomes) and signal.conflicts
]
TIE_SIGNALS = frozenset(signal.name for _, signal in _TIES)
"""Those whose conflicts lie in a pair's rivals, and not in its two offers."""

TIES = frozenset(f"{comparison.name}: {label}" for comparison, signal in _TIES for label in signal.conflicts)
"""The same conflicts in words, as a result stores them."""


def conflict_in_words(ceiling: Ceiling) -> str:
    """Such as `net quantity: different`."""
    found = ((comparison, signal) for comparison in (*DIRECT, *IN_CONTEXT) for signal in comparison.signals)
    return next(
        f"{comparison.name}: {signal.labels[ceiling.outcome - 1]}"
        for comparison, signal in found
        if signal.name == ceiling.signal and isinstance(signal, Outcomes)
    )


def may_be_variants(measured: Measurements) -> Mask:
    """Whether two different products could still be one model, for all that these comparisons can tell."""
    suffixes = identifiers.RELATIONS[:5]
    return (
        variants.COLOURS.is_any(measured, "one names a further colour", "partly different", "different")
        | variants.SIZES.is_any(measured, "different")
        | variants.BUNDLES.is_any(measured, "one is the other with extras", "only one is a bundle")
        | identifiers.MODEL_NAMES.is_any(measured, "the same")
        | identifiers.FURTHER_CODES.is_any(measured, *suffixes)
        | identifiers.UNSHARED_CODES.is_any(measured, *suffixes)
    )
