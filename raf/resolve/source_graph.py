"""The graph of sources and their communities, as a result reports them."""

from collections.abc import Iterable, Mapping

import numpy as np
from msgspec import Struct
from msgspec.structs import replace
from scipy.sparse import csr_array, hstack

from raf.arrays import incidence
from raf.discover.report import SourceReport
from raf.resolve.communities import Communities
from raf.resolve.result import Linkage

UNLEARNT = "it came after the extractors were learnt, so only labels that other sites use were believed"


class SourceGraph(Struct, frozen=True):
    sources: list[str]
    """Their keys."""
    goods: csr_array
    """Sources by what they sell."""
    communities: list[int]
    similarities: list[tuple[str, str, float]]

    @staticmethod
    def of(sources: list[str], goods: csr_array, communities: Communities) -> "SourceGraph":
        edges = zip(*(side.tolist() for side in communities.edges), strict=True)
        named = [(sources[one], sources[other], weight) for one, other, weight in edges]
        return SourceGraph(sources, goods, communities.of_source, named)

    @staticmethod
    def join(sources: list[str], partitions: Iterable["SourceGraph"]) -> "SourceGraph":
        """Of all these sources, from the graphs of the collection's partitions."""
        numbers, columns = {key: number for number, key in enumerate(sources)}, []
        for partition in partitions:
            goods = partition.goods[:, partition.goods.sum(axis=0) > 0].tocoo()
            rows = np.array([numbers[key] for key in partition.sources], np.int64)[goods.row]
            columns.append(incidence(rows, goods.col, (len(sources), goods.shape[1])))
        goods = csr_array(hstack(columns, "csr"))
        return SourceGraph.of(sources, goods, Communities(goods))

    def with_communities(self, reports: Iterable[SourceReport]) -> list[SourceReport]:
        """Only a source that yielded an identifier has one."""
        of_source, numbers = dict(zip(self.sources, self.communities, strict=True)), dict[int, int]()
        return [
            own if own.reason else replace(own, community=numbers.setdefault(of_source[own.key], len(numbers)))
            for own in reports
        ]


def recounted(linkage: Linkage, pages: Mapping[tuple[str, str], int]) -> Linkage:
    """With reports on the sources that its pages have, which are counted here by site and source. A master has none."""
    known = {(report.site, report.key): report for report in linkage.sources}
    for site, key in sorted(pages.keys() - known.keys()):
        known[site, key] = SourceReport(key, site, "", 0, False, None, None, UNLEARNT)
    sources = [replace(report, pages=pages[place]) for place, report in known.items() if place in pages]
    keys = {source.key for source in sources}
    return Linkage(
        linkage.pages,
        sorted(sources, key=lambda source: source.site),
        [extractor for extractor in linkage.extractors if extractor.source in keys],
        [edge for edge in linkage.similarities if keys.issuperset(edge[:2])],
    )
