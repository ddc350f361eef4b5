"""How one seller words one good: a title, and the fields beside it."""

import re
from functools import lru_cache
from random import Random
from zlib import crc32

from msgspec import Struct
from msgspec.structs import replace

from raf.example.goods.families import Good
from raf.example.goods.style import Place, Style, make_style
from raf.example.goods.vocabulary import VOCABULARY, Term, synonyms

_LARGER_UNITS = {"g": ("kg", 1000), "ml": ("l", 1000), "GB": ("TB", 1000), "mm": ("cm", 10)}
_IMPERIAL_UNITS = {"g": ("oz", 28.35), "ml": ("fl oz", 29.57)}
_STRAY_SYNONYM_SHARE = 0.15
"""Of words: the shop departs from its usual synonym."""
_FACT_OMISSION = 0.08
"""How often a brand, line, amount, colour or size is left out, relative to a noun."""
_LONG_WORD = re.compile(r"[^\W\d_]{7,}")


class ShopWording(Struct, frozen=True):
    title: str
    fields: dict[str, str]
    """By the keys of the vocabulary's labels."""


def word_good(good: Good, style: Style, random: Random) -> ShopWording:
    """The GTIN and the price are not wording, and are left to the caller."""
    writer = _Writer(style, random)
    facts = writer.facts(good)
    fields = {key: text for key, text in facts.items() if text and style.places[key] in ("field", "both")}
    title = makers_title(good, style.language) if random.random() < style.copies else writer.title(good, facts)
    if random.random() < style.conditions:
        condition = writer.say(random.choice(VOCABULARY.conditions))
        title = random.choice((f"{condition} {title}", f"{title} ({condition})"))
    if style.stock_codes:
        title += f" [{'ABKZ'[style.dialect % 4]}{random.randrange(10**4, 10**5)}]"
    if random.random() < style.slogans:
        slogan = synonyms(style.slogan, style.language)[0]
        title = f"【{slogan}】{title}" if style.language == "ja" else f"{title} | {slogan}"
    if random.random() < style.typos:
        title = _with_typo(title, random)
    title = {"": title, "upper": title.upper(), "lower": title.lower()}[style.case]
    return ShopWording(title if good.pack > 1 or good.kit else title[: style.longest_title].strip(), fields)


def makers_title(good: Good, language: str) -> str:
    """It states all that tells the good from its siblings."""
    writer = _Writer(_makers_style(good.brand, language), Random(good.model))
    return writer.title(good, writer.facts(good))


@lru_cache(maxsize=1_024)
def _makers_style(brand: Term, language: str) -> Style:
    style = make_style(Random(brand), language)
    places: dict[str, Place] = dict.fromkeys(("brand", "amount", "colour", "size", "variety"), "title")
    places["mpn"] = "nowhere"
    return replace(style, places=style.places | places, omissions=0)


def _with_typo(title: str, random: Random) -> str:
    """A letter of a long word is dropped, doubled or swapped with the next."""
    words = list(_LONG_WORD.finditer(title))
    if not words:
        return title
    word = random.choice(words)
    place = random.randrange(word.start() + 1, word.end() - 1)
    one, other = title[place], title[place + 1]
    return title[:place] + random.choice((other, one + one + other, other + one)) + title[place + 2 :]


