"""Families of goods: a product and its siblings. A family follows from the seed, its kind and its rank alone."""

from collections.abc import Callable
from random import Random
from string import digits

from msgspec import Struct
from msgspec.structs import replace

from raf.example.goods.names import invent_term, with_check_digit
from raf.example.goods.vocabulary import KINDS, VOCABULARY, Kind, Term

FAMILIES_PER_BRAND = 5
_MOST_SIBLINGS = 11
_NUMBERS_PER_FAMILY = _MOST_SIBLINGS + 2
_LETTERS = "ABCDEFGHKLMNPRSTVWXZ"
_GS1_PREFIXES = ("301", "405", "460", "495", "506", "590", "800")
_UNCODED_SHARE = 0.1
"""Of families: their goods have neither a GTIN nor a part number."""
_BORROWED_GTIN_SHARE = 0.12
"""Of families: all colours, sizes and regions of a model are sold under one GTIN."""
_BORROWED_PART_SHARE = 0.4
"""Of families: the same, for the part number."""
_REPACKED_SHARE = 0.4
"""Of packs and kits: the seller made them up, and prints the identifiers of the single item."""


class Good(Struct, frozen=True):
    """A trade item. Goods with one `model` differ only in colour, size, region or kit."""

    number: int
    model: str
    kind: Kind
    brand: Term
    line: tuple[Term, ...]
    """The words of its name, or of a work's title."""
    noun: Term
    extras: tuple[Term, ...]
    price: float
    choices: tuple[Term, ...] = ()
    amount: str = ""
    code: str = ""
    """The model's code, which the part number extends."""
    pack: int = 1
    colour: Term = ""
    size: Term = ""
    region: str = ""
    kit: Term = ""
    author: tuple[Term, ...] = ()
    fits: "Good | None" = None
    """What an accessory is for."""
    gtin: str = ""
    part_number: str = ""

    @property
    def key(self) -> str:
        """The numbers of its family, and of itself in the family."""
        return "g{}.{}".format(*divmod(self.number, _NUMBERS_PER_FAMILY))


def make_family(kind: Kind, rank: int, seed: int = 0) -> list[Good]:
    """The first good, then siblings that each differ from an earlier one in one respect.

    Families of neighbouring ranks have the same brand, and may have the same line.
    """
    random = Random(f"{seed}/family/{kind.key}/{rank}")
    maker = _Maker(random, (rank * len(KINDS) + list(KINDS).index(kind.key)), seed)
    family = [maker.register(_first_good(kind, rank, seed, random), None)]
    changes = _changes(kind)
    changes = random.sample(changes, min(len(changes), random.randint(2, 4)))
    for _ in range(random.randint(2, _MOST_SIBLINGS)):
        parent = random.choice([good for good in family if good.pack == 1 and not good.kit and not good.fits])
        sibling = random.choice(changes)(parent, random)
        if all(_product_traits(sibling) != _product_traits(good) for good in family):
            family.append(maker.register(sibling, parent))
    return family


def _first_good(kind: Kind, rank: int, seed: int, random: Random) -> Good:
    brand_number, place = divmod(rank, FAMILIES_PER_BRAND)
    of_brand = Random(f"{seed}/brand/{kind.key}/{brand_number}")
    brand, house_line, author = invent_term(of_brand), invent_term(of_brand), _person(of_brand)
    noun = kind.nouns[(of_brand.randrange(len(kind.nouns)) + place) % len(kind.nouns)]
    own_line = (invent_term(random), *random.sample(VOCABULARY.line_words, random.choice((0, 0, 1))))
    if kind.work:
        line = _work_title(random)
    elif place < len(kind.nouns):  # The noun alone tells this family from the brand's others.
        line = random.choice((own_line, (house_line,), (random.choice(VOCABULARY.line_words),), ()))
    else:
        line = own_line
    return Good(
        number=0,
        model="",
        kind=kind,
        brand=brand,
        line=line,
        noun=noun,
        extras=_extras(kind, random),
        price=kind.price * random.lognormvariate(0, 0.4),
        choices=tuple(random.choice(terms) for terms in kind.choices),
        amount=random.choice(kind.amounts or ("",)),
        code=_code(kind, of_brand, random),
        colour=random.choice(VOCABULARY.colours) if kind.coloured else "",
        size=random.choice(kind.sizes or ("",)),
        author=random.choice((author, _person(random))) if kind.work == "written" else (),
    )


