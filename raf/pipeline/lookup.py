"""Looking new offers up in a finished job's result. Nothing is written."""

import os
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

from msgspec.structs import replace

from raf.crawl.model import Capture, Skip
from raf.crawl.read import read_crawl
from raf.match.comparisons.copies import wording
from raf.match.feed import score_together
from raf.match.lookup import Question, Scores, score_alone
from raf.match.single_pairs import ScoredPair, SeenOffer
from raf.match.table import OfferTable
from raf.page.identity import goods_in_title
from raf.page.model import MASTER_SITE
from raf.pipeline.job import Job
from raf.pipeline.lookup_partitions import PARTITIONS_AT_HAND, LoadedPartition
from raf.pipeline.lookup_reading import NEW_SITE, NewOffer, OfferReader
from raf.resolve.answers import Match, NearProduct, Reason
from raf.resolve.evidence import DECIMALS, LEAST_CANDIDATE
from raf.resolve.lookup import FeedOffer, Option, ids_of
from raf.resolve.matched import variant_group
from raf.resolve.partition import offer_number, partition_and_number
from raf.resolve.reasons import LEAST_WEIGHT, Side, account_for
from raf.resolve.result import PageLink
from raf.store.jobs import JobRecord
from raf.store.master import has_master, master_ids, master_links
from raf.store.result import Result
from raf.values.goods import same_goods
from raf.work import batched

Offers = str | os.PathLike[str] | Mapping[str, object] | Iterable[Mapping[str, object]]

_Read = tuple[int, list[NewOffer] | Match]
"""The index of a record, and the offers of one of its entries, or else the answer that says why it has none."""

JUDGED_ALONE = 100
"""Of up to so many records, as in any request to the server, each gets the answer that it would get alone."""

ENTRIES_AT_ONCE = 10_000
"""Of a longer feed, at most so many are judged together."""

ALONE_AT_ONCE = 500
RUNNERS_UP = 3
MOST_REASONS = 8

SAME_PAGE = Reason("page", "the collection has this page, with the same goods", "", "", 0.0)
ONLY_HOLDER = Reason("barcode", "the same, and no other product has it", "", "", 0.0)


class _Choice(NamedTuple):
    """What scoring found for one offer, before its groups have names."""

    product: Option | None = None
    model: Option | None = None
    others: Sequence[Option] = ()
    pair: ScoredPair | None = None
    """Of the offer with its product, or else with the first of the others."""

    @property
    def options(self) -> list[Option]:
        return [*filter(None, (self.product, self.model)), *self.others]


class _Known(NamedTuple):
    """An offer of the job."""

    product: NearProduct
    """Its probability is still to be filled in."""
    side: Side


