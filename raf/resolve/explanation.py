"""Why pages are linked or kept apart, in words."""

from collections.abc import Callable, Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

import networkx

from raf.discover.report import ExtractorReport, SourceReport
from raf.page.model import MASTER_SITE, PageRef
from raf.resolve.reasons import KINDS, Account, ground_of, printed_identifiers
from raf.resolve.result import Evidence, Identifier, Level, PageLink

NAMED_SITES = 8
"""Confirming sites listed for an identifier."""

_JOINS = {
    "identifier": "the {} {}",
    "text": "the {} ({})",
    "variant": "the {} ({})",
    "decision": "a {}{}",
}


class Outcome(NamedTuple):
    """What the result makes of two pages."""

    headline: str
    details: list[str]


class Explainer:
    def __init__(
        self,
        sources: Sequence[SourceReport],
        extractors: Sequence[ExtractorReport],
        pages_of_model: Callable[[str], Sequence[PageLink]],
        find_page: Callable[[PageRef], PageLink | None],
    ) -> None:
        self._sources = {source.key: source for source in sources}
        self._extractors = {extractor.key: extractor for extractor in extractors}
        self._pages_of_model, self._find_page = pages_of_model, find_page

    def page(self, link: PageLink) -> Iterator[str]:
        """All that is known about one page."""
        yield from self._description(link)
        if link.evidence:
            yield "  Evidence"
        for entry in link.evidence:
            other = self._find_page(entry.other)
            name = other.name if other else entry.other.key
            yield f"    {'Same' if entry.joins else 'Not the same'} {entry.level} as {name}: {_reason(link, entry)}"
        if misses := [candidate for candidate in link.candidates if not candidate.is_linked]:
            yield "  Candidates that were not linked"
            yield from (f"    {candidate.name}, probability {candidate.probability:.2f}" for candidate in misses)

    def pair(self, first: PageLink, second: PageLink, account: Account | None) -> Iterator[str]:
        """There is no `account` for a page that shows no product, or in a result of a release that had no matcher."""
        for link in (first, second):
            yield from self._description(link)
            yield ""
        headline, details = self.outcome(first, second, account)
        yield headline
        yield from (f"  {detail}" for detail in details)
        if account:
            yield from ("", account.sentence(), "")
            yield from _reasons(account)

    def outcome(self, first: PageLink, second: PageLink, account: Account | None) -> Outcome:
        if "no product" in (first.basis, second.basis):
            return Outcome("Not linked: a page that shows no single product is linked to nothing.", [])
        if first.product and first.product == second.product:
            return Outcome(f"Linked: both are product {first.product}.", list(self._chain(first, second, "product")))
        apart = [f"Kept apart: {difference}" for difference in self._differences(first, second, account)]
        if first.model and first.model == second.model:
            chain = self._chain(first, second, "model")
            return Outcome(f"Different products of one model, {first.model}.", [*apart, *chain])
        return Outcome("Not linked.", apart)

    def _description(self, link: PageLink) -> Iterator[str]:
        if link.ref.site == MASTER_SITE:
            yield from _master_row(link)
            return
        source, siblings = self._sources[link.source], self._siblings(link)
        community = "in no community" if source.community is None else f"community {source.community}"
        reached = f"reached in iteration {source.iteration}" if source.iteration else "never reached"
        yield link.name
        yield f"  Title    {link.title}"
        yield f"  Source   {source.key} ({source.pages:,} pages, {reached}, {community})"
        if not link.product:
            yield "  Result   a listing or an error page: it shows no single product"
            return
        size = sum(sibling.product == link.product for sibling in siblings)
        confidence = "" if link.confidence is None else f", confidence {link.confidence:.2f}"
        groups = f"product {link.product} ({_pages(size)}), model {link.model} ({_pages(len(siblings))})"
        yield f"  Result   {groups}; basis: {link.basis}{confidence}"
        yield "  Identifiers" if link.identifiers else f"  No identifier{source.reason and ': '}{source.reason}"
        for identifier in link.identifiers:
            yield from self._identifier(link, identifier, siblings)

    def _identifier(self, link: PageLink, identifier: Identifier, siblings: Sequence[PageLink]) -> Iterator[str]:
        extractor = self._extractors[identifier.extractor]
        yield f"    {identifier.text}  ({KINDS[identifier.kind]}, {identifier.scope})"
        yield f"      Extractor     {extractor.key} (belief {extractor.belief:.2f}: {extractor.reason})"
        if extractor.xpath:
            yield f"      Selects       {extractor.xpath}"
        sites = sorted({page.ref.site for page in siblings if identifier.value in _values(page)} - {link.ref.site})
        if identifier.scope == "global":
            more = f" and {len(sites) - NAMED_SITES} more" * (len(sites) > NAMED_SITES)
            yield f"      Confirmed by  {', '.join(sites[:NAMED_SITES]) or 'no other site'}{more}"

    def _siblings(self, link: PageLink) -> Sequence[PageLink]:
        return self._pages_of_model(link.model) if link.model else [link]

    def _chain(self, first: PageLink, second: PageLink, level: Level) -> Iterator[str]:
        """The shortest chain of evidence from one page to the other."""
        pages = {page.ref: page for page in self._siblings(first)}
        named = {
            ref for p in pages.values() for ref in (*(e.other for e in p.evidence), *(c.ref for c in p.candidates))
        }
        rows = (self._find_page(ref) for ref in sorted(named) if ref.site == MASTER_SITE)
        pages |= {row.ref: row for row in rows if row}
        graph = networkx.Graph()
        graph.add_nodes_from([*pages, first.ref, second.ref])
        for page in pages.values():
            for entry in page.evidence:
                if entry.joins and entry.level in (level, "product"):
                    graph.add_edge(page.ref, entry.other, said=_reason(page, entry))
        if shared := [i.text for i in first.identifiers if i.scope == "global" and i.value in _values(second)]:
            yield f"Both print {', '.join(shared)}"
        if not networkx.has_path(graph, first.ref, second.ref):
            yield "Through a further variant that one of the pages sells"
            return
        for ends in pairwise(networkx.shortest_path(graph, first.ref, second.ref)):
            names = (pages[ref].name if ref in pages else ref.key for ref in ends)
            yield f"{' and '.join(names)}: {graph.edges[ends]['said']}"

    def _differences(self, first: PageLink, second: PageLink, account: Account | None) -> list[str]:
        """What was recorded against joining the two products, or else what the pages themselves show."""
        members = [[page for page in self._siblings(link) if page.product == link.product] for link in (first, second)]
        refs = [{page.ref for page in pages} for pages in members]
        reasons = [
            entry.value
            for pages, others in zip(members, reversed(refs), strict=True)
            for page in pages
            for entry in page.evidence
            if not entry.joins and entry.other in others
        ]
        gtins = [sorted(text for page in pages for text in printed_identifiers(page, "gtin")) for pages in members]
        if not reasons and all(gtins):
            reasons.append(f"different barcodes: {gtins[0][0]} and {gtins[1][0]}")
        equal = [i for i in first.identifiers if any(i.value == other.value for other in second.identifiers)]
        if local := [i.text for i in equal if i.value not in _values(first) & _values(second)]:
            reasons.append(f"{local[0]} is a shop's own stock number, which means nothing on another site")
        if not reasons and account and account.scored.product.probability > 0.5:
            reasons.append("the other pages of their products are too unlike, or the cut-off is higher")
        return list(dict.fromkeys(reasons)) or ["too little speaks for one product"]


