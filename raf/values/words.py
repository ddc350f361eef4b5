"""Words of commerce that mean the same in every category. Brands, shops and categories are learnt, never listed."""

from raf.values.vocabulary import Vocabulary, spellings


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


def _single_words(listed: str) -> frozenset[str]:
    """In upper case, as `raf.values.tokens.fold` leaves them."""
    return frozenset(word.upper() for word in spellings(listed) if " " not in word)


TARGET_MARKS = _words(
    "FOR FITS FIT COMPATIBLE REPLACES FÜR FUER PASSEND KOMPATIBEL ERSETZT POUR PER COMPATIBILE PARA COMPATÍVEL "
    "VOOR DLA DO FÖR TIL TILL ДЛЯ IÇIN İÇIN İÇİN PASSAR PASSER PASUJE KOMPATYBILNY KOMPATIBILNÍ PENTRU GESCHIKT "
    "COMPATIBILI COMPATIBLES ADATTO ПОДХОДИТ СОВМЕСТИМ СОВМЕСТИМЫЙ ΓΙΑ ΣΥΜΒΑΤΟ ΣΥΜΒΑΤΌ UNTUK CHO متوافق لجهاز برای "
    "עבור תואם מתאים สำหรับ สําหรับ 适用 适用于 適用 適用於 兼容"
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
    "KOMPATYB",
    "AKCESORI",
    "ACCESORI",
    "СОВМЕСТИМ",
    "АКСЕССУАР",
)
"""Labels with these, or with one of the marks, introduce other products' identifiers."""

TARGET_ENDINGS = ("用", "専用", "対応", "互換", "专用", "용", "전용", "호환")
"""In Japanese, Chinese and Korean the mark follows the code."""

OFFER_WORDS = _words(
    "PRICE PRICES OFFERS DEALS REVIEWS SPECS COMPARISON PREISE ANGEBOTE PREISVERGLEICH PRIX PREZZI PRECIOS"
)
"""After one of these, `for` introduces the product itself."""

PRICE_WORDS = _words("PRICE PREIS PRIX PRECIO PREZZO PRIJS PRIS CENA PREÇO HARGA GIÁ")
"""In currencies with small units, a price is as long as a part number."""

BUNDLES = _words("KIT BUNDLE BUNDEL LOT MULTIPACK")
"""A title with one of these sells more than the product alone."""

BUNDLE_WORDS = (
    "kit bundle bundel combo set_with set_mit gift_set starter_set starterset geschenkset sparset komplettset coffret "
    "ensemble_avec conjunto_con set_con cofanetto zestaw komplet sada комплект набор набір σετ طقم ערכת מארז ชุดเซ็ต "
    "キット セット 套装 套裝 套餐 세트 번들 패키지"
)
"""The same in more languages, for `raf.values.packs`."""

_ACCESSORIES = (
    "accessory accessories case+s cover+s sleeve+s pouch bag holster skin+s bumper protector+s tempered_glass "
    "charger+s adapter+s adaptor+s cable+s cord battery batteries replacement+s spare+s refill+s filter+s strap+s "
    "mount bracket+s holder+s stand dock cradle tripod remote cartridge+s toner hood lid hose nozzle+s gasket laces "
    "insole+s stylus warranty decal+s sticker+s attachment+s "
    "zubehör hülle schutzhülle handyhülle tasche etui abdeckung schutzfolie displayschutz panzerglas folie ladegerät "
    "ladekabel netzteil kabel akku ersatz ersatzteil ersatzakku ersatzfilter nachfüllpack nachfüller halterung "
    "wandhalterung halter ständer stativ fernbedienung patrone armband "
    "accessoire+s housse coque étui sacoche chargeur câble batterie adaptateur rechange remplacement recharge+s "
    "filtre+s sangle télécommande cartouche+s "
    "accesorio+s funda+s carcasa cargador batería adaptador repuesto+s recambio+s recarga filtro+s correa soporte "
    "cartucho+s acessório+s capa capinha película carregador cabo refil suporte pulseira "
    "accessorio accessori custodia pellicola caricatore caricabatterie cavo batteria adattatore ricambio ricambi "
    "ricarica filtri cinturino supporto staffa cartuccia "
    "hoes hoesje oplader houder navulling fodral skal laddare hållare "
    "akcesoria pokrowiec futerał obudowa ładowarka zasilacz akumulator zamiennik zapas wkład wkłady filtr uchwyt pasek "
    "pouzdro kryt nabíječka náhradní držák kılıf kılıfı yedek husă încărcător "
    "аксессуар чехол чохол сумка пленка зарядное зарядка адаптер кабель аккумулятор сменн+ru запасн+ru запчасть фильтр "
    "ремешок крепление кронштейн держатель подставка пульт картридж насадка насадки "
    "θήκη φορτιστής καλώδιο ανταλλακτικ+el φίλτρο غطاء جراب حافظة كفر شاحن كابل بديل فلتر حامل واقي "
    "כיסוי נרתיק מטען כבל מגן חלופי מסנן רצועה เคส ฟิล์ม สายชาร์จ ที่ชาร์จ อะไหล่ รีฟิล ไส้กรอง ốp_lưng sạc casing "
    "ケース カバー フィルム 充電器 ケーブル アダプター バッテリー 交換用 詰め替え 詰替 つめかえ フィルター ストラップ "
    "ホルダー スタンド 配件 保护壳 保護殼 手机壳 保护套 保護套 贴膜 钢化膜 充电器 数据线 替换 滤芯 表带 支架 케이스 "
    "커버 필름 충전기 케이블 교체용 리필 필터 스트랩 거치대"
)
ACCESSORIES = Vocabulary({"accessory": _ACCESSORIES})
"""Words that make a title an accessory or a spare part of something. `find` also reads scripts without spaces."""
ACCESSORY_WORDS = _single_words(_ACCESSORIES)

