"""Words of commerce that mean the same in every category. Brands, shops and categories are learnt, never listed."""


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


TARGET_MARKS = _words(
    "FOR FITS FIT COMPATIBLE REPLACES FÜR FUER PASSEND KOMPATIBEL ERSETZT POUR PER COMPATIBILE PARA COMPATÍVEL "
    "VOOR DLA DO FÖR TIL TILL ДЛЯ IÇIN"
)
"""What follows one of these in a title is what the product goes with."""

TARGET_STEMS = (
    "COMPATIB",
    "KOMPATIB",
    "SUITABLE",
    "GEEIGNET",
    "ACCESSOR",
    "ZUBEHÖR",
    "REPLACE",
    "SUCCESSOR",
    "NACHFOLGE",
)
"""Labels with these, or with one of the marks, introduce other products' identifiers."""

TARGET_ENDINGS = ("用", "専用", "対応")
"""In Japanese the mark follows the code."""

OFFER_WORDS = _words(
    "PRICE PRICES OFFERS DEALS REVIEWS SPECS COMPARISON PREISE ANGEBOTE PREISVERGLEICH PRIX PREZZI PRECIOS"
)
"""After one of these, `for` introduces the product itself."""

PRICE_WORDS = _words("PRICE PREIS PRIX PRECIO PREZZO PRIJS PRIS CENA PREÇO HARGA GIÁ")
"""In currencies with small units, a price is as long as a part number."""

BUNDLES = _words("KIT BUNDLE BUNDEL LOT MULTIPACK")
"""A title with one of these sells more than the product alone."""

SIZE = "size"
SIZE_WORDS = _words("SIZE GRÖSSE GR TAILLE POINTURE TALLA TAGLIA MAAT ROZMIAR STORLEK РАЗМЕР")
"""What follows one of these counts as a quantity with the unit `SIZE`."""

AMOUNT_UNITS = _words("ML CL L G KG OZ PACK PK PCS") | {SIZE}
"""Units of the product itself, which a kit's extras seldom have. A difference in these outweighs a part number."""

VARIANT_UNITS = AMOUNT_UNITS | _words("MB GB TB MM LB LBS MAH")
"""Units in which the variants of one model differ. Inches and megapixels are left out: shops round them."""

EDITIONS = _words("II III IV VI VII PRO PLUS MAX MINI ULTRA LITE XL TI V2 V3 V4 V5")
"""After a model's name, these make it another model."""

EDITION_MARKS = _words("MARK MK GEN")

ROMAN = {"2": "II", "3": "III", "4": "IV", "5": "V", "6": "VI", "7": "VII"}

_COLOURS = (
    "BLACK BLK SCHWARZ NOIR NOIRE NERO NERA NEGRO NEGRA PRETO ZWART CZARNY SVART ЧЕРНЫЙ",
    "WHITE WEISS BLANC BLANCHE BIANCO BIANCA BLANCO BLANCA BRANCO WIT BIAŁY VIT БЕЛЫЙ",
    "SILVER SILBER ARGENT ARGENTO PLATA PRATA ZILVER SREBRNY",
    "GREY GRAY GRAU GRIS GRIGIO CINZA GRIJS SZARY",
    "RED ROT ROUGE ROSSO ROJO VERMELHO ROOD CZERWONY",
    "BLUE BLAU BLEU BLU AZUL BLAUW NIEBIESKI",
    "GREEN GRÜN VERT VERDE GROEN ZIELONY",
    "YELLOW GELB JAUNE GIALLO AMARILLO GEEL",
    "PINK ROSA ROSE ROZE",
    "PURPLE VIOLET VIOLETT LILA VIOLA MORADO PAARS PLUM",
    "ORANGE ARANCIONE NARANJA ORANJE",
    "BROWN BRAUN MARRON MARRONE MARRÓN BRUIN",
    "GOLD ORO DORADO GOUD CHAMPAGNE",
    "BEIGE BISQUE",
)
COLOURS = {word: words.split()[0] for words in _COLOURS for word in words.split()}
"""Each colour word, with its English name."""

GTIN_LABELS = _words("gtin gtin8 gtin12 gtin13 gtin14 ean ean8 ean13 upc isbn isbn10 isbn13 jan barcode")
"""The names of the standards, which are the same in every language."""
