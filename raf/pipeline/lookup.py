"""Looking new offers up in a finished job's result. Nothing is written."""

import os
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import chain
from typing import NamedTuple

from msgspec.structs import replace

from raf.crawl.model import Capture, Skip
from raf.crawl.read import read_crawl
from raf.match.lessons import Rate
from raf.match.lookup import FirstScores, NewSites, Question, Scores
from raf.match.single_pairs import ScoredPair, SeenOffer
from raf.match.table import OfferTable
from raf.page.identity import goods_in_title
from raf.page.model import MASTER_SITE
from raf.pipeline.job import Job
from raf.pipeline.lookup_partitions import PARTITIONS_AT_HAND, LoadedPartition
from raf.pipeline.lookup_reading import NewOffer, OfferReader
from raf.resolve.answers import Match, NearProduct, Reason
from raf.resolve.evidence import DECIMALS, LEAST_CANDIDATE
from raf.resolve.lookup import Option, ids_of
from raf.resolve.matched import variant_group
from raf.resolve.partition import offer_number, partition_and_number
from raf.resolve.reasons import LEAST_WEIGHT, Side, account_for
from raf.resolve.result import PageLink
from raf.store.jobs import JobRecord
from raf.store.master import has_master, master_ids, master_links
from raf.store.result import Result
from raf.values.goods import same_goods

Offers = str | os.PathLike[str] | Mapping[str, object] | Iterable[Mapping[str, object]]

_Read = tuple[int, Capture | Skip, list[NewOffer] | Skip]
"""The index of a record, one of its entries, and the offers of that."""

OFFERS_AT_ONCE = 500
RUNNERS_UP = 3
MOST_REASONS = 8

SAME_PAGE = Reason("page", "the collection has this page, with the same goods", "", "", 0.0)
ONLY_HOLDER = Reason("barcode", "the same, and no other product has it", "", "", 0.0)


class _Asked(NamedTuple):
    """The new offers of one partition, after the first pass."""

    offers: Sequence[NewOffer]
    stored: Sequence[PageLink | None]
    """The collection's own link of each one's page."""
    questions: Mapping[int, Question]
    scores: FirstScores | None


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
        new_sites = NewSites()
        for read in self._in_batches(offers):
            readable = [new for *_, own in read if not isinstance(own, Skip) for new in own]
            answers = self._answers(readable, new_sites, read[-1][0] + 1, explained)
            for index, entry, own in read:
                if isinstance(own, Skip):
                    problem = f"{own.reason}: {own.detail}" if own.detail else own.reason
                    yield Match(
                        index, entry.where if isinstance(entry, Skip) else entry.name, entry.site, problem=problem
                    )
                else:
                    yield from (replace(next(answers), index=index) for _ in own)

    def _in_batches(self, offers: Offers) -> Iterator[list[_Read]]:
        """A batch holds its partitions until it is answered, so it has no more than are kept at hand."""
        batch, partitions = list[_Read](), set[int]()
        for index, entry in self._entries(offers):
            own = entry if isinstance(entry, Skip) else self._reader.offers(entry)
            batch.append((index, entry, own))
            partitions.update(() if isinstance(own, Skip) else [own[0].partition.number])
            if len(batch) == OFFERS_AT_ONCE or len(partitions) == PARTITIONS_AT_HAND:
                yield batch
                batch, partitions = [], set()
        yield from [batch] if batch else []

    def _entries(self, offers: Offers) -> Iterator[tuple[int, Capture | Skip]]:
        if isinstance(offers, str | os.PathLike):
            yield from enumerate(read_crawl(offers, self._reader.rules))
            return
        for index, record in enumerate([offers] if isinstance(offers, Mapping) else offers):
            yield from ((index, entry) for entry in self._reader.captures(record, f"offers[{index}]"))

    def _answers(
        self, offers: Sequence[NewOffer], new_sites: NewSites, records: int, explained: bool
    ) -> Iterator[Match]:
        """`records` counts all that were read so far."""
        places = defaultdict(list)
        for place, new in enumerate(offers):
            places[new.partition.number].append(place)
        asked = [self._ask([offers[place] for place in own], new_sites) for own in places.values()]
        rate = new_sites.rate(records)
        found = chain.from_iterable(self._answers_in_partition(own, rate, explained) for own in asked)
        answers = dict(zip(chain.from_iterable(places.values()), found, strict=True))
        return (answers[place] for place in range(len(offers)))

    def _ask(self, offers: Sequence[NewOffer], new_sites: NewSites) -> _Asked:
        partition, stored = offers[0].partition, [self._stored(new) for new in offers]
        questions = _questions(partition, offers, stored)
        scores = FirstScores(partition.matcher, list(questions.values())) if questions else None
        with_partner = {at for number, at in enumerate(questions) if scores and scores.has_partner(number)}
        for at, new in enumerate(offers):
            if new.page.site not in self._result.site_positions:
                new_sites.add(new.page.site, at in with_partner)
        return _Asked(offers, stored, questions, scores)

    def _answers_in_partition(self, asked: _Asked, new_sites: Rate, explained: bool) -> Iterator[Match]:
        offers, stored, questions, scores = asked
        seen = {offer.number: offer for question in questions.values() for offer in question.candidates}
        choices = dict(_choices(offers, questions, Scores(scores, new_sites), explained)) if scores else {}
        named = {option.offer for choice in choices.values() for option in choice.options}
        near = self._named(offers[0].partition, named, seen)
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
    offers: Sequence[NewOffer], questions: Iterable[int], scores: Scores, explained: bool
) -> Iterator[tuple[int, _Choice]]:
    groups = offers[0].partition.groups
    for number, at in enumerate(questions):
        new, scored = offers[at], scores.of(number)
        options = groups.options("product", scored, new.description.believed.gtins, variant_group(new.page))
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
