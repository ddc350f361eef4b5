"""The texts that may be the title of a page's product."""

import re
from functools import lru_cache

from raf.page.cells import Cell
from raf.page.model import Page
from raf.page.paths import literal, path_xpath, region_xpath
from raf.page.places import Place
from raf.values.roles import Role, field_roles, is_about_other_things
from raf.values.tokens import atoms, fold, squash

TITLE = Place("title", "")

LONGEST_TITLE = 300

HEAD_REGIONS = 20
"""The window's title is among a page's first regions. Later `title` elements belong to drawings."""

MOST_HEADINGS = 3
"""Notices that every page of a site has may come before the product's heading."""

HEADING_OVERLAP = 0.5
"""A heading is about the product if the window's title has this share of its words. Other headings greet or sell."""

_TITLE_FIELD = re.compile(r"(?i).*/\W*(?:(?:product|item|page)[ _-]?)?(?:title|name)\W*")
_is_title_field = lru_cache(maxsize=1 << 12)(_TITLE_FIELD.fullmatch)
_ends_in_title_element = re.compile(r"(?i)[.#][^/]*(?:name|title|titel)[^/]*$").search
_HEADING = re.compile(r"(.*/h1)(?:[.#][^/]*)?(?=/|$)")


def html_titles(page: Page) -> tuple[Cell, ...]:
    """Markup first, then a heading that the window's title repeats, then the titles in the head."""
    paths, texts = page.regions.paths, page.regions.texts
    names = [value for value in page.markup.values if value.name == "name" and not value.additional]
    stated = [(value.text, value.xpath) for value in names if not value.embedded][:1]
    embedded = [(value.text, value.xpath) for value in names if value.embedded]
    head = [
        (meta.content, f"//meta[@{meta.attribute}={literal(meta.name)}]/@content")
        for meta in page.metas
        if meta.name == "og:title"
    ][:1]
    window = next((index for index, path in enumerate(paths[:HEAD_REGIONS]) if path.endswith("/title")), None)
    if window is not None:
        head.append((texts[window], region_xpath(paths[window], 0)))
    words = {atom for text, _ in head for atom in atoms(fold(text[:LONGEST_TITLE]))}
    headings = _headings(page)
    repeated = [heading for heading in headings if _overlap(heading[0], words) >= HEADING_OVERLAP]
    longest = sorted(repeated, key=lambda heading: -len(heading[0]))[:1]
    titles = [*stated, *longest, *embedded, *head, *headings[:MOST_HEADINGS]]
    titles = [title for title in titles if squash(fold(title[0])) not in _names_of_site(page.site)]
    return _cells(titles or _named_for_title(page))


def record_titles(page: Page) -> tuple[Cell, ...]:
    """The field whose role is the title, or one called title at any depth, or else the first that reads like one.

    That must be at the top of the record: a nested field is one of its specifications.
    """
    paths, texts = page.regions.paths, page.regions.texts
    roles = field_roles(tuple(paths), page.roles)
    taken = {path for role, of_role in roles.items() if role is not Role.DESCRIPTION for path in of_role}
    named = (path for path in paths if _is_title_field(path) and path not in taken and not is_about_other_things(path))
    if path := next(iter(roles.get(Role.TITLE, ())), "") or min(named, key=lambda path: path.count("/"), default=""):
        return _cells([(texts[paths.index(path)], path)])
    fields = (field for field in zip(texts, paths, strict=True) if field[1] not in taken and field[1].count("/") == 1)
    return _cells([field for field in fields if 2 <= field[0].count(" ") < 30 and "://" not in field[0]][:1])


def _names_of_site(site: str) -> tuple[str, ...]:
    return tuple(squash(fold(name)) for name in (site, f"www.{site}", site.partition(".")[0]))


def _named_for_title(page: Page) -> list[tuple[str, str]]:
    """The first text of several words in an element that is named for a title."""
    regions = page.regions
    for path, text, in_link in zip(regions.paths, regions.texts, regions.in_link, strict=True):
        if text.count(" ") >= 2 and not in_link and _ends_in_title_element(path):
            return [(text, region_xpath(path, regions.paths[: regions.texts.index(text)].count(path)))]
    return []


def _headings(page: Page) -> list[tuple[str, str]]:
    """Each `h1` with all its text, since a brand or a part number often has an element of its own in it."""
    regions = page.regions
    headings: list[tuple[str, str]] = []
    depth = previous = -1
    for index in [index for index, path in enumerate(regions.paths) if "/h1" in path]:
        path, text = regions.paths[index], regions.texts[index]
        if not (match := _HEADING.match(path)):
            continue
        if headings and index == previous + 1 and regions.forks[index] >= depth:
            headings[-1] = (f"{headings[-1][0][:LONGEST_TITLE]} {text}", headings[-1][1])
        else:
            depth = regions.depths[index] - path.count("/", match.end())
            headings.append((text, f"string({path_xpath(path)}/ancestor::h1)"))
        previous = index
    return headings


def _overlap(text: str, words: set[str]) -> float:
    own = atoms(fold(text[:LONGEST_TITLE]))
    return sum(atom in words for atom in own) / len(own) if len(own) > 1 else 0.0


def _cells(titles: list[tuple[str, str]]) -> tuple[Cell, ...]:
    xpaths: dict[str, str] = {}
    for text, xpath in titles:
        xpaths.setdefault(" ".join(text[:LONGEST_TITLE].split()), xpath)
    return tuple(Cell(TITLE, text, xpath) for text, xpath in xpaths.items() if text)
