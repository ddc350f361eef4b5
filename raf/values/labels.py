"""The words by which a page introduces a value, as in "Item no.: 4711"."""

import re
from functools import lru_cache

from raf.values.roles import Role, plain_name, role_by_name

LONGEST_LABEL = 40

_ON_PAGES = frozenset(
    {Role.BRAND, Role.GTIN, Role.MPN, Role.SKU, Role.CONDITION, Role.AVAILABILITY, Role.SELLER, Role.COLOUR, Role.SIZE}
)
# A page's wording varies more than a feed's column names, but it is built of a word for a thing and one for a number.
_THING = """item article art artikel artikla product produkt produktu produit producto prodotto produto produs artículo
    articolo artigo artykułu zboží tovaru termék cikk ürün stok stock vare tuote catalog catalogue katalog bestell best
    style web online shop listing ad post sku товар товара товару продукта 商品 产品 產品 상품 제품"""
_NUMBER = """no nr n num number nummer numer numero code cod código codice kod kodu koodi číslo szám šifra id ref
    reference код номер 番号 コード 編號 编号 貨號 货号 번호 코드"""
_THINGS, _NUMBERS = ("|".join(map(plain_name, words.split())) for words in (_THING, _NUMBER))
_names_own_number = re.compile(
    rf"(?:{_THINGS})(?:{_NUMBERS})|(?:{_NUMBERS})(?:d[eoiu]?l?)?(?:{_THINGS})|арт|品番|貨號|货号"
).fullmatch
_NO_LABEL_ON_PAGES = frozenset({"brands", "instock", "available", "lieferbar", "disponible", "jan", "hans", "make"})
"""In a feed these name a column. On a page they are a menu entry, a value or a month."""


@lru_cache(maxsize=1 << 14)
def label_role(label: str) -> Role | None:
    """What a label introduces, if that is a part of the offer.

    >>> [str(label_role(label)) for label in ("Hersteller:", "Item #", "Cod produs", "EAN", "Weight")]
    ['brand', 'sku', 'sku', 'gtin', 'None']
    """
    label = label.replace("/", " ").rstrip(" :：")
    # A number sign may be the word for a number, or only follow it: "Item #", "Web ID #".
    return _role(label.replace("#", " no")) or (_role(label.rstrip(" #")) if "#" in label else None)


def _role(label: str) -> Role | None:
    name = plain_name(label)
    if name in _NO_LABEL_ON_PAGES and label not in ("JAN", "Make"):
        return None
    role = role_by_name(f"/{label}")
    return role if role in _ON_PAGES else Role.SKU if _names_own_number(name) else None