class Lookup:
    """Keep one for many offers: it holds the job's matcher and index. Threads may share it."""

    def __init__(self, result: Result) -> None:
        self._result, self._has_master = result, has_master(result)
        self._reader = OfferReader(Job(JobRecord.by_id(result.database, result.job_id)))

    def match(self, offers: Offers, *, explained: bool = True) -> Iterator[Match]:
        """In the order of the offers, with at least one answer for each. Without `explained`, they have no reasons."""
        for read in self._in_batches(offers):
            readable = [new for _, own in read if not isinstance(own, Match) for new in own]
            answers = self._answers(readable, is_long=read[-1][0] >= JUDGED_ALONE, explained=explained)
            for index, own in read:
                yield from [own] if isinstance(own, Match) else (replace(next(answers), index=index) for _ in own)

    def _in_batches(self, offers: Offers) -> Iterator[list[_Read]]:
        """A batch holds its partitions until it is answered, so it has no more than are kept at hand."""
        batch, partitions = list[_Read](), set[int]()
        for index, entry in self._entries(offers):
            own = entry if isinstance(entry, Skip) else self._reader.offers(entry)
            batch.append((index, _unanswered(index, entry, own) if isinstance(own, Skip) else own))
            partitions.update(() if isinstance(own, Skip) else [own[0].partition.number])
            if len(batch) == ENTRIES_AT_ONCE or len(partitions) == PARTITIONS_AT_HAND:
                yield batch
                batch, partitions = [], set()
        yield from [batch] if batch else []

    def _entries(self, offers: Offers) -> Iterator[tuple[int, Capture | Skip]]:
        if isinstance(offers, str | os.PathLike):
            yield from enumerate(read_crawl(offers, self._reader.rules))
            return
        for index, record in enumerate([offers] if isinstance(offers, Mapping) else offers):
            yield from ((index, entry) for entry in self._reader.captures(record, f"offers[{index}]"))

    def _answers(self, offers: Sequence[NewOffer], *, is_long: bool, explained: bool) -> Iterator[Match]:
        places, answers = defaultdict(list), dict[int, Match]()
        rivals = _rivals(offers) if is_long else set()
        for place, new in enumerate(offers):
            places[new.partition.number, place in rivals].append(place)
        for (_, together), own in places.items():
            for part in [own] if together else batched(own, ALONE_AT_ONCE):
                found = self._answers_in_partition([offers[place] for place in part], together, explained)
                answers.update(zip(part, found, strict=True))
        return (answers[place] for place in range(len(offers)))

    def _answers_in_partition(self, offers: Sequence[NewOffer], together: bool, explained: bool) -> Iterator[Match]:
        partition, stored = offers[0].partition, [self._stored(new) for new in offers]
        questions, choices = _questions(partition, offers, stored), {}
        if asked := list(questions.values()):
            matcher, size = partition.matcher, len(partition.groups.products)
            scores = score_together(matcher, asked, size) if together else score_alone(matcher, asked)
            choices = dict(_choices(offers, questions, scores, together, explained))
        seen = {offer.number: offer for question in asked for offer in question.candidates}
        named = {option.offer for choice in choices.values() for option in choice.options}
        near = self._named(partition, named, seen)
        for at, (new, link) in enumerate(zip(offers, stored, strict=True)):
            match = _match(new, choices.get(at, _Choice()), near)
            yield self._as_stored(match, link) if link and _keeps_its_product(new, link, match) else match

    def _stored(self, new: NewOffer) -> PageLink | None:
        return self._result.page(new.page.ref) if new.page.site in self._result.site_positions else None

    def _named(self, partition: LoadedPartition, numbers: set[int], seen: Mapping[int, SeenOffer]) -> dict[int, _Known]:
        """By the number of an offer."""
        positions = {number: int(partition.positions[partition.groups.pages[number]]) for number in numbers}
        of_shops = [position for position in positions.values() if position >= 0]
        links = dict(zip(of_shops, self._result.at(of_shops), strict=True))
        rows = master_links(self._result, (~position for position in positions.values() if position < 0))
        links |= {~position: link for position, link in rows.items()}
        ids = {}
        for number, position in positions.items():
            is_variant = links[position].offer != offer_number(partition.number, number)
            ids[number] = ids_of(links[position], seen[number].description.believed.gtins[0] if is_variant else "")
        own_ids = self._master_ids(product for product, _ in ids.values())
        named = {}
        for number, (product, model) in ids.items():
            link = links[positions[number]]
            own_id = link.name if link.ref.site == MASTER_SITE else own_ids.get(product)
            near = NearProduct(product or None, model or None, own_id, 0, link.name, link.ref.site, link.title)
            named[number] = _Known(near, Side(link, seen[number].description))
        return named

    def _as_stored(self, match: Match, link: PageLink) -> Match:
        """The job has placed this very page, with all its rivals and the reviewers' decisions in view."""
        product, model = ids_of(link, match.variant or "")
        sure = 1.0 if match.variant or link.confidence is None else link.confidence
        own_id = self._master_ids([product]).get(product)
        near = filter(None, (match.partner, *match.runners_up))
        return replace(
            match,
            product=product,
            model=model,
            master_id=own_id,
            probability=sure,
            partner=NearProduct(product, model, own_id, sure, link.name, link.ref.site, link.title),
            runners_up=tuple(other for other in near if other.product != product)[:RUNNERS_UP],
            reasons=(SAME_PAGE,),
        )

    def _master_ids(self, products: Iterable[str]) -> dict[str, str]:
        return master_ids(self._result, set(products) - {""}) if self._has_master else {}


def _rivals(offers: Sequence[NewOffer]) -> set[int]:
    """The places of those to judge together: of each page the last, as in a job. Those of no site may be anyone's."""
    wanted = ((at, new) for at, new in enumerate(offers) if new.page.site != NEW_SITE and not new.is_bare_barcode)
    return set({(new.page.ref, new.offer.variant): at for at, new in wanted}.values())


def _unanswered(index: int, entry: Capture | Skip, skip: Skip) -> Match:
    name = entry.where if isinstance(entry, Skip) else entry.name
    return Match(index, name, entry.site, problem=f"{skip.reason}: {skip.detail}" if skip.detail else skip.reason)


