"""What a shop says about a product, in its own words and with its own mistakes."""

from hashlib import blake2b
from random import Random
from zlib import crc32

from raf.example.categories import Attribute, Value, Words
from raf.example.goods.families import Good
from raf.example.products import Product
from raf.example.shops import Printed, Shop

_ID_LABELS: dict[Printed, tuple[Words, ...]] = {
    "sku": (("Item no.", "Art.-Nr.", "Code article"), ("SKU", "Bestellnummer", "Réf. magasin")),
    "part": (
        ("MPN", "Herstellernummer", "Réf. fabricant"),
        ("Part number", "Hersteller-Nr.", "Référence constructeur"),
        ("Mfr part #", "Teilenummer", "N° de pièce"),
    ),
    "gtin": (("EAN", "EAN", "Code EAN"), ("Barcode", "GTIN", "Code-barres")),
}
_BRAND = ("Brand", "Marke", "Marque")
_COLOUR = ("Colour", "Farbe", "Couleur")
_FOR = ("for", "für", "pour")
_FITS = ("Compatible with", "Passend für", "Compatible avec")
_NO_AND_YES = (("No", "Nein", "Non"), ("Yes", "Ja", "Oui"))
_FIRST_STOCK_NUMBER = 104_200
_DAILY_EVENTS = {"price cut": (0.07, 0.8), "price rise": (0.03, 1.15)}
"""The share of a shop's products that each befalls on one day, and what it does to the price."""
_SOLD_OUT_SHARE = 0.05
_LEAST_ROUNDED_PRICE = 5


def happens(shop: Shop, product: Product | Good, event: str, share: float) -> bool:
    """Whether the product is among the `share` to which this happens on the shop's day."""
    digest = blake2b(f"{shop.seed}/{shop.site}/{product.key}/{event}/{shop.day}".encode(), digest_size=4).digest()
    return int.from_bytes(digest) < share * 2**32


def stock_number(shop: Shop, product: Product | Good) -> str:
    """All shops count through the same numbers, each from its own start."""
    return f"{'A' * isinstance(product, Good)}{_FIRST_STOCK_NUMBER + product.number + 4 * shop.number}"


def title(shop: Shop, product: Product) -> str:
    tongue = shop.tongue
    part = f" ({product.part_number})" if "title" in shop.prints else ""
    if fits := product.fits:
        noun = product.category.accessory[tongue]
        return f"{product.brand} {noun} {_FOR[tongue]} {fits.brand} {fits.line} {fits.model_name}{part}"
    lead = product.category.attributes[0]
    name = f"{product.brand} {product.line}{f' {product.model_name}' if shop.model_in_title else ''}"
    noun, size = product.category.nouns[tongue], _text(shop, lead, product.values[lead.key])
    form = ("{0} {2} {1}, {3}", "{0} - {1} - {2} - {3}", "{1} {0} {3} {2}")[shop.wording % 3]
    return form.format(name, noun, size, product.colour[tongue]) + part


def price(shop: Shop, product: Product | Good) -> str:
    """As a plain number."""
    amount = product.price * shop.price_factor
    for event, (share, factor) in _DAILY_EVENTS.items() if shop.day else ():
        amount *= factor if happens(shop, product, event, share) else 1
    cents = ("99", "00", "90", "49")[(product.number + shop.number) % 4]
    return f"{int(amount)}.{cents}" if amount >= _LEAST_ROUNDED_PRICE else f"{amount:.2f}"


def availability(shop: Shop, product: Product | Good) -> str:
    """As schema.org names it."""
    return "OutOfStock" if shop.day and happens(shop, product, "sold out", _SOLD_OUT_SHARE) else "InStock"


def printed_price(shop: Shop, product: Product | Good) -> str:
    if shop.currency == "EUR":
        return f"{price(shop, product).replace('.', ',')} €"
    return f"{'$' if shop.currency == 'USD' else '£'}{price(shop, product)}"


def identifiers(shop: Shop, product: Product | Good, sku: str) -> list[tuple[Printed, str, str]]:
    """The labelled identifiers of a page: kind, label and text. In dollars a GTIN is printed as a UPC if it is one."""
    gtin = product.gtin.removeprefix("0") if shop.currency == "USD" else product.gtin
    texts = {"sku": sku, "part": product.part_number, "gtin": gtin}
    return [
        (kind, labels[shop.wording // 3 % len(labels)][shop.tongue], texts[kind])
        for kind, labels in _ID_LABELS.items()
        if kind in shop.prints and texts[kind]
    ]


def stated_values(shop: Shop, product: Product) -> dict[str, Value]:
    """What the shop believes, in the form of `Product.values`."""
    beliefs = Random(f"{shop.seed}/{shop.feed or shop.site}/{product.model}")
    stated = {}
    for attribute in product.category.attributes if product.values else ():
        value = product.values[attribute.key]
        if beliefs.random() < shop.error_rate:
            choices = attribute.values
            value = choices[(choices.index(value) + beliefs.randrange(1, len(choices))) % len(choices)]
        if crc32(f"{shop.site}/{product.number}/{attribute.key}".encode()) % 1_000 < shop.coverage * 1_000:
            stated[attribute.key] = value
    return stated


def specifications(shop: Shop, product: Product) -> list[tuple[str, str, str]]:
    """The rows of a page's table: the attribute's key, the shop's name for it, and the value as printed."""
    rows = [
        ("brand", _BRAND[shop.tongue], product.brand),
        ("colour", _COLOUR[shop.tongue], product.colour[shop.tongue]),
    ]
    if fits := product.fits:
        return [*rows, ("fits", _FITS[shop.tongue], f"{fits.brand} {fits.part_number}")]
    stated = stated_values(shop, product)
    return rows + [
        (attribute.key, attribute_name(shop, attribute), _text(shop, attribute, stated[attribute.key]))
        for attribute in product.category.attributes
        if attribute.key in stated
    ]


def attribute_name(shop: Shop, attribute: Attribute) -> str:
    return attribute.names[shop.tongue or 3 * (shop.wording // 2 % 2)]


def _text(shop: Shop, attribute: Attribute, value: Value) -> str:
    if isinstance(value, bool):
        return _NO_AND_YES[value][shop.tongue]
    if isinstance(value, str):
        return value
    units = attribute.units if shop.language == "en" else attribute.units[:2]
    unit, factor = units[shop.wording // 5 % len(units)]
    number = f"{value * factor:.4g}"
    if unit == "months":
        unit = ("months", "Monate", "mois")[shop.tongue]
    return f"{number if shop.language == 'en' else number.replace('.', ',')} {unit}"
