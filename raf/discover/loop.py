"""The loop of section 5: seed, then search, extract, filter and iterate until nothing new is found.

Each step reads what it needs from a `State`, and puts its result there. So the steps can run one after the other in
memory, as `discover` has them, or as the tasks of a DAG over a state in the store. A step that is done does nothing.

Texts are read a batch of sites at a time. The steps on the whole crawl see only numbers.
"""

import time
from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import chain

import pyarrow
from msgspec import Struct

from raf.arrow import decoded, encoded, rows
from raf.discover.agreement import BatchTitles, PageAgreement
from raf.discover.code_index import BatchIndex, CodeIndex, index_batch, join_indexes
from raf.discover.extractors import Extracted, SharedCodes, columns_to_try, extract
from raf.discover.filtering import FilterResult, filter_extractors, keep_all
from raf.discover.iteration import Counts, advance, count
from raf.discover.report import IterationReport
from raf.discover.search import Frontier, SearchResult, given_seeds, search, start
from raf.discover.sightings import BatchSightings, Sightings
from raf.discover.similarity import Vocabulary
from raf.discover.survey import Outline, SourceOutline, SurveyedSource, lexicon_of, survey
from raf.discover.title_matches import NO_MATCHES, TitleMatches, match_titles
from raf.offers.titles.lexicon import Lexicon
from raf.page.sources import Source
from raf.state import State


class LoopParts(Struct, frozen=True):
    """Switches that leave parts of the loop out, to measure what they add."""

    most_iterations: int | None = None
    use_filter: bool = True
    use_title_matches: bool = True


WHOLE_LOOP = LoopParts()


def discover(sources: Sequence[Source], typed_seeds: Sequence[str] = (), parts: LoopParts = WHOLE_LOOP) -> "Loop":
    """Run the whole loop in memory, with the sources as one batch. Give them site by site."""
    loop = Loop(State(), parts)
    loop.survey(0, sources, lexicon_of(sources))
    loop.seed(1, typed_seeds)
    iteration, is_last = 0, False
    while not is_last:
        for batch in loop.search(iteration := iteration + 1):
            loop.extract(iteration, batch)
        loop.filter(iteration)
        is_last = loop.iterate(iteration).is_last
    return loop


