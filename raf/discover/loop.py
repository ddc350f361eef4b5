"""The loop of section 5: seed, then search, extract, filter and iterate until nothing new is found.

Each step reads what it needs from a `LoopState`, and puts its result there. So the steps can run one after the other
in memory, as `discover` has them, or as the tasks of a DAG over a state in the store. A step that is done does nothing.
"""

import time
from collections.abc import Callable, Sequence

from msgspec import Struct
from msgspec.structs import replace

from raf.discover.agreement import PageAgreement
from raf.discover.cell_codes import cell_codes
from raf.discover.extractors import Extractor, SharedCodes, extract, latest
from raf.discover.filtering import FilterResult, filter_extractors, keep_all
from raf.discover.iteration import SourceOutline, advance, count
from raf.discover.report import IterationReport
from raf.discover.search import Frontier, SearchResult, given_seeds, markup_seeds, repeated_seeds, search, start
from raf.discover.sightings import Sightings
from raf.discover.state import LoopState
from raf.discover.survey import CodeIndex, SurveyedSource, make_index, survey
from raf.discover.title_matches import NO_MATCHES, TitleMatches, match_titles
from raf.offers.titles.lexicon import Lexicon
from raf.page.sources import Source

BATCH_PAGES = 20_000
MOST_BATCHES = 32
"""A batch is worth a task of its own from this many pages on. Airflow maps one task over each."""


class LoopParts(Struct, frozen=True):
    """Switches that leave parts of the loop out, to measure what they add."""

    most_iterations: int | None = None
    use_filter: bool = True
    use_title_matches: bool = True


WHOLE_LOOP = LoopParts()


class Discovery(Struct, frozen=True):
    """What the loop found."""

    sources: Sequence[SurveyedSource]
    """Without their columns."""
    extractors: list[Extractor]
    filtered: FilterResult
    reached: dict[int, int]
    """The iteration that admitted each source."""
    seeds: list[str]
    """The identifiers that the first search started from."""
    lexicon: Lexicon
    shared_codes: SharedCodes


def discover(sources: Sequence[Source], typed_seeds: Sequence[str] = (), parts: LoopParts = WHOLE_LOOP) -> Discovery:
    """Run the whole loop in memory. Give the sources site by site."""
    loop = Loop(LoopState(), parts)
    loop.seed(sources, typed_seeds)
    loop.run()
    return loop.finish()


