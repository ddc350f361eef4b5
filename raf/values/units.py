"""The units that shops print, in the main languages and scripts.

They are listed, because a physics library reads almost any word as a unit: `shot` as a volume, `fps` as a speed.
"""

from typing import NamedTuple

from raf.values.vocabulary import has_unspaced_script, lower, spellings


class Unit(NamedTuple):
    """A number of this unit is `number * scale + offset` of its base unit."""

    symbol: str
    base: str
    scale: float
    offset: float = 0.0

    @property
    def is_multiple(self) -> bool:
        """Such as `million`, which measures nothing itself."""
        return not self.base and self.scale != 1

    def write(self, number: float) -> str:
        plural = "s" if self.symbol in _TAKE_PLURAL and number != 1 else ""
        return f"{number:.15g} {self.symbol}{plural}"


NO_UNIT = Unit("", "", 1.0)
_TAKE_PLURAL = ("day", "week", "month", "year", "pixel", "megapixel")

# Under each base unit: the symbol, its size in the base unit, and its other spellings.
_UNITS: dict[str, list[tuple[str, float, str]]] = {
    "g": [
        ("µg", 1e-6, "μg mcg мкг microgram+s"),
        ("mg", 1e-3, "㎎ мг milligram+s milligramm 毫克 ملغ مجم มก"),
        ("g", 1, "gr grs gm gms gram+s gramm gramme+s grammi gramo+s grama+s gramów gramy г гр грамм+noun γρ "
                 "γραμμάρια غ غم جم غرام جرام گرم גרם גר กรัม グラム 克 公克 그램 ग्राम"),
        ("kg", 1e3, "㎏ kgs kilo+s kilogram+noun kilograms kilogramm kilogramme+s kilogramo+s кг килограмм+noun κιλά "
                    'κιλό كغ كجم كغم كيلو كيلوغرام ק"ג קילו กก กิโลกรัม キロ キログラム 千克 公斤 킬로그램 किलो'),
        ("oz", 28.349523125, "ounce+s onza+s オンス 盎司"),
        ("lb", 453.59237, "lbs pound+s libra+s 磅"),
    ],
    "ml": [
        ("ml", 1, '㎖ cc ccm mls milliliter+s millilitre+s mililitro+s мл مل ملل מ"ל มล มิลลิลิตร 毫升 ミリリットル '
                 '밀리리터'),
        ("cl", 10, "centilitre+s"),
        ("dl", 100, ""),
        ("l", 1e3, "ℓ lt ltr ltrs liter+s litre+s litro+s litri litr+noun litraa л литр+noun літр+noun λίτρα λίτρο "
                   "λίτρων لتر لیتر ליטר ลิตร リットル 升 公升 리터 lít लीटर"),
        ("fl oz", 29.5735295625, "floz fluid_ounce+s fluid_oz fl_ounce+s"),
        ("qt", 946.352946, "quart+s"),
        ("gal", 3785.411784, "gallon+s"),
        ("cu ft", 28316.846592, "cuft cubic_feet cubic_foot"),
    ],
    "mm": [
        ("nm", 1e-6, "nanometer+s nanometre+s нм"),
        ("µm", 1e-3, "μm micron+s мкм"),
        ("mm", 1, '㎜ millimeter+s millimetre+s millimètre+s millimetri milímetro+s мм χιλ مم ملم מ"מ มม ミリ 毫米'),
        ("cm", 10, '㎝ cms centimeter+s centimetre+s centimètre+s centimetri centímetro+s zentimeter см εκ سم ס"מ '
                   "ซม センチ 厘米 公分 센치"),
        ("m", 1e3, "mtr meter+s metre+s mètre+s metri metro+s metry metrów м метр+noun μέτρα متر מטר เมตร メートル 米 "
                 "미터"),
        ("km", 1e6, "kilometer+s kilometre+s км"),
        ("in", 25.4, "\" ” “ ″ '' ′′ inch inches zoll pouce+s pollici pulgada+s pulg polegada+s pol cali cale cala tum "
                     "tommer tuumaa inç palců дюйм+noun ίντσες ιντσών بوصة انش اینچ אינץ นิ้ว インチ 英寸 吋 인치 इंच"),
        ("ft", 304.8, "feet foot"),
        ("yd", 914.4, "yds yard+s"),
    ],
    "m²": [("m²", 1, "㎡ m2 qm sqm м2 м² кв_м 平方米"), ("sq ft", 0.09290304, "sqft square_feet")],
    "B": [
        ("bit", 0.125, "bits бит"),
        ("kB", 1e3, "кб kilobyte+s"),
        ("MB", 1e6, "mo mbyte мб megabyte+s"),
        ("GB", 1e9, "go gig gbyte гб gigabyte+s гигабайт جيجا جيجابايت ギガ 기가"),
        ("TB", 1e12, "to tbyte тб terabyte+s терабайт تيرابايت テラ 테라"),
    ],
    "B/s": [
        ("Mbit/s", 1.25e5, "mbps mbit мбит/с"),
        ("Gbit/s", 1.25e8, "gbps gbit гбит/с"),
        ("MB/s", 1e6, "mo/s мб/с"),
        ("GB/s", 1e9, ""),
    ],
    "W": [
        ("mW", 1e-3, ""),
        ("W", 1, "watt+s vatios вт ватт واط وات וואט วัตต์ ワット 瓦 와트"),
        ("kW", 1e3, "kilowatt+s квт 千瓦"),
    ],
    "Wh": [("Wh", 1, "whr"), ("kWh", 1e3, "")],
    "V": [("V", 1, "volt+s vac vdc voltios в вольт فولت โวลต์ ボルト 伏")],
    "A": [("mA", 1e-3, ""), ("A", 1, "amp+s ampere+s")],
    "mAh": [("mAh", 1, "мач ма_ч 毫安 毫安时"), ("Ah", 1e3, "ач")],
    "Ω": [("Ω", 1, "ohm+s ом")],
    "Hz": [
        ("Hz", 1, "hertz гц هرتز 赫兹"),
        ("kHz", 1e3, "kilohertz кгц"),
        ("MHz", 1e6, "megahertz мгц"),
        ("GHz", 1e9, "gigahertz ггц"),
    ],
    "rpm": [("rpm", 1, "u/min tr/min obr/min об/мин")],
    "px": [
        ("pixel", 1, "px pixels pixeln píxeles punti пикселей 画素 像素 화소"),
        ("megapixel", 1e6, "mp mpx mpix mpixel+s megapixels mega_pixel+s mégapixels megapíxeles мп"),
    ],
    "dpi": [("dpi", 1, "ppi")],
    "s": [
        ("ms", 1e-3, "msec millisecond+s millisekunden мс"),
        ("s", 1, "sec secs second+s sek sekunden secondes secondi segundos сек 秒"),
        ("min", 60, "mins minute+s minuten minuti minutos мин"),
        ("h", 3600, "hr hrs hour+s std stunde stunden heure+s ore horas час+noun 時間 小时 시간"),
        ("day", 86400, "days tag tage jours giorni días дней"),
        ("week", 604800, "weeks wochen semaines"),
        ("month", 2629800, "months monat monate mois mesi meses maanden miesięcy мес месяцев ヶ月 个月 개월"),
        ("year", 31557600, "years yr yrs jahr jahre an ans anno anni año años anos jaar lat лет года"),
    ],
    "%": [("%", 1, "٪ percent prozent proc")],
    "°": [("°", 1, "º deg degree+s grad gradi grados degrés")],
    "°C": [("°C", 1, "℃ ºc °с celsius")],
    "K": [("K", 1, "kelvin")],
    "lm": [("lm", 1, "lumen+s лм ルーメン 流明")],
    "lx": [("lx", 1, "lux")],
    "cd/m²": [("cd/m²", 1, "cd/m2 cd/qm cd/m nit+s кд/м2 кд/м²")],
    "dB": [("dB", 1, "dba дб")],
    "bar": [("bar", 1, "бар"), ("psi", 0.0689475729, "")],
    "J": [("kJ", 1e3, "кдж"), ("kcal", 4184, "ккал")],
    "BTU": [("BTU", 1, "")],
    "IU": [("IU", 1, "")],
    "km/h": [("km/h", 1, "км/ч"), ("mph", 1.609344, "")],
}  # fmt: skip

