"""The kinds of product on sale. A tuple of words is in English, German and French."""

from typing import NamedTuple

Words = tuple[str, str, str]
Value = float | str | bool


class Attribute(NamedTuple):
    key: str
    names: tuple[str, str, str, str]
    """In the three languages, and a second English name."""
    values: tuple[Value, ...]
    units: tuple[tuple[str, float], ...] = ()
    """Each unit that shops use, with how many of it make one of the first. True values are in the first."""


class Category(NamedTuple):
    key: str
    nouns: Words
    accessory: Words
    price: int
    attributes: tuple[Attribute, ...]
    """Titles show the first."""


def _between(low: int, high: int, step: int) -> tuple[float, ...]:
    return tuple(range(low, high + 1, step))


def _weight(low: int, high: int) -> Attribute:
    units = (("g", 1), ("kg", 0.001), ("lb", 1 / 453.59237))
    return Attribute("weight", ("Weight", "Gewicht", "Poids", "Item weight"), _between(low, high, 10), units)


def _length(key: str, names: tuple[str, str, str, str], low: int, high: int) -> Attribute:
    return Attribute(key, names, _between(low, high, 2), (("mm", 1), ("cm", 0.1), ("in", 1 / 25.4)))


def _power(low: int, high: int, step: int) -> Attribute:
    names = ("Power", "Leistung", "Puissance", "Wattage")
    return Attribute("power", names, _between(low, high, step), (("W", 1), ("kW", 0.001)))


def _feature(key: str, *names: str) -> Attribute:
    return Attribute(key, (names[0], names[1], names[2], names[3]), (True, False))


_WIDTH = ("Width", "Breite", "Largeur", "Product width")
_HEIGHT = ("Height", "Höhe", "Hauteur", "Product height")
_WARRANTY = Attribute("warranty", ("Warranty", "Garantie", "Garantie", "Guarantee"), (12, 24, 36, 60), (("months", 1),))

# fmt: off
CATEGORIES = (
    Category("monitors", ("Monitor", "Bildschirm", "Écran"), ("Wall mount", "Wandhalterung", "Support mural"), 260, (
        Attribute("diagonal", ("Screen size", "Bilddiagonale", "Taille de l'écran", "Display diagonal"),
                  (21.5, 23.8, 24.5, 27, 28, 31.5, 34, 38), (("in", 1), ("cm", 2.54))),
        Attribute("resolution", ("Resolution", "Auflösung", "Résolution", "Native resolution"),
                  ("1920x1080", "1920x1200", "2560x1440", "3440x1440", "3840x2160")),
        Attribute("refresh_rate", ("Refresh rate", "Bildwiederholrate", "Fréquence", "Frame rate"),
                  (60, 75, 100, 120, 144, 165, 240), (("Hz", 1),)),
        Attribute("panel", ("Panel", "Paneltyp", "Dalle", "Panel technology"), ("IPS", "VA", "TN", "OLED")),
        _feature("speakers", "Speakers", "Lautsprecher", "Haut-parleurs", "Built-in speakers"),
        _length("width", _WIDTH, 480, 900), _weight(2800, 9500), _WARRANTY,
    )),
    Category("cameras", ("Camera", "Kamera", "Appareil photo"), ("Battery", "Akku", "Batterie"), 540, (
        Attribute("megapixels", ("Sensor resolution", "Sensorauflösung", "Définition", "Effective pixels"),
                  (12.1, 16, 18.2, 20.1, 24.2, 26, 33, 45.7), (("MP", 1),)),
        Attribute("sensor", ("Sensor", "Sensortyp", "Capteur", "Sensor type"), ("CMOS", "BSI-CMOS", "CCD", "MOS")),
        Attribute("focal_length", ("Focal length", "Brennweite", "Focale", "Lens focal length"),
                  (18, 24, 28, 35, 50, 85), (("mm", 1),)),
        _feature("viewfinder", "Viewfinder", "Sucher", "Viseur", "Has viewfinder"),
        _length("width", _WIDTH, 90, 150), _length("height", _HEIGHT, 54, 110), _weight(180, 900), _WARRANTY,
    )),
    Category("kettles", ("Kettle", "Wasserkocher", "Bouilloire"), ("Scale filter", "Kalkfilter", "Filtre"), 45, (
        Attribute("capacity", ("Capacity", "Füllmenge", "Contenance", "Volume"),
                  (0.6, 0.8, 1, 1.2, 1.5, 1.7, 2), (("l", 1), ("ml", 1000))),
        _power(1200, 3000, 100),
        _feature("keep_warm", "Keep warm", "Warmhaltefunktion", "Maintien au chaud", "Keeps warm"),
        _length("height", _HEIGHT, 180, 290), _length("width", _WIDTH, 140, 240), _weight(700, 1900), _WARRANTY,
    )),
    Category("headphones", ("Headphones", "Kopfhörer", "Casque"), ("Ear pads", "Ohrpolster", "Coussinets"), 120, (
        Attribute("battery_life", ("Battery life", "Akkulaufzeit", "Autonomie", "Playing time"),
                  _between(16, 70, 2), (("h", 1),)),
        Attribute("impedance", ("Impedance", "Impedanz", "Impédance", "Nominal impedance"),
                  (16, 24, 32, 48, 80, 250), (("ohm", 1),)),
        Attribute("codec", ("Codec", "Audiocodec", "Codec audio", "Best codec"), ("SBC", "AAC", "LC3", "Opus")),
        _feature("noise_cancelling", "Noise cancelling", "Geräuschunterdrückung", "Réduction de bruit", "ANC"),
        _length("height", _HEIGHT, 160, 220), _weight(140, 420), _WARRANTY,
    )),
    Category("drills", ("Drill", "Bohrschrauber", "Perceuse"), ("Case", "Koffer", "Coffret"), 150, (
        Attribute("voltage", ("Voltage", "Spannung", "Tension", "Battery voltage"),
                  (10.8, 12, 14.4, 18, 20, 36), (("V", 1),)),
        Attribute("speed", ("Top speed", "Drehzahl", "Vitesse", "No-load speed"),
                  _between(1100, 2400, 50), (("rpm", 1),)),
        _power(300, 900, 20),
        _feature("hammer", "Hammer action", "Schlagfunktion", "Percussion", "Impact mode"),
        _length("height", _HEIGHT, 180, 270), _weight(900, 2600), _WARRANTY,
    )),
)
# fmt: on

COLOURS: dict[str, Words] = {
    "BK": ("Black", "Schwarz", "Noir"),
    "WH": ("White", "Weiß", "Blanc"),
    "SL": ("Silver", "Silber", "Argent"),
    "RD": ("Red", "Rot", "Rouge"),
    "BL": ("Blue", "Blau", "Bleu"),
}
