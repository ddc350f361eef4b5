"""The roles that the fields of a record play, and the names that feeds usually give them."""

import re
import unicodedata
from collections.abc import Mapping
from enum import StrEnum, auto
from functools import lru_cache

from raf.values.price_names import CENTS, names_another_amount


class Role(StrEnum):
    ID = auto()
    SITE = auto()
    MERCHANT = auto()
    """The shop's name, in a feed that holds many shops."""
    URL = auto()
    HTML = auto()
    TITLE = auto()
    BRAND = auto()
    GTIN = auto()
    MPN = auto()
    SKU = auto()
    PRICE = auto()
    SALE_PRICE = auto()
    """What is charged in place of the price, where it is filled in."""
    SALE_PERIOD = auto()
    LIST_PRICE = auto()
    """A former or recommended price, which nobody pays."""
    CURRENCY = auto()
    AVAILABILITY = auto()
    STOCK = auto()
    """How many the shop has."""
    CONDITION = auto()
    COLOUR = auto()
    SIZE = auto()
    QUANTITY = auto()
    """The net content, such as `750 ml`."""
    PACK_COUNT = auto()
    SELLER = auto()
    """Who sells the item on a marketplace."""
    ITEM_GROUP = auto()
    """Equal for the variants of one model, within the site."""
    CATEGORY = auto()
    DESCRIPTION = auto()
    IMAGE = auto()
    OTHER = auto()
    """A plain specification, whatever its name suggests."""
    IGNORE = auto()
    """Left out of the record."""


StatedRoles = tuple[tuple[str, str], ...]
"""The roles that names alone do not give, as pairs of a field's path and its role: from values, or from the user."""

