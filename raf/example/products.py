"""Invented devices. Each follows from the seed and its number alone, so a crawl of any size needs no table."""

from collections.abc import Mapping
from random import Random

from msgspec import Struct

from raf.example.categories import CATEGORIES, COLOURS, Category, Value, Words
from raf.example.goods.names import with_check_digit

PRODUCTS_PER_MODEL = 4
"""Numbers set aside for each model: up to three colours, and an accessory."""
_RIVAL_BRANDS = 4
_MODELS_PER_BRAND = 100
_LETTERS = "ABCDEFGHKLMNPRSTVWXZ"
_SYLLABLES = (
    ("Al", "Bre", "Cor", "Dal", "El", "Fen", "Gal", "Hal", "Is", "Jor", "Kel", "Lum", "Mor", "Nev", "Or", "Quo", "Tor"),
    ("ba", "ce", "di", "fa", "gu", "ka", "li", "mo", "na", "pe", "ri", "su", "ta", "vo", "we", "xi", "zo", "lu", "ve"),
    ("bor", "dex", "lix", "mar", "nor", "ran", "rik", "sen", "tek", "ton", "van", "vik", "lund", "dal", "mund", "stra"),
)
_LINES = ("Aero", "Prime", "Nova", "Studio", "Vista", "Terra", "Pulse", "Edge", "Classic", "Urban", "Summit", "Flow")
_GS1_PREFIXES = ("074", "088", "401", "426", "471", "490", "502", "871")


class Product(Struct, frozen=True):
    """A trade item, with its true values."""

    number: int
    category: Category
    brand: str
    line: str
    model_name: str
    part_number: str
    gtin: str
    colour: Words
    price: float
    values: Mapping[str, Value]
    """By the key of each of the category's attributes, in its first unit."""
    fits: "Product | None" = None
    """What an accessory is for."""

    @property
    def key(self) -> str:
        return f"p{self.number}"

    @property
    def model(self) -> str:
        return f"m{self.number}" if self.fits else f"m{self.number - self.number % PRODUCTS_PER_MODEL}"


def make_products(
    models: int, *, first: int = 0, category: str | None = None, variants: bool = True, seed: int = 0
) -> list[Product]:
    """The products of so many models, from all categories in turn or from one. `first` passes over earlier ones."""
    keys = [known.key for known in CATEGORIES]
    numbers = (model_number(keys.index(category), n) if category else n for n in range(first, first + models))
    return [product for number in numbers for product in model_products(number, seed)[: None if variants else 1]]


def model_number(category: int, rank: int) -> int:
    return rank * len(CATEGORIES) + category


def model_products(model: int, seed: int) -> list[Product]:
    """The colours of one model."""
    random = Random(f"{seed}/model/{model}")
    rank, category_number = divmod(model, len(CATEGORIES))
    category = CATEGORIES[category_number]
    generation, place = divmod(rank, _RIVAL_BRANDS * _MODELS_PER_BRAND)
    brand = (generation * _RIVAL_BRANDS + place % _RIVAL_BRANDS) * len(CATEGORIES) + category_number + seed * 97
    name = f"{_series(brand)}{'-' if brand % 3 else ''}{1000 + (place * 2_731 + brand * 613) % 8_999}"
    values = {attribute.key: random.choice(attribute.values) for attribute in category.attributes}
    line, price = random.choice(_LINES), category.price * random.uniform(0.5, 2)
    colours = random.sample(list(COLOURS), random.choice((1, 1, 1, 2, 2, 3)))
    products = []
    for number, colour in enumerate(colours, model * PRODUCTS_PER_MODEL):
        part = _part_number(brand, name, colour, number)
        gtin = _gtin(brand, number, seed)
        products.append(
            Product(number, category, invent_name(brand), line, name, part, gtin, COLOURS[colour], price, values)
        )
    return products


def accessory_for(product: Product) -> Product:
    """Another maker's product, whose pages name the model that it fits."""
    number = product.number - product.number % PRODUCTS_PER_MODEL + PRODUCTS_PER_MODEL - 1
    name = f"AX{100_000 + number * 7_919 % 9_899_993}"
    gtin, price = _gtin(3, number, 0), 5 + product.price / 12
    return Product(number, product.category, "Fitwell", "", name, name, gtin, COLOURS["BK"], price, {}, product)


def invent_name(number: int) -> str:
    """A word that is no real brand or shop. The first 5,168 numbers give different ones."""
    rest, word = number * 1_009, ""
    for syllables in _SYLLABLES:
        rest, position = divmod(rest, len(syllables))
        word += syllables[position]
    return word


def _series(brand: int) -> str:
    scrambled = (brand * 2_917 + 1_234) % len(_LETTERS) ** 3
    return "".join(_LETTERS[scrambled // len(_LETTERS) ** place % len(_LETTERS)] for place in range(3))


def _part_number(brand: int, model_name: str, colour: str, number: int) -> str:
    """Most makers add the colour to the model's name. Some number their parts apart from it."""
    if brand % 4 == 3:
        return f"{10 + brand % 89}.{model_name[0]}{(number * 48_271 + 1_234_567) % 10**7:07}.{colour[0]}01"
    return f"{model_name}{('-', '', '/')[brand % 4]}{colour}"


def _gtin(brand: int, number: int, seed: int) -> str:
    digits = f"{_GS1_PREFIXES[brand % len(_GS1_PREFIXES)]}{(number * 387_420_489 + 271_828_183 + seed) % 10**9:09}"
    return with_check_digit(digits)
