"""Decisions as rows of a table, to carry them to another store or to write them in a spreadsheet."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from datetime import UTC, datetime
from pathlib import Path

from raf.errors import RafError
from raf.page.model import PageRef
from raf.review.decisions import Decision, KeptLink, NamedPage, Verdict
from raf.review.labels import KEPT, NOT_IDENTIFIER, label_of, read_labelled, says_same
from raf.tabular.read import Row
from raf.values.tokens import normalise_identifier

COLUMNS = (
    *("verdict", "page", "other_page", "identifier", "who", "when"),
    *("site", "key", "other_site", "other_key", "decision"),
)

FindPages = Callable[[str], Sequence[PageRef]]
"""The pages of the last result that have a name."""


def decision_rows(decisions: Iterable[Decision]) -> Iterator[tuple[str, ...]]:
    for number, decision in enumerate(decisions, 1):
        verdict, signed = decision.verdict.value, (decision.who, f"{decision.when:%Y-%m-%dT%H:%M:%SZ}")
        if decision.identifier:
            yield verdict, "", "", decision.identifier, *signed, "", "", "", "", str(number)
        judged = ((verdict, page, other, "") for page, other in decision.pairs)
        kept = ((KEPT, link.page, link.other, link.identifier) for link in decision.kept)
        for said, page, other, identifier in (*judged, *kept):
            yield said, page.name, other.name, identifier, *signed, *page.ref, *other.ref, str(number)


def read_decisions(
    path: Path, find_pages: FindPages, who: str, now: datetime, *, skip_unanswered: bool = False
) -> list[Decision]:
    """`who` and `now` stand in for empty cells."""
    groups: defaultdict[Hashable, list[Row]] = defaultdict(list)
    for row in read_labelled(path, COLUMNS):
        if label_of(row) or not skip_unanswered:
            groups[_decision_key(row)].append(row)
    return [_decision(rows, find_pages, who, now) for rows in groups.values()]


def _decision_key(row: Row) -> Hashable:
    """The same for all rows of one decision. Exports that were pasted together may use one number twice."""
    verdict, signed = _verdict(row), (row.get("who"), row.get("when"))
    if row.get("decision"):
        return row["decision"], verdict, signed, row.get("identifier") if verdict is Verdict.NOT_IDENTIFIER else ""
    is_unnumbered_export = "decision" not in row and row.get("key") and all(signed)
    return signed if is_unnumbered_export and verdict is Verdict.DIFFERENT else id(row)


def _verdict(row: Row) -> Verdict:
    if label_of(row) in NOT_IDENTIFIER:
        return Verdict.NOT_IDENTIFIER
    return Verdict.SAME if label_of(row) == KEPT or says_same(row) else Verdict.DIFFERENT


def _decision(rows: Sequence[Row], find_pages: FindPages, who: str, now: datetime) -> Decision:
    def pair(row: Row) -> tuple[NamedPage, NamedPage]:
        return _page(row, "", find_pages), _page(row, "other_", find_pages)

    first = rows[0]
    verdict, who, when = _verdict(first), first.get("who") or who, _moment(first) if first.get("when") else now
    if verdict is Verdict.NOT_IDENTIFIER:
        if not (identifier := _identifier(first)):
            raise RafError(f"{first.where}: the column `identifier` must say what is not an identifier.")
        return Decision(verdict, who, when, identifier=identifier)
    pairs = tuple(pair(row) for row in rows if label_of(row) != KEPT)
    if not pairs:
        raise RafError(f"{first.where}: `{KEPT}` needs a row `{Verdict.SAME}` with the same `decision`, who and when.")
    kept = tuple(KeptLink(*pair(row), _identifier(row)) for row in rows if label_of(row) == KEPT)
    return Decision(verdict, who, when, pairs, kept=kept)


def _identifier(row: Row) -> str:
    return normalise_identifier(row.get("identifier", ""))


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