# The likeliest name comes first. Letter case, accents and punctuation do not count.
_NAMES = {
    Role.ID: """id variant_id offer_id merchant_product_id product_id item_id article_id aw_product_id unique_id
        listing_id artikel_id produkt_id id_produit id_producto id_prodotto id_produto id_produktu uid 商品id""",
    Role.SITE: "site",
    Role.MERCHANT: """merchant_name merchant advertiser_name advertiser program_name programme_name retailer_name
        retailer shop_name shop store_name store site_name domain händler haendler händlername marchand
        boutique enseigne tienda negozio loja winkel webshop sklep obchod butik магазин merchant_id advertiser_id
        program_id shop_id""",
    Role.URL: """url merchant_deep_link merchant_url direct_link canonical_link canonical_url link page_url permalink
        offer_url source_url deep_link href lien enlace ссылка aw_deep_link tracking_url tracking_link affiliate_link
        affiliate_url buy_url click_url""",
    Role.HTML: "html",
    Role.TITLE: """title name titel bezeichnung titre nom désignation libellé título nombre titolo nome naam nazwa tytuł
        název názov namn navn nimi название наименование ürün_adı 商品名 商品名称 page_title
        tuotenimi tuotteen_nimi varenavn termék_neve terméknév megnevezés denumire denumire_produs nume naziv назва
        τίτλος όνομα nazwa_towaru nama_produk tên_sản_phẩm 商品标题 상품명 제품명""",
    Role.BRAND: """brand brand_name brands marke markenname marque marca merk marka značka märke varumärke mærke бренд
        марка ブランド 品牌 manufacturer manufacturer_name make mfr mfg hersteller herstellername fabricant fabricante
        produttore fabrikant producent výrobce tillverkare производитель メーカー vendor
        marchio merke tuotemerkki valmistaja gyártó producător výrobca proizvođač üretici виробник μάρκα κατασκευαστής
        merek thương_hiệu 브랜드 제조사""",
    Role.GTIN: """gtin gtins gtin13 gtin14 gtin12 gtin8 ean eans ean13 ean8 ean_code code_ean código_ean codice_ean
        kod_ean ean_nummer ean_number gtin_ean ean_gtin ean_upc upc_ean gtin_upc_ean_or_isbn upc upc_code isbn isbn13
        isbn10 jan jan_code janコード barcode barcodes strichcode code_barre code_barres código_de_barras
        codice_a_barre streepjescode kod_kreskowy čárový_kód streckkod штрихкод barkod 条形码
        code_ean13 cod_ean cod_de_bare viivakoodi vonalkód strekkode stregkode čiarový_kód 条码 바코드 バーコード""",
    Role.MPN: """mpn manufacturer_part_number mfr_part_number mfg_part_number manufacturer_sku manufacturer_code
        part_number part_no han hans herstellernummer herstellerartikelnummer hersteller_nr référence_fabricant
        referencia_fabricante referencia_del_fabricante codice_produttore fabrikantcode kod_producenta product_no
        vendor_code model_number model_no modellnummer 型番""",
    Role.SKU: """sku sku_code sku_number seller_sku merchant_sku shop_sku item_number item_no item_code article_number
        product_code product_number stock_code artikelnummer artikel_nr art_nr bestellnummer référence referencia ref
        codice_articolo varenummer cikkszám tuotenumero cod_produs stok_kodu kod_produktu артикул 商品コード""",
    Role.PRICE: """price current_price search_price final_price selling_price price_incl_vat price_inc_vat price_vat
        gross_price preis bruttopreis preis_brutto verkaufspreis vk prix prix_ttc prix_de_vente precio precio_de_venta
        prezzo preço prijs verkoopprijs cena cena_brutto pris hinta ár preț fiyat цена harga giá 価格 价格
        prezzo_di_vendita preço_de_venda pvp cena_sprzedaży prodejní_cena salgspris myyntihinta bruttó_ár eladási_ár
        satış_fiyatı cijena ціна τιμή 販売価格 售价 가격 판매가
        regular_price regulärer_preis display_price store_price retail_price price_each einzelpreis stückpreis""",
    Role.SALE_PRICE: """sale_price special_price discount_price discounted_price promo_price promotional_price
        offer_price deal_price reduced_price angebotspreis sonderpreis aktionspreis prix_promo prix_soldé prix_remisé
        precio_oferta precio_de_oferta precio_rebajado prezzo_scontato prezzo_offerta preço_promocional actieprijs
        aanbiedingsprijs cena_promocyjna akční_cena reapris""",
    Role.SALE_PERIOD: "sale_price_effective_date",
    Role.LIST_PRICE: """list_price compare_at_price old_price price_old was_price original_price previous_price rrp
        rrp_price msrp uvp streichpreis alter_preis prix_barré ancien_prix precio_anterior prezzo_di_listino
        adviesprijs oude_prijs stara_cena старая_цена""",
    Role.CURRENCY: """currency price_currency currency_code currency_id währung waehrung devise moneda valuta moeda
        waluta měna валюта 通貨""",
    Role.AVAILABILITY: """availability stock_status in_stock is_in_stock available is_available verfügbarkeit
        verfuegbarkeit lieferbar lieferstatus disponibilité disponible disponibilidad disponibilità disponibilidade
        beschikbaarheid dostępność dostupnost lagerstatus наличие
        saatavuus elérhetőség disponibilitate наявність διαθεσιμότητα stok_durumu""",
    Role.STOCK: """stock stock_quantity stock_level inventory inventory_quantity inventory_qty qty lagerbestand bestand
        existencias giacenza estoque voorraad stan_magazynowy остаток 在庫""",
    Role.CONDITION: "condition zustand état condición condizione condizioni condição conditie staat skick состояние",
    Role.COLOUR: """colour color colour_name color_name farbe couleur coloris colore cor kleur kolor barva färg farve
        väri szín renk цвет 色 カラー 颜色""",
    Role.SIZE: """size größe groesse taille pointure talla taglia tamanho maat rozmiar velikost storlek størrelse koko
        méret beden размер サイズ 尺码""",
    Role.QUANTITY: """net_content net_quantity unit_pricing_measure nettoinhalt füllmenge inhalt contenance
        contenido_neto contenuto_netto inhoud quantity menge quantité cantidad quantità quantidade 内容量""",
    Role.PACK_COUNT: "multipack pack_count pack_size pack_quantity units_per_pack number_of_items stückzahl vpe",
    Role.SELLER: """seller seller_name sold_by verkäufer vendeur vendedor venditore verkoper sprzedawca продавец
        external_seller_id""",
    Role.ITEM_GROUP: "item_group_id product_group_id group_id parent_id parent_sku parent_product_id",
    Role.CATEGORY: """category category_name category_path categories product_type merchant_category
        google_product_category kategorie warengruppe catégorie categoría categorie kategoria kategori категория
        カテゴリ 分类""",
    Role.DESCRIPTION: """description long_description short_description body_html beschreibung descripción descrizione
        descrição beschrijving omschrijving opis popis beskrivning beskrivelse описание açıklama 商品説明""",
    Role.IMAGE: """image_link image_url image images image_src img img_url picture photo thumbnail bild bild_url imagen
        immagine imagem afbeelding zdjęcie merchant_image_url aw_image_url additional_image_link""",
}
_PRODUCT = "product|item|article|variant|produkt|artikel|produit|producto|prodotto|produto"
_WITH_TAX = "(?:in[ck]l?|including|with|mit|met|med|con|com|s|z)?(?:vat|tax|mwst|mva|moms|btw|iva|dph)|brutto|gross|ttc"
_AROUND_NAME = re.compile(rf"^(?:{_PRODUCT})s?|(?:du|del|do|di)?(?:{_PRODUCT})u?$|(?<=...)(?:eur|usd|gbp|chf|pln)$")
_AFTER_PRICE = re.compile(rf"(?:{_WITH_TAX})$")
_SMALL_UNIT = re.compile(rf"(?:in)?(?:{CENTS}|micros)$")
_MAKER = (
    "manufacturers?|mf[rg]|hersteller|fabricante?|constructeur|produttore|fabrikant|producenta|vyrobce|tillverkarens"
)
_NUMBER = "n[or]?|num(?:ber|mer|ero|er)?|code?|codigo|codice|kod|ref(?:erence|erencia)?"
_names_part_number = re.compile(
    rf"(?:{_MAKER})(?:part|item|model|art(?:ikel)?|teile)?(?:{_NUMBER})|(?:{_MAKER})part"
    rf"|(?:{_NUMBER})(?:d[eou]l?)?(?:{_MAKER}|piece|pieza|parte)|teile(?:{_NUMBER})"
).fullmatch
_NOT_NAME = re.compile(r"^g:|\((?!net|old|alt|ht|kg|l\))[^()]{1,3}\)$|\[[^\[\]]*\]$|~[01]")
_VALUE_OF_PARENT = frozenset({"value", "amount", "name", "text", "label", "code", "current", "gross", "url", "src"})
_WRAPPER = re.compile(rf"{_PRODUCT}|data|fields|node|source|text")
_ABOUT_OTHER_THINGS = re.compile(
    r"shipping|delivery|versand|livraison|tax|installment|subscription|loyalty|unitpric|baseprice|grundpreis|history"
    r"|related|similar|recommend|accessor|compatib|bought|review|rating|image|breadcrumb|packag|option|variants"
)
_ONLY_AT_THE_TOP = frozenset({Role.ID, Role.SITE, Role.URL, Role.HTML})