def _extras(kind: Kind, random: Random) -> tuple[Term, ...]:
    """Words that all goods of the kind share, and rare ones, such as the name of a coating or a collection."""
    rare = [invent_term(random) for _ in range(random.choice((0, 0, 1, 2)))]
    return *random.sample(kind.extras, min(len(kind.extras), 4 - len(rare))), *rare


def _person(random: Random) -> tuple[Term, ...]:
    return invent_term(random), invent_term(random)


def _work_title(random: Random) -> tuple[Term, ...]:
    first, second, third = random.sample(VOCABULARY.title_words, 3)
    name, joint = invent_term(random), random.choice(VOCABULARY.joints)
    return random.choice(((name,), (first, joint, name), (name, joint, first, second), (first, second, joint, third)))


def _code(kind: Kind, of_brand: Random, random: Random) -> str:
    """A brand's codes have one form and the same first letters."""
    if not kind.code:
        return ""
    forms = (
        ("#####", "######", "# ### ###") if kind.code == "number" else ("###@", "-####", "##@###", " ###-@@", "####@@")
    )
    start = "" if kind.code == "number" else "".join(of_brand.choices(_LETTERS, k=of_brand.randint(2, 3)))
    alphabets = {"#": digits[1:], "@": _LETTERS}
    return start + "".join(random.choice(alphabets.get(mark, mark)) for mark in of_brand.choice(forms))


def _changes(kind: Kind) -> list[Callable[[Good, Random], Good]]:
    """The ways in which siblings of this kind differ. The usual ones are listed twice."""
    possible: list[tuple[object, Callable[[Good, Random], Good]]] = [
        *[(kind.choices, _other_choice)] * 2,
        *[(kind.amounts, _other_amount)] * 2,
        *[(kind.code == "name", _other_code)] * 2,
        *[(kind.coloured, lambda good, random: replace(good, colour=random.choice(VOCABULARY.colours)))] * 2,
        *[(kind.sizes, lambda good, random: replace(good, size=random.choice(kind.sizes)))] * 2,
        (kind.regional, lambda good, random: replace(good, region=random.choice(VOCABULARY.regions))),
        (kind.kits, lambda good, random: replace(good, kit=random.choice(kind.kits), price=good.price * 1.3)),
        (kind.packs, _multipack),
        (kind.accessories, _accessory),
    ]
    return [change for applies, change in possible if applies]


def _other_choice(good: Good, random: Random) -> Good:
    choices, place = list(good.choices), random.randrange(len(good.choices))
    choices[place] = random.choice(good.kind.choices[place])
    return replace(good, choices=tuple(choices), price=good.price * random.choice((1, 1, 0.85, 1.25)))


def _other_amount(good: Good, random: Random) -> Good:
    amount = random.choice(good.kind.amounts)
    ratio = float(amount.split()[0]) / float(good.amount.split()[0])
    return replace(good, amount=amount, price=good.price * ratio**0.6)


def _other_code(good: Good, random: Random) -> Good:
    return replace(good, code=_near_code(good.code, random), price=good.price * random.uniform(0.85, 1.2))


def _multipack(good: Good, random: Random) -> Good:
    pack = random.choice(good.kind.packs)
    return replace(good, pack=pack, price=good.price * pack * 0.92)