class _Writer:
    def __init__(self, style: Style, random: Random) -> None:
        self.style, self.random = style, random

    def habit(self, topic: str, ways: int) -> int:
        """Which of so many ways the shop has settled on."""
        return crc32(f"{topic}/{self.style.dialect}".encode()) // 7 % ways

    def say(self, *terms: Term) -> str:
        words = []
        for term in filter(None, terms):
            known = synonyms(term, self.style.language)
            stray = len(known) > 1 and self.random.random() < _STRAY_SYNONYM_SHARE
            words.append(self.random.choice(known) if stray else known[self.habit(term, len(known))])
        return " ".join(words)

    def phrase(self, key: str, text: object) -> str:
        return self.say(VOCABULARY.phrases[key]).format(text) if text else ""

    def facts(self, good: Good) -> dict[str, str]:
        """What may stand in the title or in a field."""
        facts = {
            "brand": self.say(good.brand),
            "amount": self.amount(good.amount),
            "colour": self.say(good.colour),
            "size": self.say(good.size),
            "author": self.author(good.author),
        }
        omitted = self.style.omissions * _FACT_OMISSION
        return {key: text if self.random.random() >= omitted else "" for key, text in facts.items()} | {
            "variety": self.say(*good.choices),
            "mpn": self.code(good.part_number),
            "features": ", ".join(self.say(term) for term in good.extras if self.random.random() < 2 / 3),
            "category": self.say(good.noun),
        }

    def title(self, good: Good, facts: dict[str, str]) -> str:
        style, random, kind = self.style, self.random, good.kind
        shown = {key: text if style.places[key] in ("title", "both") else "" for key, text in facts.items()}
        named_by_code = kind.code in ("name", "number") and not good.fits
        line = good.line
        if not kind.work and random.random() < style.omissions * (1 if named_by_code else _FACT_OMISSION):
            line = ()
        elif not kind.work and random.random() < style.omissions:
            line = line[:1]
        # Without a line of its own, only the noun tells a good from its brand's others.
        needs_noun = not (named_by_code or kind.work or kind.code) or not line
        noun_omitted = not needs_noun and random.random() < (0.8 if kind.work else style.omissions)
        parts = {
            "brand": "" if kind.work and self.habit("publisher", 5) else shown["brand"],
            "name": self.say(*line),
            "noun": "" if noun_omitted else self.say(good.noun),
            "choices": shown["variety"],
            "code": shown["mpn"] or (self.code(good.code) if named_by_code else ""),
            "extras": self.say(*(term for term in good.extras if random.random() < style.extras)),
            "amount": "" if named_by_code and random.random() < style.omissions else shown["amount"],
            "colour": shown["colour"],
            "size": self.phrase("size", shown["size"]),
        }
        if parts["brand"] and not self.habit("company", 12):
            parts["brand"] += f" {VOCABULARY.maker_suffixes[len(good.brand) % len(VOCABULARY.maker_suffixes)]}"
        for key in ("noun", "choices", "extras", "colour"):
            parts[key] = _LONG_WORD.sub(self.abbreviated, parts[key])
        if good.fits:
            parts["noun"] = self.accessory(good, good.fits)
        pack = self.phrase("pack", good.pack) if good.pack > 1 else ""
        if pack and parts["amount"] and self.habit("times", 2):
            parts["amount"], pack = f"{good.pack}{('x', ' x ', '×')[self.habit('sign', 3)]}{parts['amount']}", ""
        ending = (self.phrase("by", shown["author"]), good.region, self.phrase("with", self.say(good.kit)), pack)
        texts = list(filter(None, (*(parts[key] for key in style.order), *ending)))
        return style.separator.join((" ".join(texts[:3]), *texts[3:]))

    def accessory(self, good: Good, fits: Good) -> str:
        """Such as "Case for Kelmora 12 Pro", or "Kelmora 12 Pro Case"."""
        brand = self.say(fits.brand) if fits.brand != good.brand or self.habit("own brand", 2) else ""
        target = " ".join(filter(None, (brand, self.say(*fits.line, *fits.choices), self.code(fits.code))))
        if self.random.random() < 1 / 3:
            return f"{target} {self.say(good.noun)}"
        return f"{self.say(good.noun)} {self.phrase('for', target)}"

    def amount(self, amount: str) -> str:
        """Such as "500ml", "0,5 l" or "16.9 fl oz"."""
        if not amount:
            return ""
        text, unit = amount.split()
        number, language = float(text), self.style.language
        if language == "en" and unit in _IMPERIAL_UNITS and number < 1_000 and not self.habit("imperial", 8):
            name, factor = _IMPERIAL_UNITS[unit]
            return f"{round(number / factor, 1):g} {name}"
        if unit in _LARGER_UNITS:
            larger, factor = _LARGER_UNITS[unit]
            least = factor if unit == "GB" else (factor / 4, factor, factor, 100 * factor)[self.habit(unit, 4)]
            if number >= least:
                number, unit = number / factor, larger
        text = f"{number:g}"
        if language in ("de", "fr", "ru") and self.habit("comma", 4):
            text = text.replace(".", ",")
        name = self.say(VOCABULARY.units[unit])
        return f"{text}{' ' * (name[0].isalpha() and self.habit('space', 2))}{name}"

    def code(self, code: str) -> str:
        """As the maker writes it, closed up, or with spaces."""
        way = self.habit("code", 6)
        if way == 0:
            return re.sub(r"[-/. ]", "", code)
        return re.sub(r"-|(?<=^[A-Z]{2})(?=\d)|(?<=^[A-Z]{3})(?=\d)", " ", code) if way == 1 else code

    def author(self, names: tuple[Term, ...]) -> str:
        if not names:
            return ""
        given, family = map(self.say, names)
        return (f"{given} {family}", f"{given} {family}", f"{family}, {given}", f"{given[0]}. {family}")[
            self.habit("author", 4)
        ]

    def abbreviated(self, word: re.Match[str]) -> str:
        if self.style.language == "ja" or self.random.random() >= self.style.abbreviations:
            return word[0]
        return word[0][: 4 + self.habit(word[0], 2)] + "." * self.habit("full stop", 2)
