"""The rows of wrappers.csv."""

from collections.abc import Iterator
from typing import NamedTuple

from raf.offers.wrappers import ProductWrappers
from raf.wrappers.rules import Wrapper
from raf.wrappers.xpaths import names_xpath, pairs_xpath, rule_xpath


class WrapperRow(NamedTuple):
    site: str
    attribute: str
    xpath: str
    """Of the rows of one source and attribute, the first that gives a value counts."""
    names_xpath: str = ""
    source: str = ""
    """Empty where the wrapper is for the whole site."""
    note: str = ""


def rule_rows(site: str, attribute: str, wrapper: Wrapper, note: str = "", source: str = "") -> Iterator[WrapperRow]:
    for rule in wrapper:
        yield WrapperRow(site, attribute, rule.path if rule.in_record else rule_xpath(rule), "", source, note)


def product_rows(site: str, source: str, wrappers: ProductWrappers) -> Iterator[WrapperRow]:
    for attribute, wrapper in (("title", wrappers.title), ("brand", wrappers.brand), ("price", wrappers.price)):
        yield from rule_rows(site, attribute, wrapper, source=source)
    for layout in wrappers.layouts:
        yield WrapperRow(site, "specifications", pairs_xpath(layout), names_xpath(layout), source)