class Loop:
    def __init__(self, state: State, parts: LoopParts = WHOLE_LOOP) -> None:
        self._state, self._parts, self._found = state, parts, dict[int, SearchResult]()

    def survey(self, batch: int, sources: Sequence[Source], lexicon: Lexicon) -> None:
        """Read the titles and the codes of some whole sites."""
        surveyed = [survey(source, lexicon) for source in sources]
        self._state.put(f"sources/{batch}", pyarrow.table({"source": encoded(surveyed)}))
        self._state.put(f"outline/{batch}", [SourceOutline(s.site, len(s.pages), len(s.columns)) for s in sources])
        self._state.put(f"codes/{batch}", index_batch(surveyed))
        self._state.put(f"titles/{batch}", BatchTitles.of(surveyed))

    def seed(self, batches: int, typed_seeds: Sequence[str]) -> None:
        """Join what the survey found in so many batches, and choose the first identifiers."""
        state, given = self._state, given_seeds(typed_seeds)
        if state.has("frontier/1"):
            return
        state.put("outline", Outline.of([state.get(f"outline/{at}", list[SourceOutline]) for at in range(batches)]))
        matches = self._compare_titles()
        totals = state.summed(batch.counts for batch in self._codes())
        index = join_indexes(self._codes(), totals, self.outline, given)
        state.put("index", index)
        state.put("shared codes", SharedCodes.of(index))
        state.put("frontier/1", start(index, given, matches))

    def search(self, iteration: int) -> list[int]:
        """The batches that hold a source to extract from."""
        self._state.put(f"started/{iteration}", time.time())
        hit = self._search_result(iteration).columns.keys()
        return [batch for batch in self.outline.batches if not hit.isdisjoint(self.outline.sources_of(batch))]

    def extract(self, iteration: int, batch: int) -> None:
        """Make an extractor of each place that the search hit in the batch's sources."""
        if iteration in (known := self._sightings(batch)).iterations:
            return
        if iteration not in self._found:
            self._found[iteration] = self._search_result(iteration)
        found, numbers = self._found[iteration], self.outline.sources_of(batch)
        hit = [number for number in numbers if number in found.columns]
        tried = {extractor.place_in_crawl for extractor in known.extractors}
        sources = rows(self._state.table(f"sources/{batch}"), [number - numbers.start for number in hit])
        extracted = [
            extract(source, number, column, self.shared_codes)
            for number, source in zip(hit, decoded(sources["source"], SurveyedSource), strict=True)
            for column in columns_to_try(source, found.columns[number], is_new=number in found.admitted)
            if (number, column.place) not in tried
        ]
        self._state.put(f"extracted/{batch}/{iteration}", extracted)
        self._state.put(f"sightings/{batch}", known.plus(BatchSightings.of(extracted, iteration)))

    def filter(self, iteration: int) -> None:
        """Judge the extractors of all iterations so far."""
        if self._state.has(name := f"filtered/{iteration}"):
            return
        found, matches = self.sightings(), self._state.get("title matches", TitleMatches)
        filtered = filter_extractors(found, self.agreement(), matches) if self._parts.use_filter else keep_all(found)
        reached = self._frontier(iteration).reached.keys() | self._search_result(iteration).columns.keys()
        self._state.put(f"counts/{iteration}", count(self.outline.are_head(), reached, found, filtered))
        self._state.put(name, filtered)

    def iterate(self, iteration: int) -> IterationReport:
        """End the iteration. It is the last if what it found leads the search nowhere new."""
        state, before = self._state, self._frontier(iteration)
        filtered = state.get(f"filtered/{iteration}", FilterResult)
        frontier = advance(before, self._search_result(iteration), filtered, iteration)
        state.put(f"frontier/{iteration + 1}", frontier)
        report = IterationReport(
            iteration,
            *state.get(f"counts/{iteration}", Counts),
            new_identifiers=len(frontier.known) - len(before.known),
            is_last=iteration == self._parts.most_iterations or not self._search_result(iteration + 1).columns,
            seconds=round(time.time() - state.get(f"started/{iteration}", float), 2),
        )
        if report.is_last:
            state.put("last filtered", filtered)
            state.put("reached", frontier.reached)
        return report

    @cached_property
    def outline(self) -> Outline:
        return self._state.get("outline", Outline)

    @cached_property
    def shared_codes(self) -> SharedCodes:
        return self._state.get("shared codes", SharedCodes)

    def sources(self, batch: int) -> list[SurveyedSource]:
        return decoded(self._state.table(f"sources/{batch}")["source"], SurveyedSource)

    def extracted(self, batch: int) -> list[Extracted]:
        """Of all iterations so far: one for each place of each source, in that order."""
        rounds = (
            self._state.get(f"extracted/{batch}/{at}", list[Extracted]) for at in self._sightings(batch).iterations
        )
        return sorted(chain.from_iterable(rounds), key=lambda own: own.extractor.place_in_crawl)

    def sightings(self) -> Sightings:
        return Sightings(map(self._sightings, self.outline.batches), self.outline)

    def agreement(self) -> PageAgreement:
        return self._state.get("agreement", PageAgreement)

    def verdict(self) -> FilterResult:
        """That of the last iteration."""
        return self._state.get("last filtered", FilterResult)

    def reached(self) -> dict[int, int]:
        """After the last iteration, the one that admitted each source."""
        return self._state.get("reached", dict[int, int])

    def _compare_titles(self) -> TitleMatches:
        totals = self._state.summed(batch.counts for batch in self._titles())
        agreement = PageAgreement.of(self._titles(), Vocabulary(totals, int(self.outline.sizes.sum())), self.outline)
        matches = NO_MATCHES
        if self._parts.use_title_matches:
            matches = match_titles(agreement.titles, agreement.sites, (batch.asking for batch in self._titles()))
        self._state.put("agreement", agreement)
        self._state.put("title matches", matches)
        return matches

    def _sightings(self, batch: int) -> BatchSightings:
        name = f"sightings/{batch}"
        return self._state.get(name, BatchSightings) if self._state.has(name) else BatchSightings.of([])

    def _codes(self) -> Iterator[BatchIndex]:
        return (self._state.get(f"codes/{batch}", BatchIndex) for batch in self.outline.batches)

    def _titles(self) -> Iterator[BatchTitles]:
        return (self._state.get(f"titles/{batch}", BatchTitles) for batch in self.outline.batches)

    def _search_result(self, iteration: int) -> SearchResult:
        """The iteration before has searched already, to learn whether it was the last."""
        if not self._state.has(name := f"found/{iteration}"):
            self._state.put(name, search(self._state.get("index", CodeIndex), self._frontier(iteration), iteration))
        return self._state.get(name, SearchResult)

    def _frontier(self, iteration: int) -> Frontier:
        return self._state.get(f"frontier/{iteration}", Frontier)