def _accessory(good: Good, random: Random) -> Good:
    """Of the product's own brand or another's. What fits a sibling is another accessory."""
    brand = random.choice((good.brand, invent_term(Random(f"{good.kind.key}/{good.brand}")), invent_term(random)))
    fits = replace(good, number=0, model="", price=0, colour="", region="", gtin="", part_number="")
    if good.kind.code == "part":
        fits = replace(fits, amount="", code="")
    noun, price = random.choice(good.kind.accessories), 4 + good.price * random.uniform(0.02, 0.15)
    return Good(0, "", good.kind, brand, (), noun, good.extras[:1], price, fits=fits)


def _near_code(code: str, random: Random) -> str:
    """With one other digit, or with a suffix."""
    if not code.replace(" ", "").isdigit() and random.random() < 1 / 3:
        return code + random.choice(_LETTERS)
    place = random.choice([place for place, mark in enumerate(code) if mark.isdigit()])
    return code[:place] + random.choice(digits[1:].replace(code[place], "")) + code[place + 1 :]


def _model_traits(good: Good) -> tuple[object, ...]:
    """Where a kind has choices or amounts only, they decide the code, so it tells no model apart."""
    code = good.code if good.kind.code == "name" else ""
    return good.brand, good.noun, good.choices, good.amount, good.pack, good.fits, code


def _product_traits(good: Good) -> tuple[object, ...]:
    return *_model_traits(good), good.colour, good.size, good.region, good.kit


class _Maker:
    """Gives the goods of one family their true labels and their identifiers."""

    def __init__(self, random: Random, family_number: int, seed: int) -> None:
        self.random, self.family_number = random, family_number
        self.gtin_stem = f"{(family_number * 4_782_969 + seed * 7_919 + 1_234_567) % 10**7:07}"
        self.gtin_prefix = random.choice(_GS1_PREFIXES)
        self.coded = random.random() >= _UNCODED_SHARE
        self.one_gtin = random.random() < _BORROWED_GTIN_SHARE
        self.one_part_number = random.random() < _BORROWED_PART_SHARE
        self.separator = random.choice(("-", "", "/", "."))
        self.models: dict[tuple[object, ...], Good] = {}
        self.count = 0

    def register(self, good: Good, parent: Good | None) -> Good:
        self.count += 1
        good = replace(good, number=self.family_number * _NUMBERS_PER_FAMILY + self.count)
        first = self.models.get(_model_traits(good))
        code = first.code if first else self._code_of_new_model(good, parent)
        good = replace(good, model=first.model if first else f"m{good.key}", code=code)
        if self.coded:
            prefix = "978" if good.author else self.gtin_prefix
            gtin = with_check_digit(f"{prefix}{self.gtin_stem}{self.count:02}")
            good = replace(good, gtin=gtin, part_number=self._part_number(good))
        if parent and (good.pack > 1 or good.kit):
            if self.random.random() < _REPACKED_SHARE:
                good = replace(good, gtin=parent.gtin, part_number=parent.part_number)
        elif first and self.one_gtin:
            good = replace(good, gtin=first.gtin)
        self.models.setdefault(_model_traits(good), good)
        return good

    def _code_of_new_model(self, good: Good, parent: Good | None) -> str:
        if good.fits:
            return f"{self.random.choice(_LETTERS)}{self.random.choice(_LETTERS)}{self.random.randrange(10**4, 10**6)}"
        code, taken = good.code, {known.code for known in self.models.values()}
        while code and parent and good.pack == 1 and code in taken:
            code = _near_code(code, self.random)
        return code

    def _part_number(self, good: Good) -> str:
        if not good.code:
            return ""
        colour = f"{VOCABULARY.colours.index(good.colour) + 1:02}" if good.colour else ""
        variant = () if self.one_part_number else (colour, good.size.split(";")[0], good.region)
        packing = (f"K{good.kind.kits.index(good.kit) + 1}" if good.kit else "", f"{good.pack}P" * (good.pack > 1))
        return self.separator.join(filter(None, (good.code, *variant, *packing)))
