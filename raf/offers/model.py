"""What a page offers, as typed values."""

from decimal import Decimal
from operator import itemgetter

from msgspec import Struct

from raf.page.model import PageRef


class Offer(Struct, frozen=True, omit_defaults=True, gc=False):
    """One thing that a page sells. What the page does not say is empty or None, never a default."""

    ref: PageRef
    name: str
    """The page's name in the output files."""
    url: str = ""
    variant: str = ""
    """Empty for the page's main offer. For each further variant that the page sells, that variant's GTIN."""
    title: str = ""
    brand: str = ""
    sku: str = ""
    """The shop's own number."""
    gtins: tuple[str, ...] = ()
    """Those that the page declares as its own, with 14 digits."""
    part_numbers: tuple[str, ...] = ()
    """Those that the page declares as the maker's, as printed."""
    net_quantity: float | None = None
    """Of one item of the pack, in `net_unit`."""
    net_unit: str = ""
    """`g` or `ml`."""
    pack_count: int | None = None
    colour: str = ""
    size: str = ""
    """As printed: `XL`, `42`, `32 GB`."""
    specifications: tuple[tuple[str, str], ...] = ()
    """Names and values as the page spells them, in its order. The name of a record's field is its key alone."""
    price: Decimal | None = None
    """What a buyer pays now."""
    currency: str = ""
    """An ISO 4217 code, or the printed sign where the page does not tell which currency it means (`$`)."""
    availability: str = ""
    """A schema.org name, such as `InStock`."""
    condition: str = ""
    """`New`, `Refurbished` or `Used`."""
    seller: str = ""
    sections: tuple[str, ...] = ()
    """For each of the `specifications` the heading that it stands under, or nothing. Empty if the page has none."""

    @property
    def price_text(self) -> str:
        """A plain decimal number, such as `1299.00`, or nothing."""
        return "" if self.price is None else f"{self.price:f}"

    def attributes(self) -> list[tuple[str, str]]:
        """Names and values, as attributes.csv has them."""
        main = (("title", self.title), ("brand", self.brand), ("price", self.price_text), ("currency", self.currency))
        return list(filter(itemgetter(1), main + self.specifications))