@lru_cache(maxsize=1 << 14)
def plain_name(name: str) -> str:
    """A field's name without what varies between spellings.

    >>> plain_name("g:Sale_Price"), plain_name("Größe (EU)")
    ('saleprice', 'grosse')
    """
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKD", _NOT_NAME.sub("", name.strip().casefold()))))


_USUAL = {plain_name(name): (role, rank) for role, names in _NAMES.items() for rank, name in enumerate(names.split())}


def field_roles(paths: tuple[str, ...], stated: StatedRoles = ()) -> Mapping[Role, tuple[str, ...]]:
    """The fields that play each role, the likeliest first. A path is a JSON Pointer without list indexes.

    >>> roles = field_roles(("/Hersteller", "/Marke", "/price/value", "/shipping/price", "/c4"), (("/c4", "gtin"),))
    >>> {str(role): paths for role, paths in roles.items()}
    {'gtin': ('/c4',), 'brand': ('/Marke', '/Hersteller'), 'price': ('/price/value',)}
    """
    # Few fields have a role, so records that differ in their other fields share one answer.
    return _field_roles(paths if stated else tuple(filter(_usual_role, paths)), stated)


@lru_cache(maxsize=1 << 12)
def _field_roles(paths: tuple[str, ...], stated: StatedRoles) -> Mapping[Role, tuple[str, ...]]:
    given = {path: Role(role) for path, role in stated}
    ranked = [(0, 0, path, given[path]) for path in paths if path in given]
    ranked += [(*found[1:], path, found[0]) for path in paths if path not in given and (found := _usual_role(path))]
    roles: dict[Role, tuple[str, ...]] = {}
    for *_, path, role in sorted(set(ranked)):
        roles[role] = (*roles.get(role, ()), path)
    return roles


def role_by_name(path: str) -> Role | None:
    found = _usual_role(path)
    return found[0] if found else None


def includes_tax(path: str) -> bool:
    """Whether a price's name says so.

    >>> includes_tax("/PRICE_VAT"), includes_tax("/Pris inkl. mva"), includes_tax("/price")
    (True, True, False)
    """
    return bool(_AFTER_PRICE.search(plain_name(path)))


def is_about_other_things(path: str) -> bool:
    """Whether the field describes the shipping, a review or another product, and not the offer itself."""
    return bool(_ABOUT_OTHER_THINGS.search(plain_name(path)))


@lru_cache(maxsize=1 << 14)
def _usual_role(path: str) -> tuple[Role, int, int] | None:
    """With the field's depth and the rank of its name, by which the likeliest of several is chosen."""
    *parents, name = map(plain_name, path.split("/")[1:] or [""])
    depth = len(parents) + 1
    found = _look_up(name)
    if parents and name in _VALUE_OF_PARENT and (owner := _look_up(parents[-1])):
        if name in ("url", "src") and owner[0] is not Role.IMAGE:
            return None
        found, parents = owner, parents[:-1]
    if not found or any(map(_ABOUT_OTHER_THINGS.search, parents)) or (parents and found[0] in _ONLY_AT_THE_TOP):
        return None
    if found[0] in (Role.PRICE, Role.SALE_PRICE) and names_another_amount(path):
        return None
    if found[0] in (Role.TITLE, Role.MERCHANT) and not all(map(_WRAPPER.fullmatch, parents)):
        return None
    return found[0], depth, found[1]


def _look_up(name: str) -> tuple[Role, int] | None:
    """`product_name` comes just after `name`."""
    if found := _USUAL.get(name):
        return found[0], 2 * found[1]
    name = _AROUND_NAME.sub("", "partnumber" if _names_part_number(name) else name)
    if not (found := _USUAL.get(name)):
        found = _USUAL.get(_AFTER_PRICE.sub("", _SMALL_UNIT.sub("", name)))
        found = found if found and found[0] in (Role.PRICE, Role.SALE_PRICE, Role.LIST_PRICE) else None
    return (found[0], 2 * found[1] + 1) if found else None
