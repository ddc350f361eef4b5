"""Record feeds of mixed goods with their truth, on which the matcher's default weights are trained."""

import json
import os
from collections.abc import Iterator, Sequence
from itertools import count
from pathlib import Path
from random import Random

from msgspec import Struct

from raf.example.goods.families import FAMILIES_PER_BRAND, Good, make_family
from raf.example.goods.names import invent_term, with_check_digit
from raf.example.goods.style import Style, make_style
from raf.example.goods.vocabulary import KINDS, LANGUAGES, VOCABULARY, synonyms
from raf.example.goods.wording import word_good
from raf.tabular.write import write_csv

TINY = 100
"""With fewer products, most have no sibling, and the shops have more in common."""
_FOREIGN_SHARE = 0.12
"""Of shops: they write another language than the rest."""
_MARKETPLACE_SHARE = 0.15
_SELLERS = 12
_MADE_UP_GTIN_SHARE = 0.08
"""Of a careless shop's GTINs: it fills the field with a number that is valid, and not the product's."""
_CURRENCIES = {"en": ("USD", 1.1), "de": ("EUR", 1.0), "fr": ("EUR", 1.0), "ru": ("RUB", 95.0), "ja": ("JPY", 160.0)}
_USUAL_COLUMNS = ("brand", "gtin", "mpn", "colour", "size", "author")


class _Feed(Struct, frozen=True):
    site: str
    sellers: list[Style]
    """A marketplace has several."""
    coverage: float
    gtin_share: float
    made_up_gtin: str
    price_factor: float
    """Zero for a feed without prices."""
    columns: dict[str, str]


def write_goods(
    folder: str | os.PathLike[str],
    seed: int = 0,
    *,
    products: int = 600,
    shops: int = 6,
    gtin_share: float = 0.3,
    kinds: Sequence[str] | None = None,
    language: str | None = None,
    sibling_share: float | None = None,
    coverage: float | None = None,
) -> Path:
    """Writes `folder/crawl/SHOP.jsonl` and `folder/truth.csv`. Gives the path of the crawl.

    About `gtin_share` of the records print a GTIN, `sibling_share` of the families have more than one product,
    and a shop lists `coverage` of the products. What is not given is drawn from the seed, so that a range of seeds
    gives crawls of one kind of goods and of many, in each language.
    """
    random, tiny = Random(f"{seed}/goods"), products < TINY
    kinds = kinds or random.sample(list(KINDS), random.choice((6, len(KINDS)) if tiny else (1, 2, 5, len(KINDS))))
    language = language or random.choices(LANGUAGES, (5, 2, 1, 2, 1))[0]
    if sibling_share is None:
        sibling_share = random.uniform(0.03, 0.12) if tiny else random.uniform(0.3, 0.9)
    if coverage is None:
        coverage = random.uniform(0.75, 0.95) if tiny else random.uniform(0.25, 0.7)
    goods = _assortment(random, seed, products, kinds, sibling_share)
    made_up_gtin = with_check_digit(f"69{random.randrange(10**10):010}")
    crawl, truth = Path(folder) / "crawl", []
    crawl.mkdir(parents=True, exist_ok=True)
    for number in range(shops):
        foreign = number > 1 and random.random() < _FOREIGN_SHARE
        feed = _make_feed(random, random.choice(LANGUAGES) if foreign else language, coverage, gtin_share, made_up_gtin)
        listed = list(_listed(feed, goods, random))
        random.shuffle(listed)
        with (crawl / f"{feed.site}.jsonl").open("w", encoding="utf-8") as file:
            for row, good in enumerate(listed, 1):
                page = f"{feed.site}/{row}"
                print(json.dumps({"id": page} | _record(feed, good, random), ensure_ascii=False), file=file)
                truth.append((page, feed.site, good.key, good.model))
    write_csv(Path(folder) / "truth.csv", ("page", "site", "product", "model"), truth)
    return crawl


def _assortment(random: Random, seed: int, products: int, kinds: Sequence[str], sibling_share: float) -> list[Good]:
    tiny = products < TINY
    goods: list[Good] = []
    for rank in count(step=FAMILIES_PER_BRAND - 2 if tiny else 1):
        for key in random.sample(kinds, len(kinds)):
            family = make_family(KINDS[key], rank, seed)
            goods += family[: 3 if tiny else None] if random.random() < sibling_share else [random.choice(family)]
        if len(goods) >= products:
            break
    return goods[:products]


def _make_feed(random: Random, language: str, coverage: float, gtin_share: float, made_up_gtin: str) -> _Feed:
    sellers = _SELLERS if random.random() < _MARKETPLACE_SHARE else 1
    labels = {key: synonyms(term, language)[0] for key, term in VOCABULARY.labels.items()}
    return _Feed(
        site=f"{synonyms(invent_term(random), 'en')[0].lower()}{random.randrange(100)}.example",
        sellers=[make_style(random, language) for _ in range(sellers)],
        coverage=_around(coverage, random, 0.5),
        gtin_share=_around(gtin_share, random, 1),
        made_up_gtin=random.choice(("", "", made_up_gtin)),
        price_factor=random.uniform(0.85, 1.2) * (random.random() < 3 / 4),
        columns=labels | {key: key for key in _USUAL_COLUMNS},
    )


def _around(share: float, random: Random, spread: float) -> float:
    """A share whose mean is `share`, and which is 0 or 1 if that is."""
    return share + random.uniform(-spread, spread) * min(share, 1 - share)


def _listed(feed: _Feed, goods: list[Good], random: Random) -> Iterator[Good]:
    for good in goods:
        if random.random() < feed.coverage:
            yield from [good] * min(len(feed.sellers), int(random.paretovariate(1.3)))


def _record(feed: _Feed, good: Good, random: Random) -> dict[str, str]:
    style = random.choice(feed.sellers)
    wording = word_good(good, style, random)
    record = {"site": feed.site, "title": wording.title}
    record |= {feed.columns[key]: text for key, text in wording.fields.items()}
    if random.random() < feed.gtin_share:
        careless = feed.made_up_gtin and (not good.gtin or random.random() < _MADE_UP_GTIN_SHARE)
        if gtin := feed.made_up_gtin if careless else good.gtin:
            record["gtin"] = gtin
    if feed.price_factor:
        currency, rate = _CURRENCIES[style.language]
        price = (
            good.price * rate * feed.price_factor * random.lognormvariate(0, 0.1 if len(feed.sellers) == 1 else 0.25)
        )
        record |= {"price": f"{price:.0f}" if currency in ("RUB", "JPY") else f"{price:.2f}", "currency": currency}
    return record