UNITS = {
    spelling: Unit(symbol, base, scale)
    for base, units in _UNITS.items()
    for symbol, scale, listed in units
    for spelling in (lower(symbol), *spellings(listed))
}
"""Each spelling in lower case, as shops write `Kg` and `MM`."""
UNITS |= dict.fromkeys(("°f", "ºf", "℉", "fahrenheit"), Unit("°F", "°C", 5 / 9, -160 / 9))
UNITS |= dict.fromkeys(("万画素", "万像素", "만화소"), Unit("万画素", "px", 1e4))

_MILLION = "million+s millionen milioni millones miljoen mio mil mill млн"
MULTIPLES = dict.fromkeys(spellings(_MILLION), Unit("million", "", 1e6))
MULTIPLES |= dict.fromkeys(spellings("billion+s milliarde+s milliarden miliardi mrd млрд"), Unit("billion", "", 1e9))

CASED_UNITS: dict[str, Unit | None] = {
    "M": MULTIPLES["million"],
    "MW": Unit("MW", "W", 1e6),
    "Mb": Unit("Mbit", "B", 1.25e5),
    "Gb": Unit("Gbit", "B", 1.25e8),
    "N": Unit("N", "N", 1),
    "Nm": Unit("Nm", "Nm", 1),
    "t": Unit("t", "g", 1e6),
    **dict.fromkeys(("a", "k", "G", "H", "S")),
}
"""In a specification, letter case tells these from the units above. Titles change case too freely for that."""

UNSPACED_SPELLINGS = sorted(filter(has_unspaced_script, UNITS), key=len, reverse=True)
"""Longest first, for a pattern: no space tells where these end."""
