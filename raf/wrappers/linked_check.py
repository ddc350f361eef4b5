"""Pages of one product on other sites check a guessed wrapper. A site's own pages cannot: they all repeat its error."""

import math
import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping, Set
from heapq import nsmallest
from statistics import mean

from raf.page.model import Page
from raf.values.quantities import find_quantities
from raf.wrappers.choice import WrapperChoice
from raf.wrappers.rules import Wrapper, apply_wrapper
from raf.wrappers.sampling import sample_order
from raf.wrappers.text import squash, words

PRODUCTS_PER_SITE = 60
MIN_PRODUCTS = 5
"""Fewer products that two sites share may agree or differ by chance."""
MAX_OTHER_SITES = 10
"""For one product. More add time and no certainty."""
CONFIRMING_AGREEMENT = 0.5
"""Shops make mistakes and write values in their own ways, so even right wrappers often differ."""
REFUTING_AGREEMENT = 0.2
AMOUNT_TOLERANCE = 0.03
"""Amounts are rounded, the more so in another unit."""

_LONGEST_AMOUNT = 6
"""In a longer text, such as a phone number or a code, points and dashes only group the digits."""
_NUMBER = re.compile(r"\d+(?:[.,]\d+)?")

ProductValues = dict[str, str]
"""What one wrapper reads, by product."""
SiteValues = dict[Wrapper, ProductValues]
Choices = dict[str, WrapperChoice]
"""One site's, by attribute."""


def products_to_compare(sites_by_product: Mapping[str, Collection[str]]) -> set[str]:
    """A sample of each site's products that are on another site too."""
    shared = defaultdict(list)
    for product, sites in sites_by_product.items():
        for site in sites if len(sites) > 1 else ():
            shared[site].append(product)
    return {product for products in shared.values() for product in nsmallest(PRODUCTS_PER_SITE, products, sample_order)}


def read_linked_pages(choices: Choices, pages: Mapping[str, Page]) -> SiteValues:
    """What the site's wrappers, and those that it could have instead, read on its page of each product."""
    return {
        wrapper: {product: value for product, page in pages.items() if (value := apply_wrapper(wrapper, page.regions))}
        for choice in choices.values()
        for wrapper in (choice.wrapper, *choice.contenders)
    }


def check_by_links(choices: Mapping[str, Choices], values: Mapping[str, SiteValues]) -> dict[str, Choices]:
    """Both are by site. Guesses are confirmed, exchanged for their runners-up, or withdrawn."""
    checked = {site: dict(of_site) for site, of_site in choices.items()}
    for attribute in next(iter(choices.values()), ()):
        stated: defaultdict[str, dict[str, str]] = defaultdict(dict)
        # Labelled sites come first, so that no limit on the number of sites leaves them out.
        for site in sorted(choices, key=lambda site: (bool(choices[site][attribute].contenders), site)):
            for product, value in values[site][choices[site][attribute].wrapper].items():
                if len(stated[product]) <= MAX_OTHER_SITES:
                    stated[product][site] = value
        guessed = {site for site in choices if choices[site][attribute].contenders}
        for site in guessed:
            choice = choices[site][attribute]
            products = {product for wrapper in choice.contenders for product in values[site][wrapper]}
            others = {p: {other: value for other, value in stated[p].items() if other != site} for p in products}
            checked[site][attribute] = _checked(choice, values[site], others, guessed)
    return checked


def _checked(
    choice: WrapperChoice, values: SiteValues, others: Mapping[str, Mapping[str, str]], guessed: Collection[str]
) -> WrapperChoice:
    """`others` has each product's values on other sites. Those of labelled sites count alone if there are enough."""
    everywhere = {product: list(by_site.values()) for product, by_site in others.items()}
    labelled = {p: [value for site, value in by_site.items() if site not in guessed] for p, by_site in others.items()}
    reference = labelled if sum(map(bool, labelled.values())) >= MIN_PRODUCTS else everywhere
    agreements = [
        _agreement((value, reference[product]) for product, value in values[wrapper].items())
        for wrapper in choice.contenders
    ]
    for wrapper, agreement in zip(choice.contenders, agreements, strict=True):
        if agreement is not None and agreement >= CONFIRMING_AGREEMENT:
            return WrapperChoice(wrapper, f"guessed, and confirmed by linked pages ({agreement:.0%} agree)")
    if choice.wrapper and agreements[0] is not None and agreements[0] < REFUTING_AGREEMENT:
        # A price differs from shop to shop. Only what the other sites agree on can refute.
        among_others = _agreement((found[0], found[1:]) for found in everywhere.values() if found)
        if among_others is not None and among_others >= CONFIRMING_AGREEMENT:
            return WrapperChoice((), f"abstained: linked pages have other values ({agreements[0]:.0%} agree)")
    return choice


def _agreement(values_and_others: Iterable[tuple[str, list[str]]]) -> float | None:
    """The share of the other sites that have a product's value too, on average. None with too few products."""
    shares = [
        sum(same_value(value, other) for other in others) / len(others) for value, others in values_and_others if others
    ]
    return mean(shares) if len(shares) >= MIN_PRODUCTS else None


def same_value(one: str, other: str) -> bool:
    """Whether two sites say the same, perhaps in other units or at more length.

    >>> same_value("3.95 oz", "112 g"), same_value("Casio", "Casio Computer Co."), same_value("3x", "4x")
    (True, True, False)
    """
    if one == other:
        return True
    amounts, other_amounts = ([found.quantity for found in find_quantities(text)] for text in (one, other))
    comparable = [(a.amount, b.amount) for a in amounts for b in other_amounts if a.unit == b.unit]
    if comparable:
        return any(math.isclose(a, b, rel_tol=AMOUNT_TOLERANCE) for a, b in comparable)
    if squash(one) == squash(other) and len(squash(one)) > _LONGEST_AMOUNT:
        return True
    numbers, other_numbers = ({float(n.replace(",", ".")) for n in _NUMBER.findall(text)} for text in (one, other))
    if numbers and other_numbers:
        return _is_nested(numbers, other_numbers)
    return _is_nested(set(words(one)), set(words(other)))


def _is_nested(one: Set[object], other: Set[object]) -> bool:
    return bool(one and other) and (one <= other or other <= one)