def _master_row(link: PageLink) -> Iterator[str]:
    """The result keeps no source or extractors of the master."""
    matches = f"product {link.product}, model {link.model}" if link.product else "no shop's offer matches it"
    yield link.name
    yield f"  Title    {link.title}"
    yield "  Source   the master catalogue"
    yield f"  Result   {matches}"
    yield "  Identifiers" if link.identifiers else "  No identifier"
    yield from (f"    {found.text}  ({KINDS[found.kind]})" for found in link.identifiers)


def _reasons(account: Account) -> Iterator[str]:
    """A row for each reason, with its log-odds for the two levels."""
    product, model = account.scored
    yield f"{'Log-odds for one':<27}{'product':>8}{'model':>8}"
    yield f"  {'before any comparison':<25}{product.start:>+8.1f}{model.start:>+8.1f}"
    for topic, finding, values, weight, model_weight in account.reasons:
        shown = f": {' | '.join(value or '-' for value in values)}" if any(values) else ""
        yield f"  {topic[:25]:<25}{weight:>+8.1f}{model_weight:>+8.1f}  {finding}{shown}"
    yield f"{'Probability':<27}{product.probability:>8.2f}{model.probability:>8.2f}"


def _values(link: PageLink) -> set[str]:
    return {identifier.value for identifier in link.identifiers if identifier.scope == "global"}


def _pages(count: int) -> str:
    return f"{count:,} page{'s' * (count != 1)}"


def _reason(link: PageLink, entry: Evidence) -> str:
    if not entry.joins:
        return entry.value
    ground = _JOINS[entry.kind].format(*ground_of(link, entry))
    return ground if entry.kind == "decision" else f"{ground}, probability {entry.weight:.2f}"