class Loop:
    def __init__(
        self,
        state: LoopState,
        parts: LoopParts = WHOLE_LOOP,
        on_iteration: Callable[[IterationReport], None] = lambda _: None,
    ) -> None:
        self._state, self._parts, self._on_iteration = state, parts, on_iteration

    @property
    def is_seeded(self) -> bool:
        return self._state.has("frontier/1")

    def seed(self, sources: Sequence[Source], typed_seeds: Sequence[str]) -> None:
        """Survey the sources, and choose the first identifiers."""
        lexicon, surveyed = survey(sources)
        given, marked_up = given_seeds(typed_seeds), markup_seeds(surveyed)
        index = make_index(surveyed, frozenset([*given, *marked_up]))
        batches = _batches(surveyed)
        for batch, numbers in enumerate(batches):
            self._state.put(f"sources/{batch}", {number: surveyed[number] for number in numbers})
        self._state.put("batches", batches)
        self._state.put("outlines", [SourceOutline(source.site, source.is_head) for source in surveyed])
        self._state.put("lexicon", lexicon)
        self._state.put("index", index)
        matches, agreement = NO_MATCHES, self._agreement()
        if self._parts.use_title_matches:
            matches = match_titles(surveyed, agreement.titles.matrix, agreement.sites)
        self._state.put("title matches", matches)
        self._state.put("frontier/1", start(index, given, marked_up, repeated_seeds(index, matches)))

    def run(self, progress: Callable[[int, str], None] = lambda *_: None) -> None:
        """All iterations. `progress` is told an iteration's number with no words as it starts, then how far it is."""
        iteration, is_last = 0, False
        while not is_last:
            progress(iteration := iteration + 1, "")
            batches = self.search(iteration)
            for done, batch in enumerate(
                batches, 1
            ):  # Extraction is a look-up: workers would cost more than they save.
                self.extract(iteration, batch)
                progress(iteration, f"{done} of {len(batches)} batches")
            self.filter(iteration)
            report = self.iterate(iteration)
            progress(iteration, f"{report.sources.total:,} sources, {report.new_identifiers:,} new identifiers")
            is_last = report.is_last

    def search(self, iteration: int) -> list[int]:
        """The batches that hold a source to extract from."""
        self._state.put(f"started/{iteration}", time.time())
        hit = self._search_result(iteration).columns.keys()
        return [batch for batch, numbers in enumerate(self._batches()) if not hit.isdisjoint(numbers)]

    def extract(self, iteration: int, batch: int) -> None:
        """Make an extractor of each place that the search hit in the batch's sources."""
        if self._state.has(name := f"extractors/{iteration}/{batch}"):
            return
        found, index, sources = self._search_result(iteration), self._index(), self._sources(batch)
        extractors = []
        for number in sorted(sources.keys() & found.columns.keys()):
            source, first = sources[number], int(index.column_sources.searchsorted(number))
            hit = {source.columns[column - first].place for column in found.columns[number]}
            extractors += extract(source, number, hit, self._shared_codes(), is_new=number in found.admitted)
        self._state.put(name, extractors)

    def filter(self, iteration: int) -> None:
        """Judge the extractors of all iterations so far."""
        if self._state.has(name := f"filtered/{iteration}"):
            return
        extractors = self._extractors(iteration)
        if self._parts.use_filter:
            found, matches = self._sightings(iteration), self._state.get("title matches", TitleMatches)
            self._state.put(name, filter_extractors(extractors, found, self._agreement(), matches))
        else:
            self._state.put(name, keep_all(extractors))

    def iterate(self, iteration: int) -> IterationReport:
        """End the iteration. It is the last if what it found leads the search nowhere new."""
        state, filtered = self._state, self._filtered(iteration)
        before = self._frontier(iteration)
        frontier = advance(before, self._search_result(iteration), filtered, iteration)
        state.put(f"frontier/{iteration + 1}", frontier)
        outlines = state.get("outlines", list[SourceOutline])
        report = IterationReport(
            iteration,
            *count(outlines, frontier.reached, self._extractors(iteration), self._sightings(iteration), filtered),
            new_identifiers=len(frontier.known) - len(before.known),
            is_last=iteration == self._parts.most_iterations or not self._search_result(iteration + 1).columns,
            seconds=round(time.time() - state.get(f"started/{iteration}", float), 2),
        )
        if report.is_last:
            state.put("last iteration", iteration)
        self._on_iteration(report)
        state.release(f"sightings/{iteration}", f"filtered/{iteration - 1}")
        return report

    def finish(self) -> Discovery:
        """What the last iteration left. All else that the loop held in memory is freed."""
        last = self._state.get("last iteration", int)
        discovery = Discovery(
            [replace(source, columns=[]) for source in self._all_sources()],
            self._extractors(last),
            self._filtered(last),
            self._frontier(last + 1).reached,
            self._frontier(1).known,
            self.lexicon(),
            self._shared_codes(),
        )
        self.release()
        return discovery

    def release(self) -> None:
        """Free what the loop holds in this process."""
        self._state.release_all()
        cell_codes.cache_clear()

    def lexicon(self) -> Lexicon:
        return self._state.get("lexicon", Lexicon)

    def _agreement(self) -> PageAgreement:
        return self._state.derive("agreement", lambda: PageAgreement(self._all_sources()))

    def _search_result(self, iteration: int) -> SearchResult:
        """The iteration before has searched already, to learn whether it was the last."""
        if not self._state.has(name := f"found/{iteration}"):
            self._state.put(name, search(self._index(), self._frontier(iteration), iteration))
        return self._state.get(name, SearchResult)

    def _extractors(self, iteration: int) -> list[Extractor]:
        """Those of all iterations up to this one."""
        names = (name for number in range(1, iteration + 1) for name in self._state.names(f"extractors/{number}/"))
        return latest(self._state.get(name, list[Extractor]) for name in names)

    def _sightings(self, iteration: int) -> Sightings:
        return self._state.derive(f"sightings/{iteration}", lambda: Sightings(self._extractors(iteration)))

    def _shared_codes(self) -> SharedCodes:
        return self._state.derive("shared codes", lambda: SharedCodes.of(self._index()))

    def _filtered(self, iteration: int) -> FilterResult:
        return self._state.get(f"filtered/{iteration}", FilterResult)

    def _frontier(self, iteration: int) -> Frontier:
        return self._state.get(f"frontier/{iteration}", Frontier)

    def _index(self) -> CodeIndex:
        return self._state.get("index", CodeIndex)

    def _batches(self) -> list[list[int]]:
        return self._state.get("batches", list[list[int]])

    def _sources(self, batch: int) -> dict[int, SurveyedSource]:
        return self._state.get(f"sources/{batch}", dict[int, SurveyedSource])

    def _all_sources(self) -> list[SurveyedSource]:
        return [source for batch in range(len(self._batches())) for source in self._sources(batch).values()]


def _batches(sources: Sequence[SurveyedSource]) -> list[list[int]]:
    """The numbers of each batch's sources."""
    size = max(BATCH_PAGES, sum(len(source.pages) for source in sources) // MOST_BATCHES + 1)
    batches: dict[int, list[int]] = {}
    for number, source in enumerate(sources):
        batches.setdefault(source.first_page // size, []).append(number)
    return list(batches.values())
