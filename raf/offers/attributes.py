"""What the label-free stage finds on a product page."""

from operator import itemgetter

from msgspec import Struct

from raf.page.model import PageRef


class PageAttributes(Struct, frozen=True, array_like=True, gc=False):
    """A product page's own statements. What the page does not say is empty."""

    ref: PageRef
    name: str
    title: str
    brand: str
    price: str
    """A plain decimal number, such as `1299.00`."""
    currency: str
    """An ISO 4217 code, or the printed sign where the page does not tell which currency it means (`$`)."""
    specifications: tuple[tuple[str, str], ...]
    """Names and values as the page spells them, in its order. The name of a record's field is its key alone."""

    def pairs(self) -> list[tuple[str, str]]:
        """The page's attributes and values, as attributes.csv has them."""
        main = (("title", self.title), ("brand", self.brand), ("price", self.price), ("currency", self.currency))
        return list(filter(itemgetter(1), main + self.specifications))
