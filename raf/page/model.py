"""What is kept of a page after its only parse."""

from typing import NamedTuple

from msgspec import Struct

from raf.values.roles import StatedRoles

MASTER_SITE = "(master)"
"""The site of the rows of the user's own catalogue. Their name is the user's id."""


class PageRef(NamedTuple):
    """A page's identity in a collection. The key is its canonical URL, or else its name."""

    site: str
    key: str


class Regions(Struct, frozen=True, array_like=True, gc=False):
    """A page's regions in document order, as columns: entry `i` of each column describes region `i`.

    A region is a text node that is not blank, or one value of a record's field.
    """

    paths: list[str]
    """For HTML a path of `raf.page.paths`. For a record the field's JSON Pointer, without list indexes."""
    texts: list[str]
    depths: list[int]
    """The depth of the element that holds the text."""
    forks: list[int]
    """The depth of the deepest element that holds both this region and the one before."""
    in_link: list[bool]
    """Whether the text is part of a link to another page."""
    hidden: list[int] = []
    """The regions that the page's own attributes hide, until a script or a click shows them."""
    struck: list[int] = []
    """The regions that a `style` attribute strikes out."""


class MarkupValue(Struct, frozen=True, array_like=True, gc=False):
    """One schema.org statement about the page's main product."""

    name: str
    """The property (`name`, `brand`, `gtin13`, `mpn`, `sku`, `price`...), or the name of an `additionalProperty`."""
    text: str
    xpath: str
    """Selects the value, or the JSON-LD script that holds it."""
    additional: bool = False
    embedded: bool = False
    """It comes from the state of the page's scripts, which no standard rules: a price there may be in cents."""


class Markup(Struct, frozen=True, array_like=True, gc=False):
    """What JSON-LD, microdata, RDFa and embedded JSON say about the main product. Related products are left out."""

    values: tuple[MarkupValue, ...] = ()
    group: str = ""
    """Names the `ProductGroup` that the product is a variant of. It is unique within the site only."""
    is_listing: bool = False
    """The markup describes several products, and none of them is the page's own."""
    variants: tuple[tuple[MarkupValue, ...], ...] = ()
    """What is said of each further variant that the page sells, if that has a GTIN of its own."""


class Meta(Struct, frozen=True, array_like=True, gc=False):
    """A meta tag: `<meta {attribute}="{name}" content="{content}">`."""

    attribute: str
    name: str
    content: str


class Page(Struct, frozen=True, array_like=True, gc=False):
    """A parsed HTML page, or a record, whose regions are its fields."""

    site: str
    key: str
    name: str
    """The user's own name for the page, as the output files print it."""
    url: str
    """Empty where the crawl does not say."""
    is_record: bool
    regions: Regions
    markup: Markup = Markup()
    metas: tuple[Meta, ...] = ()
    roles: StatedRoles = ()

    @property
    def ref(self) -> PageRef:
        return PageRef(self.site, self.key)
