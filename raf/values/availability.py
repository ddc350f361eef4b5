"""Whether a thing can be bought, by its schema.org name."""

import re
from functools import lru_cache

IN_STOCK = "InStock"
OUT_OF_STOCK = "OutOfStock"
UNAVAILABLE = frozenset({OUT_OF_STOCK, "SoldOut", "Discontinued"})

_SCHEMA_NAMES = (
    *(IN_STOCK, OUT_OF_STOCK, "PreOrder", "PreSale", "BackOrder", "MadeToOrder", "Discontinued"),
    *("InStoreOnly", "OnlineOnly", "LimitedAvailability", "Reserved"),
)
_DECLARED = {
    **{name.casefold(): name for name in _SCHEMA_NAMES},
    **dict.fromkeys(("soldout", "oos"), OUT_OF_STOCK),
    "availablefororder": "BackOrder",
}
_YES = frozenset("true yes y ja j oui si sí sì sim tak ano da да evet".split())  # noqa: SIM905
_NO = frozenset("false no n nein non não nie ne nee nu нет hayır".split())  # noqa: SIM905

_NOT = r"(?:not|no|nicht|non|pas|plus|niet|nie|není|nu|não|ikke|inte|ej|nem|не|нет|немає|няма)"
_AVAILABLE = (
    r"in[ -]stock|available|auf lager|lagernd|lieferbar|verfügbar|vorrätig|versand(?:fertig|bereit)|erhältlich"
    r"|en stock|disponibles?|disponibile|disponível|em estoque|em stock|op voorraad|leverbaar|beschikbaar"
    r"|i lager|på lager|varastossa|saatavilla|dostępn[ya]|w magazynie|na stanie|sklad[oe]m|na sklad[eě]|dostupn[éýo]"
    r"|[îi]n stoc|disponibil|raktáron|készleten|na zalihi|na zalogi|stokta|в наличии|в наявності|в наличност|наличен"
    r"|διαθέσιμο|tersedia|còn hàng"
)
# The first that fits counts, since "not in stock" holds "in stock".
_PHRASES = {
    "Discontinued": r"discontinued|снят с производства|販売終了",
    "PreOrder": r"pre-?order|vorbestell\w+|précommande|pre-?venta|pré-venda|preordin\w+|przedsprzedaż|предзаказ",
    "BackOrder": r"back-?order(?:ed)?|nachbestellt|sur commande|bajo pedido|su ordinazione|na zamówienie|под заказ"
    r"|na objedn[áa]vku",
    OUT_OF_STOCK: rf"{_NOT} (?:\w+ ){{0,2}}(?:{_AVAILABLE})|out[ -]of[ -]stock|sold[ -]?out|unavailable|ausverkauft"
    r"|vergriffen|rupture|épuisée?|indisponible|agotad[oa]|sin (?:stock|existencias)|esaurit[oa]|esgotado|indisponível"
    r"|sem (?:estoque|stock)|fora de estoque|uitverkocht|slutsåld|slut i lager|u[dt]solgt|loppuunmyyty|niedostępn[ya]"
    r"|wyprzedan[ye]|brak (?:w magazynie|towaru|na stanie)|v[yi]pr[eo]d[aá]n[éoý]|nedostupn[éýo]|epuizat|indisponibil"
    r"|elfogyott|rasprodano|tükendi|stokta yok|отсутствует|распродан[оа]?|изчерпан|εξαντλήθηκε|stok habis|hết hàng"
    r"|غير متوفر",
    IN_STOCK: rf"{_AVAILABLE}|only \d+ left|متوفر",
}
_UNSPACED = {
    OUT_OF_STOCK: "在庫切れ|在庫なし|売り切れ|品切れ|缺[货貨]|售[罄完]|[无無][货貨]|품절|สินค้าหมด",
    IN_STOCK: "在庫あり|[有现現][货貨]|มีสินค้า",
}
"""In scripts that have no spaces between words."""

_SEARCHES = [
    (name, re.compile(rf"\b(?:{phrases})\b" + (f"|{_UNSPACED[name]}" if name in _UNSPACED else "")).search)
    for name, phrases in _PHRASES.items()
]
_is_call_to_buy = re.compile(
    r"\b(?:add to (?:\w+ )?(?:cart|basket|bag|trolley|tote)|buy(?: it)? now|in den (?:warenkorb|einkaufswagen)"
    r"|zum warenkorb hinzufügen|jetzt (?:kaufen|bestellen)|ajouter au panier|(?:añadir|agregar) a(?:l| la) \w+"
    r"|aggiungi al carrello|adicionar (?:ao|à) (?:carrinho|cesto|sacola)|in (?:de |het )?winkel(?:wagen|mand)\w*"
    r"|lägg i \w*(?:korg|vagn)\w*|l(?:æg|egg) i \w*kurv\w*|lisää (?:ostos)?koriin"
    r"|do koszyka|do košík[ua]|adaug[aă] [iî]n co[sș]"
    r"|kosárba|u košaricu|sepete ekle|в корзину|в кошик|в количката|στο καλάθι)\b"
    r"|^(?:buy|kaufen|acheter|comprar(?: \w+)?|acquista(?: ora)?|kopen"
    r"|köp|køb|kjøp|osta|kup teraz|koupit|kúpiť|kupi|купить|купити|купи)$"
    r"|カートに(?:入れる|追加)|[加放]入[购購]物[车車]|立即[购購][买買]"
    r"|장바구니 ?담기|구매하기|바로 ?구매|[أا]ضف (?:إلى|الى) السلة"
).search


@lru_cache(maxsize=1 << 12)
def read_availability(value: str) -> str:
    """From a field or a property that is known to give it: a name, a phrase, yes or no, or the number in stock.

    >>> [read_availability(value) for value in ("https://schema.org/InStock", "out_of_stock", "0", "12", "maybe")]
    ['InStock', 'OutOfStock', 'OutOfStock', 'InStock', '']
    """
    text = value.strip().casefold()
    if name := _DECLARED.get(re.sub(r"[\W_]", "", re.split("[/:#]", text.rstrip("/"))[-1])):
        return name
    if count := re.fullmatch(r"[>]? ?(-?\d{1,9})(?:[.,]0+)?\+?", text):
        return IN_STOCK if int(count[1]) > 0 else OUT_OF_STOCK
    return IN_STOCK if text in _YES else OUT_OF_STOCK if text in _NO else availability_in(text.replace("_", " "))


@lru_cache(maxsize=1 << 14)
def availability_in(text: str) -> str:
    """What a phrase on a page says, or nothing.

    >>> availability_in("Derzeit nicht auf Lager"), availability_in("Sofort lieferbar")
    ('OutOfStock', 'InStock')
    """
    text = text.casefold()
    return next((name for name, search in _SEARCHES if search(text)), "")


@lru_cache(maxsize=1 << 14)
def is_call_to_buy(text: str) -> bool:
    """Whether these are the words of a button such as "Add to cart"."""
    return _is_call_to_buy(text.casefold()) is not None
