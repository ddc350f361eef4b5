"""The units that shops print, converted by pint.

Pint reads almost any short word as a unit (`fps` is feet per second, `at` an atmosphere, `p` a prefix), and no
other language than English. So short and foreign spellings are listed here, and only long names are left to pint.
"""

from functools import cache, lru_cache
from typing import TYPE_CHECKING, Any, NamedTuple

if TYPE_CHECKING:
    from pint import UnitRegistry

# Where letter case tells two units apart. Every other spelling is matched in any case, as shops write `Kg` and `MM`.
_EXACT = {"MW": "MW", "A": "A", "Mb": "Mbit", "Gb": "Gbit", "K": "K", "N": "N", "Nm": "N*m", "nm": "nm", "h": "hour"}
_EXACT |= {"g": "g", "m": "m", "s": "s", "t": "tonne"}
_SYMBOLS = "mm cm km ft mg kg oz lb ml cl l ms min mW W kW Wh kWh mAh Ah mA V Hz kHz MHz GHz kB MB GB TB lm lx rpm bar"
_SPELLINGS = {
    "in": "\" ” ″ '' ′′ in zoll pouce pouces pollici pulgada pulgadas polegadas cali tum дюйма дюймов インチ 英寸",
    "mm": "мм",
    "cm": "см",
    "m": "metri metros mètres м",
    "g": "gr gm gms gramm grammes grammi gramos г",
    "kg": "kgs kilo kilos kilogramm кг",
    "lb": "lbs pound pounds",
    "l": "ltr litri litros л",
    "s": "sec secs sek sekunden secondes secondi segundos",
    "min": "mins minuten minuti minutos",
    "hour": "hr hrs std stunde stunden heure heures ore horas",
    "day": "day tag tage jours giorni días",
    "month": "monat monate mois mesi meses maanden",
    "year": "yr yrs jahr jahre an ans anno anni año años anos jaar",
    "W": "вт",
    "Hz": "гц",
    "GB": "go гб",
    "Mbit/s": "mbps mbit/s",
    "Gbit/s": "gbps gbit/s",
    "bit": "bit",
    "pixel": "px pixeln píxeles punti",
    "megapixel": "mp mpx mpix mpixel mpixels mégapixels megapíxeles",
    "cd/m^2": "cd/m2 cd/qm nit nits",
    "degC": "°c",
    "degF": "°f",
    "degree": "° deg",
    "percent": "%",
    "km/h": "km/h",
    "mph": "mph",
}
_ANY_CASE = {symbol.lower(): symbol for symbol in _SYMBOLS.split()}
_ANY_CASE |= {spelling: unit for unit, spellings in _SPELLINGS.items() for spelling in spellings.split()}
_MULTIPLES = {"M": 1e6, "million": 1e6, "millionen": 1e6, "milioni": 1e6, "mio": 1e6, "billion": 1e9, "mrd": 1e9}
_SPELT_OUT = {"deg": "°", "a": "year", "d": "day", "Mpixel": "megapixel"}
_TAKE_PLURAL = ("day", "week", "month", "year", "pixel", "megapixel")
_SHORTEST_NAME = 4
# Pint knows these, but on a product page they count things.
_PLAIN_WORDS = frozenset({"point", "points", "count", "counts", "cycle", "cycles", "grade", "line", "lines"})


class Unit(NamedTuple):
    """A number of this unit is `number * scale + offset` of its base unit."""

    symbol: str
    base: str
    scale: float
    offset: float = 0.0

    def write(self, number: float) -> str:
        plural = "s" if self.symbol in _TAKE_PLURAL and number != 1 else ""
        return f"{number:.15g} {self.symbol}{plural}"


NO_UNIT = Unit("", "", 1.0)


@lru_cache(maxsize=1 << 14)
def find_unit(spelling: str) -> Unit | None:
    """The unit that a word after a number stands for. `million` is a unit with no base."""
    folded = spelling.lower()
    if scale := _MULTIPLES.get(spelling) or _MULTIPLES.get(folded):
        return Unit("million" if scale == _MULTIPLES["million"] else "billion", "", scale)
    if name := _EXACT.get(spelling) or _ANY_CASE.get(folded):
        return _describe(name)
    if len(folded) < _SHORTEST_NAME or folded in _PLAIN_WORDS or not (folded.isascii() and folded.isalpha()):
        return None
    for prefix, name, _ in _registry().parse_unit_name(folded):
        # A full name only: `pins` is no picoinch, and `fast` no femto-anything.
        if folded.replace("tre", "ter").startswith(prefix + name):
            return _describe(prefix + name)
    return None


def _describe(name: str) -> Unit:
    zero, one = (_registry().Quantity(number, name) for number in (0.0, 1.0))
    offset, base = zero.to_base_units().magnitude, one.to_base_units()
    symbol = f"{one.units:~P}"
    return Unit(_SPELT_OUT.get(symbol, symbol), str(base.units), base.magnitude - offset, offset)


@cache
def _registry() -> "UnitRegistry[Any]":
    from pint import UnitRegistry  # It takes a third of a second, which only the catalogue should pay.

    return UnitRegistry()
