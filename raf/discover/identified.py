"""What the loop hands on about each page."""

from collections.abc import Callable
from operator import attrgetter

from msgspec import Struct

from raf.offers.titles.reading import TitleReading
from raf.page.model import PageRef
from raf.page.sources import SourcePage
from raf.values.identifiers import Identifier

value_of: Callable[[Identifier], str] = attrgetter("value")


class IdentifiedPage(Struct, frozen=True, array_like=True, gc=False):
    """A page with the identifiers that the believed extractors found on it."""

    source: str
    """The key of its source."""
    site: str
    ref: PageRef
    is_record: bool
    page: SourcePage
    reading: TitleReading
    identifiers: tuple[Identifier, ...] = ()
    """The global ones."""
    stock_numbers: tuple[Identifier, ...] = ()
    """The shop's own numbers, which link nothing."""
    stated: tuple[str, ...] = ()
    """The values of those identifiers that have a region of their own, outside the title and the address."""
    is_product: bool = True
    """False for a listing or an error page."""
    model_name: str = ""
    """The brand, a space and the model's name, as in `SONY DSCW370`. All aliases of a model have one name here."""
    gtins: tuple[str, ...] = ()
    parts: tuple[str, ...] = ()
    """The part numbers that can be taken for the page's own."""

    @property
    def is_numbered(self) -> bool:
        return bool(self.identifiers or self.stock_numbers)
