"""Words of commerce that mean the same in every category. Brands, shops and categories are learnt, never listed."""


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


TARGET_MARKS = _words(
    "FOR FITS FIT COMPATIBLE REPLACES FÜR FUER PASSEND KOMPATIBEL ERSETZT POUR PER COMPATIBILE PARA COMPATÍVEL "
    "VOOR DLA FÖR TIL TILL ДЛЯ IÇIN"
)
"""What follows one of these in a title is what the product goes with."""

OFFER_WORDS = _words(
    "PRICE PRICES OFFERS DEALS REVIEWS SPECS COMPARISON PREISE ANGEBOTE PREISVERGLEICH PRIX PREZZI PRECIOS"
)
"""After one of these, `for` introduces the product itself."""

BUNDLES = _words("KIT BUNDLE BUNDEL LOT MULTIPACK")
"""A title with one of these sells more than the product alone."""

VARIANT_UNITS = _words("MB GB TB MM ML CL L G KG OZ LB LBS MAH PACK PK PCS")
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
