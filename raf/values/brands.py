"""What is left of a text that a page gives as its brand. Brands themselves are learnt, never listed."""

import re
from functools import lru_cache

from raf.values.placeholders import is_placeholder

LONGEST_BRAND = 50
MOST_BRAND_WORDS = 6

_AROUND = re.compile(
    r"^(?:[^:]*: |by |(?i:(?:more|shop|see|view)(?: all| more)? (?:by|from) |mehr von |(?:shop|view|see) all ))"
)
_STORE_LINK = re.compile(r"(?i)visit the (.+) store")
_is_no_brand = re.compile(
    r"(?i)\W*(?:others?|various|generic|unbranded.*|no ?(?:brand|name)|brands?|manufacturers?|true|false|yes|no"
    r"|markenlos|(?:ohne|keine) marke|sonstige|diverse"
    r"|sans marque|générique|sin marca|genérico|senza marca|generico|sem marca|merkloos|bez marki|inn[ya]|без бренда"
    r"|log ?in|sign (?:in|up)|register|home|menu|search|details(?: about| zu)?|description|overview|reviews?|new|sale"
    r"|neu(?:heit)?|anmelden|(?:please )?(?:select|choose)\b.*|bitte wählen.*|all|alle)\W*"
).fullmatch


@lru_cache(maxsize=1 << 14)
def read_brand(text: str) -> str:
    """Without the words that a template puts around it. Nothing for a placeholder, a control or a window title.

    >>> [read_brand(text) for text in ("More from this brand: Lumo", "by Lumo", "Unbranded/Generic", "Log In")]
    ['Lumo', 'Lumo', '', '']
    """
    if "://" in text or " | " in text or is_placeholder(text):
        return ""
    brand = _AROUND.sub("", _STORE_LINK.sub(r"\1", text).strip(" :：")).strip(" ,;|-–›»\u200e\u200f")
    is_name = len(brand) <= LONGEST_BRAND and brand.count(" ") < MOST_BRAND_WORDS and any(map(str.isalnum, brand))
    return brand if is_name and not _is_no_brand(brand) else ""
