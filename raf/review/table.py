"""Decisions as rows of a table, to carry them to another store or to write them in a spreadsheet."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from datetime import UTC, datetime
from pathlib import Path

from raf.errors import RafError
from raf.page.model import PageRef
from raf.review.decisions import Decision, NamedPage, Verdict
from raf.tabular.read import Row, read_table
from raf.values.tokens import normalise_identifier

COLUMNS = ("verdict", "page", "other_page", "identifier", "who", "when", "site", "key", "other_site", "other_key")

_VERDICTS = {verdict.value: verdict for verdict in Verdict} | {
    "same": Verdict.SAME,
    "different": Verdict.DIFFERENT,
    "different product": Verdict.DIFFERENT,
    "not identifier": Verdict.NOT_IDENTIFIER,
}

FindPages = Callable[[str], Sequence[PageRef]]
"""The pages of the last result that have a name."""


def decision_rows(decisions: Iterable[Decision]) -> Iterator[tuple[str, ...]]:
    for decision in decisions:
        who_and_when = decision.who, f"{decision.when:%Y-%m-%dT%H:%M:%SZ}"
        if decision.identifier:
            yield decision.verdict.value, "", "", decision.identifier, *who_and_when, "", "", "", ""
        for page, other in decision.pairs:
            yield decision.verdict.value, page.name, other.name, "", *who_and_when, *page.ref, *other.ref


def read_decisions(path: Path, find_pages: FindPages, who: str, now: datetime) -> list[Decision]:
    """`who` and `now` stand in for empty cells."""
    return [_decision(row, find_pages, who, now) for row in read_table(path, COLUMNS[:1], COLUMNS[1:])]


def _decision(row: Row, find_pages: FindPages, who: str, now: datetime) -> Decision:
    verdict = _VERDICTS.get(" ".join(row["verdict"].casefold().replace("_", " ").replace("-", " ").split()))
    if verdict is None:
        raise RafError(f"{row.where}: the verdict `{row['verdict']}` is none of: {', '.join(Verdict)}.")
    who, when = row.get("who") or who, _moment(row) if row.get("when") else now
    if verdict is not Verdict.NOT_IDENTIFIER:
        return Decision(verdict, who, when, ((_page(row, "", find_pages), _page(row, "other_", find_pages)),))
    if not (identifier := normalise_identifier(row.get("identifier", ""))):
        raise RafError(f"{row.where}: the column `identifier` must say what is not an identifier.")
    return Decision(verdict, who, when, identifier=identifier)


def _page(row: Row, prefix: str, find_pages: FindPages) -> NamedPage:
    """By its name in `links.csv`. Site and key, which an export has, also name a page that is not linked yet."""
    name, site, key = (row.get(prefix + column, "") for column in ("page", "site", "key"))
    found = [ref for ref in find_pages(name) if site.casefold() in ("", ref.site.casefold())]
    if len(found) == 1:
        return NamedPage(found[0], name)
    if site and key:
        return NamedPage(PageRef(site, key), name or key)
    if not name:
        raise RafError(f"{row.where}: the column `{prefix}page` must name a page, as links.csv does.")
    if found:
        raise RafError(f"{row.where}: several sites have a page {name}. Name one in the column `{prefix}site`.")
    raise RafError(f"{row.where}: the last result has no page {name}{site and f' on {site}'}.")


def _moment(row: Row) -> datetime:
    try:
        when = datetime.fromisoformat(row["when"].upper().removesuffix(" UTC").replace("/", "-"))
    except ValueError:
        raise RafError(
            f"{row.where}: write the time `{row['when']}` year first, as in 2024-05-31 14:00, or leave it empty."
        ) from None
    return when.astimezone(UTC) if when.tzinfo else when.replace(tzinfo=UTC)
