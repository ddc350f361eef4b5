"""Train the matcher's default weights.

    python -m benchmarks.weights DATA_SETS_FOLDER [--to FILE] [--without ORIGIN...]

It learns from each set whole, from thin samples of it, in which most offers have no partner, from samples of a few
shops, in which most have one, and from generated goods, which have the packs, sizes and accessories that the sets lack.
The same sets give the same file.
"""

import argparse
import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

import msgspec
import numpy as np
from msgspec.structs import replace

import raf.match
from benchmarks.sets import SETS, Crawl, DataSet, IdentifiedCrawl, Rows, read_truth, unpacked
from raf.arrays import Floats, Indexes, Mask, incidence, numbered, pair_products
from raf.example.goods import write_goods
from raf.match.description import Believed, Description, describe
from raf.match.model import WEIGHTS_FILE, MatchModel
from raf.match.search import search
from raf.match.training import Answers, TrainingCrawl, Truth, prepare, train, train_roughly
from raf.offers.model import Offer
from raf.resolve.communities import Communities
from raf.resolve.identified_offers import identify_offers

GENERATED = "generated"

PAIRS_A_SET, PAIRS_A_GENERATED_CRAWL = 3000, 700
"""Each sample of a set gets a quarter."""

THIN_SHARES = 0.25, 0.12, 0.06, 0.03
LEAST_TO_THIN = 1000

FEW_SHOPS = (2, 0.05), (2, 0.15), (2, 0.4), (3, 0.1), (5, 0.25)
"""Samples in which most offers have a partner: their sites, and the share that is kept of the offers with none."""

UNRIVALLED_PAIRS = 8, 15, 8, 15, 30, 30, 60
LOOK_ALIKES_A_MATCH = 3
"""The matches in each sample of pairs by themselves, and the pairs beside each that only look like one."""
UNRIVALLED_WEIGHT = 3
"""Such pairs are few in the sets, and common in a user's first small crawl."""

LARGE_CRAWLS, TINY_CRAWLS, TINY_CRAWLS_MIXED = 16, 60, 20

SURE_NON_MATCH = 1.4
"""How much more a generated pair of two products counts than a real one, whose label may be wrong."""

MANY_SITES = 10
VAGUE_SHARE, COMMON_WORD = 0.12, 0.01
"""In a copy of a crawl of many sites, this share of the titles keeps only the words that this share of all have."""

SIDE_BY_SIDE = 6
"""So many shops do not all list one product twice."""

Origins = list[tuple[str, TrainingCrawl]]


class Example(NamedTuple):
    """An offer to learn from."""

    name: str
    source: str
    offer: Offer
    description: Description


def examples_of(crawl: IdentifiedCrawl, is_wanted: frozenset[str] | None = None) -> list[Example]:
    offers = [o for o in crawl.offers if not o.variant and (is_wanted is None or o.name in is_wanted)]
    by_ref = {offer.ref: offer for offer in offers}
    found = ((crawl.pages[own.page], own.description) for own in identify_offers(crawl.pages, offers))
    return [Example(page.page.name, page.source, by_ref[page.ref], description) for page, description in found]


def generated_crawls(scratch: Path) -> tuple[MatchModel, Origins]:
    """Also a rough model, which only these have taught, so that it can help to prepare a set that is left out."""
    large = [_generate(scratch, seed, 500, (3, 5, 8, 12)[seed % 4]) for seed in range(LARGE_CRAWLS)]
    tiny = [_generate(scratch, LARGE_CRAWLS + seed, 50, 2 + seed % 2) for seed in range(TINY_CRAWLS)]
    mixed = [_mixed(tiny[start : start + TINY_CRAWLS_MIXED]) for start in range(0, TINY_CRAWLS, TINY_CRAWLS_MIXED)]
    vague = [(_with_vague_titles(examples), truth) for examples, truth in large[2::4]]

    def prepared(examples: list[Example], rows: Rows, rough: MatchModel | None) -> TrainingCrawl:
        truth = Truth(_by_group(examples, rows, "product"), _by_group(examples, rows, "model"), is_generated=True)
        return _prepare(examples, truth, PAIRS_A_GENERATED_CRAWL, rough)

    rough = train_roughly([prepared(*crawl, None) for crawl in (*large[::2], *tiny)])
    crawls, random = [prepared(*crawl, rough) for crawl in (*large, *tiny, *mixed, *vague)], np.random.default_rng(0)
    for (examples, rows), whole in zip(large, crawls[:LARGE_CRAWLS], strict=True):
        crawls += [
            _stressed(prepared(_without_rivals(examples, whole, size, random), rows, rough))
            for size in UNRIVALLED_PAIRS[:2]
        ]
    return rough, [(GENERATED, _with_sure_non_matches(crawl)) for crawl in crawls]


