"""An identifier of a page's product, with the place where it was found."""

from typing import Literal

from msgspec import Struct

Kind = Literal["gtin", "part", "model", "sku"]


class Identifier(Struct, frozen=True, array_like=True, gc=False):
    """An identifier of a page's main product."""

    value: str
    """Normalised by `raf.values.tokens.normalise_identifier`: all spellings of one identifier have one value."""
    text: str
    """As the page prints it."""
    kind: Kind
    scope: Literal["global", "local"]
    extractor: str
    """The key of an `ExtractorReport`."""