def _questions(
    partition: LoadedPartition, offers: Sequence[NewOffer], stored: Sequence[PageLink | None]
) -> dict[int, Question]:
    """By their place, for the offers that have any candidate."""
    replaced = [_number_in(partition, link) for link in stored]
    hits = partition.offers.search(OfferTable([new.description for new in offers]))
    candidates = [partition.groups.candidates(*own, without) for own, without in zip(hits, replaced, strict=True)]
    numbers = sorted({number for own in candidates for number in own})
    seen = dict(zip(numbers, partition.learnt.offers(numbers), strict=True))
    return {
        at: Question(offers[at].description, [seen[number] for number in own], replaced[at])
        for at, own in enumerate(candidates)
        if own
    }


def _number_in(partition: LoadedPartition, link: PageLink | None) -> int | None:
    if link is None or link.offer is None:
        return None
    own_partition, number = partition_and_number(link.offer)
    return number if own_partition == partition.number else None


def _choices(
    offers: Sequence[NewOffer], questions: Collection[int], scores: Scores, together: bool, explained: bool
) -> Iterator[tuple[int, _Choice]]:
    groups, asked = offers[0].partition.groups, [offers[at] for at in questions]
    pairs = [scores.of(number) for number in range(len(asked))]
    products = [
        groups.options("product", scored, new.description.believed.gtins, variant_group(new.page))
        for new, scored in zip(asked, pairs, strict=True)
    ]
    if together:
        products = groups.among_rivals(list(map(_in_feed, asked, scores.site_repeats())), products)
    for number, (at, new, scored, options) in enumerate(zip(questions, asked, pairs, products, strict=True)):
        if new.is_bare_barcode:
            holders = groups.by_barcode(options, new.description.believed.gtins)
            only = groups.chosen(holders)
            yield at, _Choice(only, only, () if only else holders[:RUNNERS_UP])
            continue
        product = groups.chosen(options)
        model = product or groups.chosen(groups.options("model", scored))
        others = [own for own in options if own is not product and own.probability >= LEAST_CANDIDATE][:RUNNERS_UP]
        nearest = product or next(iter(others), None)
        pair = scores.explain(number, nearest.offer) if nearest and explained else None
        yield at, _Choice(product, model, others, pair)


def _in_feed(new: NewOffer, site_repeats: float) -> FeedOffer:
    return FeedOffer(new.page.site, site_repeats, wording(new.description), frozenset(new.description.believed.gtins))


def _match(new: NewOffer, choice: _Choice, near: Mapping[int, _Known]) -> Match:
    def named(option: Option) -> NearProduct:
        probability = round(option.probability, DECIMALS)
        return replace(near[option.offer].product, probability=probability, obstacle=option.obstacle or None)

    reasons: tuple[Reason, ...] = ()
    if choice.pair:
        reasons = _reasons(choice.pair, new, near[(choice.product or choice.others[0]).offer].side)
    elif new.is_bare_barcode and choice.product:
        reasons = (ONLY_HOLDER,)
    match = Match(
        0,
        new.offer.name,
        new.offer.ref.site,
        new.offer.variant or None,
        model=near[choice.model.offer].product.model if choice.model else None,
        runners_up=tuple(map(named, choice.others)),
        reasons=reasons,
    )
    if choice.product is None:
        return match
    best = named(choice.product)
    return replace(match, product=best.product, master_id=best.master_id, probability=best.probability, partner=best)


def _keeps_its_product(new: NewOffer, link: PageLink, match: Match) -> bool:
    """A page that the collection has does if it says the same, or if it is only reworded and was and is alone."""
    if new.offer.variant:
        return any(variant.gtin == new.offer.variant for variant in link.variants)
    gtins = [{found.value for found in own if found.kind == "gtin"} for own in (new.page.identifiers, link.identifiers)]
    titles = new.page.page.title, link.title
    is_reworded = match.probability is None and link.basis == "unmatched" and same_goods(*map(goods_in_title, titles))
    return bool(link.product) and gtins[0] == gtins[1] and (titles[0] == titles[1] or is_reworded)


def _reasons(pair: ScoredPair, new: NewOffer, partner: Side) -> tuple[Reason, ...]:
    page = new.page
    link = PageLink(page.ref, page.page.name, "", "", new.offer.title, "", "", "unmatched", None, page.identifiers, ())
    found = account_for(pair, Side(link, new.description), partner).reasons[:MOST_REASONS]
    return tuple(
        Reason(r.topic, r.finding, *r.values, round(r.weight, 2)) for r in found if abs(r.weight) >= LEAST_WEIGHT
    )
