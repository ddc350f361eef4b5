"""What the words around an amount say it is. Templates name their elements in English; labels follow the shop."""

import re
from enum import Flag, auto
from functools import lru_cache

from raf.wrappers.text import name_words


class Wording(Flag):
    NONE = 0
    NAMED_PRICE = auto()
    """Its element is named for a price."""
    LABELLED_PRICE = auto()
    SALE = auto()
    REGULAR = auto()
    """The price to pay, unless a sale price stands beside it."""
    FORMER = auto()
    """Struck out, or recommended by the maker."""
    NAMED_LIST_PRICE = auto()
    """Many templates print the price to pay in such an element, and add another only for a sale."""
    WITHOUT_TAX = auto()
    NAMED_UNIT_PRICE = auto()
    """That is the price of a kilogram in one shop, and of a piece in another."""
    OTHER = auto()
    """A fee, a saving, an instalment, the price of a measure, or that of a used or another product."""


NEVER_PAID = Wording.FORMER | Wording.OTHER


def _any_of(words: str) -> str:
    return rf"\b(?:{'|'.join(words.split())})\b".replace("_", " ")


_PRICE = (
    r"pri[cjx]|preis|\bpris|precio|prezzo|preç|\bpre[tț]\b|cen[ay]|hinta|fiyat"
    r"|цен[аы]|ціна|価格|[价價]|가격|판매가|amount"
)
_IN_NAMES = {
    Wording.NAMED_PRICE: _PRICE,
    Wording.SALE: _any_of(
        "sales? special now markdown final reduced discounted promo (?:price)?new(?:price)? ins saleprice"
    ),
    Wording.REGULAR: _any_of("regular normal standard full"),
    Wording.FORMER: _any_of(
        "(?:price)?old(?:price)? was(?:price)? strike\\w* striked? crossed(?:out)? barred "
        "barre line_?through compare msrp rrp uvp statt streich\\w* previous before"
    ),
    Wording.NAMED_LIST_PRICE: _any_of("list_?price price_list retail original"),
    Wording.WITHOUT_TAX: _any_of("net netto excl exkl excluding ex_?vat"),
    Wording.NAMED_UNIT_PRICE: _any_of("per_unit unit_?price price_unit base_?price"),
    Wording.OTHER: _any_of(
        "save saving savings rebate coupon shipping delivery versand monthly month installments? financing "
        "minicart mini_cart warenkorb subtotal related similar accessory accessories upsell crosssell grundpreis "
        "recommendations carousel teaser used refurbished warranty garantie gesamtpreis bundle"
    ),
}
_IN_LABELS = {
    Wording.LABELLED_PRICE: _PRICE,
    Wording.SALE: _any_of(
        "sale special now sonderpreis aktionspreis angebotspreis jetzt maintenant ahora oferta agora ora nu teraz "
        "promo\\w* akce со_скидкой"
    )
    + "|特[价價価]|セール|할인가",
    Wording.REGULAR: _any_of("reg regular normal regulärer? normalpreis normale? habitual habituel regularna"),
    Wording.FORMER: _any_of(
        "was list msrp rrp srp uvp retail compare orig original originally previously statt vorher bisher\\w* "
        "ehemalig\\w* listenpreis unverbindliche avant au_lieu_de conseillé antes anterior pvpr prima anziché listino "
        "adviesprijs før tidigare ord_pris najniższa poprzednia původní pôvodná běžná vechi prp старая было "
        "eski förr ennen régi eredeti стара αρχική"
    )
    + "|[原定][价價価]|市[场場][价價]|参考価格|정가",
    Wording.WITHOUT_TAX: _any_of("net netto\\w* excl exkl excluding ex_vat ohne_mwst ht bez_dph sin_iva") + "|税[抜別]",
    Wording.OTHER: _any_of(
        "save saving savings discount rebate coupon shipping delivery postage monthly month installments? cart basket "
        "subtotal used refurbished warranty orders_over spend deposit versand(?:kosten)? sparen "
        "ersparnis rabatt gutschein "
        "warenkorb garantie gesamtpreis monatlich\\w* raten? gebraucht b-ware grundpreis pfand livraison économisez "
        "occasion dont envío ahorr[ao]s? cuotas? spedizione risparmi\\w* frete parcelas? verzend\\w* bespaar dostawa "
        "oszczędzasz doprava ušetříte доставка экономия members? club(?:card)? loyalty kundenkarte mitglied\\w*"
    )
    + r"|送料|[运運][费費]|배송비|=|\d ?x(?: de)?\W*$|^\W*[-−+]$",
}
_MEASURE = (
    r"kg|kilo\w*|g|gr|l|lt|ltr|lit(?:er|re|ro)s?|ml|cl|m|m[2²]|met(?:er|re|ro)|oz|ounce|fl|lb|count|wl|кг|л|г|мл"
    r"|mo|mth|month|monat|mois|mes|mese|maand|mies|мес|week|wk"
)
_FOLLOWING = {
    Wording.OTHER: rf"\W*(?:/|(?:per|pro|je|par|le|por|al|za|a|за)\b) ?(?:\d+ ?)?(?:{_MEASURE})\b"
    r"|\W*(?:off|mtl|monatlich|monthly|shipping|delivery|postage|versand(?:kosten)?|rabatt|gespart|pfand)\W*$",
    Wording.WITHOUT_TAX: r"\W*(?:ht|netto|net|(?:ex|excl|exkl|excluding|zzgl|ohne|bez|sin|plus)\W+(?:\d+ ?% )?"
    r"(?:vat|tax|mwst|ust|btw|dph|iva|moms))\b|\W*税[抜別]",
    Wording.FORMER: r"\W*(?:uvp|rrp|msrp)\W*$",
}
_is_struck = re.compile(r"/(?:s|del)(?:[./#]|$)").search


def _wording(patterns: dict[Wording, str], text: str, at_start: bool = False) -> Wording:
    found = Wording.NONE
    for wording, pattern in patterns.items():
        if (re.match if at_start else re.search)(pattern, text):
            found |= wording
    return found


@lru_cache(maxsize=1 << 12)
def path_wording(path: str) -> Wording:
    struck = Wording.FORMER if _is_struck(path) else Wording.NONE
    return struck | _wording(_IN_NAMES, " ".join(name_words(path)))


@lru_cache(maxsize=1 << 12)
def label_wording(before: str) -> Wording:
    return _wording(_IN_LABELS, before.casefold().strip())


@lru_cache(maxsize=1 << 12)
def following_wording(after: str) -> Wording:
    return _wording(_FOLLOWING, after.casefold(), at_start=True)