_CONDITIONS = {
    "New": "new nib bnib nwt sealed neu neuware ovp neuf neuve nuev+es nuov+it nov+es nieuw nowy nowa nowe новый новая "
    "новое новий καινούργιο yeni جديد חדש ของใหม่ 新品 未使用 全新 새상품",
    "Refurbished": "refurbished refurb renewed reconditioned remanufactured recertified generalüberholt "
    "wiederaufbereitet reconditionné+fr reacondicionad+es ricondizionat+it recondicionad+es gereviseerd odnowion+pl "
    "repasovan+cs yenilenmiş восстановленн+ru відновлен+ru مجدد מחודש 整備済 再生品 翻新 리퍼",
    "Used": "used preowned pre_owned second_hand secondhand open_box ex_display gebraucht+de b_ware occasion usad+es "
    "usat+it seminov+es segunda_mano gebruikt tweedehands begagnad brugt używan+pl použit+cs ikinci_el подержанн+ru "
    "уценка вживан+ru μεταχειρισμέν+el مستعمل משומש มือสอง bekas 中古 二手 중고",
}
CONDITIONS = Vocabulary(_CONDITIONS)
"""Words for the state of the item on offer, which say nothing of which product it is."""

SIZE = "size"
SIZE_WORDS = _words(
    "SIZE GRÖSSE GROESSE GR TAILLE POINTURE TALLA TAGLIA MISURA TAMANHO TAM MAAT ROZMIAR ROZM STORLEK STL "
    "STØRRELSE KOKO VELIKOST VEL MÉRET MĂRIMEA BEDEN NUMARA UKURAN РАЗМЕР РАЗМ РОЗМІР ΜΈΓΕΘΟΣ ΝΟΎΜΕΡΟ مقاس سایز מידה "
    "ไซส์ ไซซ์ サイズ 尺码 尺碼 사이즈"
)
"""What follows one of these counts as a quantity with the unit `SIZE`."""

EDITIONS = _words("II III IV VI VII PRO PLUS MAX MINI ULTRA LITE XL TI V2 V3 V4 V5")
"""After a model's name, these make it another model."""

RECIPES = _words("ZERO LIGHT")
"""These do the same to the name of a food or a drink."""

AUDIENCES = {
    "MEN": _words("MEN MENS HERREN HOMME HOMMES UOMO HOMBRE HEREN MASCULINO MĘSKIE MĘSKA МУЖСКИЕ МУЖСКАЯ ERKEK メンズ"),
    "WOMEN": _words(
        "WOMEN WOMENS LADIES DAMEN FEMME FEMMES DONNA MUJER DAMES FEMININO DAMSKIE DAMSKA ЖЕНСКИЕ ЖЕНСКАЯ "
        "KADIN レディース"
    ),
}
"""The men's and the women's are two models. A title that names neither may be either."""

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