def real_crawls(data_set: DataSet, crawl: IdentifiedCrawl, rows: Rows, rough: MatchModel) -> Iterator[TrainingCrawl]:
    random = np.random.default_rng(0)
    wanted = {offer.name for offer in crawl.offers if random.random() < data_set.training_share}
    examples = examples_of(crawl, frozenset(wanted.union(row["page"] for row in rows if data_set.is_partial)))

    def prepared(own: list[Example], pairs: int) -> TrainingCrawl:
        answers = _by_pair(own, rows) if "same" in rows[0] else _by_group(own, rows, "product", data_set.is_partial)
        product, model = (answers, None) if data_set.level == "product" else (None, answers)
        may_be_split = not_side_by_side(own, rows) if data_set.splits_products else None
        return _prepare(own, Truth(product, model, may_be_split), pairs, rough)

    if not any(example.offer.title for example in examples[::10]):
        yield prepared(examples, PAIRS_A_SET // 4)
        return
    yield (whole := prepared(examples, PAIRS_A_SET))
    if "same" in rows[0] or len(examples) < LEAST_TO_THIN:
        return
    for pairs in UNRIVALLED_PAIRS:
        yield _stressed(prepared(_without_rivals(examples, whole, pairs, random), PAIRS_A_SET // 4))
    for sites, lone_share in FEW_SHOPS:
        yield prepared(_of_few_shops(examples, rows, sites, lone_share, random), PAIRS_A_SET // 4)
    if len({example.offer.ref.site for example in examples}) >= MANY_SITES:
        yield prepared(_with_vague_titles(examples), PAIRS_A_SET // 2)
    for share in () if data_set.is_partial else THIN_SHARES:
        yield prepared([example for example in examples if random.random() < share], PAIRS_A_SET // 4)


def train_without(origins: Origins, left_out: Sequence[str]) -> MatchModel:
    return train([crawl for origin, crawl in origins if origin not in left_out])


def write_model(model: MatchModel, path: Path) -> None:
    path.write_bytes(msgspec.json.encode(model) + b"\n")


def _generate(scratch: Path, seed: int, products: int, shops: int) -> tuple[list[Example], Rows]:
    folder, siblings = scratch / f"{GENERATED}-{seed}", 0.6 if products < 100 else None
    write_goods(
        folder, seed, products=products, shops=shops, gtin_share=(0, 0.3, 0.1, 0.6, 0)[seed % 5], sibling_share=siblings
    )
    return examples_of(Crawl.read(folder / "crawl").identify()), read_truth(folder)


def _mixed(crawls: Sequence[tuple[list[Example], Rows]]) -> tuple[list[Example], Rows]:
    """As one crawl of several communities."""
    examples = [
        Example(f"{n} {name}", f"{n} {source}", offer, replace(said, site=f"{n} {said.site}"))
        for n, (own, _) in enumerate(crawls)
        for name, source, offer, said in own
    ]
    return examples, [{k: f"{n} {v}" for k, v in row.items()} for n, (_, rows) in enumerate(crawls) for row in rows]


def _of_few_shops(
    examples: list[Example], rows: Rows, sites: int, lone_share: float, random: np.random.Generator
) -> list[Example]:
    """Shops that compete, each with one listing of a product. The more two sites share, the likelier they are drawn."""
    products = {row["page"]: row["product"] for row in rows}
    listings = {(own.offer.ref.site, products[own.name]): own for own in examples if own.name in products}
    sellers = Counter(product for _, product in listings)
    shared = Counter(site for site, product in listings if sellers[product] > 1)
    appeal = np.array(list(shared.values()), float) ** 2
    chosen = random.choice(list(shared), min(sites, len(shared)), replace=False, p=appeal / appeal.sum())
    sellers = Counter(product for site, product in listings if site in chosen)
    return [
        example
        for (site, product), example in listings.items()
        if site in chosen and (sellers[product] > 1 or random.random() < lone_share)
    ]


def _without_rivals(
    examples: list[Example], whole: TrainingCrawl, size: int, random: np.random.Generator
) -> list[Example]:
    """Two shops with matches and look-alikes, each pair by itself. So having no rival is not enough to match."""
    sites, (first, second) = whole.corpus.table.sites, whole.pairs
    shops: dict[int, str] = {}
    for answer, count in ((1, size), (0, LOOK_ALIKES_A_MATCH * size)):
        places = np.flatnonzero((whole.model == answer) & (sites[first] != sites[second]))
        for place in random.permutation(places)[:count].tolist():
            shops |= {int(first[place]): "a", int(second[place]): "b"}
    return [
        examples[offer]._replace(source=shop, description=replace(examples[offer].description, site=shop))
        for offer, shop in shops.items()
    ]


def _stressed(crawl: TrainingCrawl) -> TrainingCrawl:
    return crawl._replace(importance=crawl.importance * UNRIVALLED_WEIGHT)


def _with_sure_non_matches(crawl: TrainingCrawl) -> TrainingCrawl:
    return crawl._replace(importance=crawl.importance * np.where(crawl.product == 0, SURE_NON_MATCH, 1))


def _with_vague_titles(examples: list[Example]) -> list[Example]:
    """Such as `slimline dishwasher`, which is like many offers and says of none that it is the one."""
    counts = Counter(word for example in examples for word in set(example.offer.title.lower().split()))
    random, common = np.random.default_rng(0), COMMON_WORD * len(examples)

    def vague(example: Example) -> Example:
        words = (w for w in example.offer.title.split() if counts[w.lower()] > common and not re.search(r"\d", w))
        said = describe(Offer(example.offer.ref, example.name, title=" ".join(words)), Believed())
        return example._replace(description=said)

    return [vague(example) if random.random() < VAGUE_SHARE else example for example in examples]


def _by_group(examples: list[Example], rows: Rows, column: str, is_partial: bool = False) -> Answers:
    """A partial truth also says that an unlabelled page is of none of its models, unless it names that model."""
    groups = {row["page"]: row[column] for row in rows}
    labels = numbered(groups.get(example.name, "") for example in examples)
    names = numbered(example.description.believed.model_name for example in examples)

    def answers(first: Indexes, second: Indexes) -> Floats:
        known = (labels[first] > 0).astype(int) + (labels[second] > 0)
        is_answered = (known == 2) | ((known == 1) & is_partial & (names[first] != names[second]))
        return np.where(is_answered, labels[first] == labels[second], np.nan)

    return answers


def not_side_by_side(examples: list[Example], rows: Rows) -> Callable[[Indexes, Indexes], Mask]:
    """Two groups that many shops both list are siblings, however alike they look. Others may be one that was split."""
    labels, sites = (numbered(row[column] for row in rows) for column in ("product", "site"))
    sellers = incidence(labels, sites, (labels.max() + 1, sites.max() + 1))
    groups = dict(zip((row["page"] for row in rows), labels, strict=True))
    own = np.array([groups.get(example.name, 0) for example in examples])
    return lambda first, second: pair_products(sellers, own[first], own[second]) < SIDE_BY_SIDE


def _by_pair(examples: list[Example], rows: Rows) -> Answers:
    known = {frozenset((row["page"], row["other_page"])): float(row["same"]) for row in rows}

    def answers(first: Indexes, second: Indexes) -> Floats:
        pairs = (frozenset((examples[a].name, examples[b].name)) for a, b in zip(first, second, strict=True))
        return np.array([known.get(pair, np.nan) for pair in pairs], float)

    return answers


def _prepare(examples: list[Example], truth: Truth, size: int, rough: MatchModel | None) -> TrainingCrawl:
    found, sources = search([example.description for example in examples]), numbered(e.source for e in examples)
    scopes = Communities(found.shared_goods(sources, int(sources.max()) + 1)).markets()[sources]
    return prepare(found.corpus(scopes), found.candidates, truth, size, rough)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("sets", type=Path)
    parser.add_argument("--to", type=Path, default=Path(raf.match.__file__).with_name(WEIGHTS_FILE))
    parser.add_argument("--without", nargs="*", default=(), choices=sorted({own.origin for own in SETS}))
    options = parser.parse_args()
    with TemporaryDirectory() as scratch:
        sets = unpacked(options.sets, Path(scratch))
        rough, origins = generated_crawls(Path(scratch))
        for data_set in (own for own in SETS if own.origin not in options.without):
            print(f"Reading {data_set.name}", flush=True)
            crawl, truth = Crawl.read(sets / data_set.name / "crawl").identify(), read_truth(sets / data_set.name)
            origins += [(data_set.origin, own) for own in real_crawls(data_set, crawl, truth, rough)]
    write_model(train_without(origins, ()), options.to)
    print(f"Wrote {options.to}")


if __name__ == "__main__":
    main()
