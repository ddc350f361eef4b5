"""Which comparisons each pass makes."""

from raf.match.comparisons import context, fields, identifiers, titles, variants
from raf.match.comparisons.comparison import signals_of
from raf.match.model import Ceiling
from raf.match.signals import Outcomes

DIRECT = (
    identifiers.BARCODE,
    identifiers.PART_NUMBER,
    identifiers.MODEL_NAME,
    identifiers.CODES,
    fields.BRAND,
    titles.TITLE,
    titles.OTHER_WORDS,
    titles.NAME,
    titles.SIBLING_WORDS,
    titles.NUMBERS,
    titles.EDITION,
    titles.ACCESSORY,
    variants.NET_QUANTITY,
    variants.AMOUNTS,
    variants.PACK_COUNT,
    variants.BUNDLE,
    variants.COLOUR,
    variants.SIZE,
    fields.FIELDS,
    fields.PRICE,
)
"""Of two offers by themselves."""

IN_CONTEXT = (
    context.LEARNT_WORDS,
    context.LEARNT_FIELDS,
    context.LEARNT_PRICES,
    context.RIVALS,
    context.RIVAL_VARIANTS,
    context.SITES,
)

FIRST_PASS = signals_of(DIRECT[1:])
"""Without the barcode, so that it can teach the second pass and not give the answer away."""

SECOND_PASS = (*signals_of(DIRECT), *signals_of(IN_CONTEXT))

SAME_BARCODE = (
    *titles.TITLE.signals[:2],
    *signals_of([identifiers.MODEL_NAME, fields.BRAND, fields.PRICE, variants.NET_QUANTITY, variants.AMOUNTS]),
    *signals_of([variants.PACK_COUNT, variants.BUNDLE, variants.COLOUR, variants.SIZE]),
)


def conflict_in_words(ceiling: Ceiling) -> str:
    """Such as `net quantity: different`."""
    found = ((comparison, signal) for comparison in DIRECT for signal in comparison.signals)
    return next(
        f"{comparison.name}: {signal.labels[ceiling.outcome - 1]}"
        for comparison, signal in found
        if signal.name == ceiling.signal and isinstance(signal, Outcomes)
    )
