"""The offers of an HTML page. What it declares goes first, then what its source's wrappers and its labels find."""

import re
from collections.abc import Iterator, Mapping, Sequence
from itertools import chain

from msgspec.structs import replace

from raf.offers.amounts import completed
from raf.offers.declared import Declared, declared
from raf.offers.labels import main_heading
from raf.offers.layouts import read_pairs
from raf.offers.model import Offer
from raf.offers.prices import MIN_PRICE_SCORE, SURE_PRICE_SCORE, PagePrices
from raf.offers.sections import sections
from raf.offers.specifications import is_specification
from raf.offers.stock import shown_availability
from raf.offers.wrappers import ProductWrappers
from raf.page.labelled import LabelledValue, declared_brand, labelled_values
from raf.page.model import Page, Regions
from raf.values.availability import availability_in
from raf.values.brands import read_brand
from raf.values.condition import read_condition
from raf.values.money import Money, as_price
from raf.values.numbers import read_gtins
from raf.values.packs import net_quantity
from raf.values.placeholders import is_placeholder
from raf.values.roles import Role, role_by_name
from raf.values.variants import read_size
from raf.wrappers.rules import Wrapper, apply_wrapper
from raf.wrappers.text import squash, words

LONGEST_CODE = 40
SHORT_HEADING = 2

Labels = Mapping[Role, list[LabelledValue]]

_number_in_address = re.compile(r"[^:：#]{2,20}[:：#] ?(\w*\d{5}\w*)\W?").fullmatch


def html_offers(page: Page, title: str, wrappers: ProductWrappers) -> list[Offer]:
    """The main offer, and then one for each further variant with a GTIN of its own."""
    regions, said, labels = page.regions, declared(page.markup.values, page.metas), labelled_values(page.regions)
    heading = _region(wrappers.title, regions)
    if heading is None:
        heading = main_heading(regions)
    price, price_region = _price(page, said, wrappers, heading)
    title = said.title or _fuller(apply_wrapper(wrappers.title, regions), title)
    headings = _specifications(page, wrappers)
    pairs = tuple(headings)
    by_role = {role: value for name, value in reversed(pairs) if (role := role_by_name(f"/{name}"))}
    size = by_role.get(Role.SIZE, "")
    main = Offer(
        page.ref,
        page.name,
        page.url,
        title=title,
        brand=_brand(page, wrappers, labels, title),
        sku=_sku(page, said, labels),
        gtins=said.gtins or _printed_gtins(page, labels, by_role.get(Role.GTIN, "")),
        part_numbers=tuple(filter(_is_code, said.part_numbers or _values(labels, Role.MPN)[:1])),
        colour=said.colour or by_role.get(Role.COLOUR, ""),
        size=said.size or (size if (one := read_size(size)) and one.end - one.start == len(size) else ""),
        specifications=pairs,
        sections=tuple(headings.values()) if any(headings.values()) else (),
        price=as_price(price.amount) if price else None,
        currency=price.currency if price else "",
        availability=said.availability or _availability(regions, labels, price_region, heading),
        condition=said.condition or next(filter(None, map(read_condition, _values(labels, Role.CONDITION)[:1])), ""),
        seller=said.seller or next(iter(_values(labels, Role.SELLER)), ""),
    )
    content, pack = by_role.get(Role.QUANTITY, ""), by_role.get(Role.PACK_COUNT, "")
    return [completed(main, content, pack), *map(completed, _variants(page, main, said))]


def _price(
    page: Page, said: Declared, wrappers: ProductWrappers, heading: int | None
) -> tuple[Money | None, int | None]:
    """With the region that prints it. Markup often has an unrounded amount and no currency, so print goes first."""
    prices = PagePrices(page.regions, heading, wrappers.decimal_mark)
    printed = prices.like(said.price.amount) if said.price else None
    if not printed and (not said.price or said.is_price_embedded):
        printed = prices.own(_region(wrappers.price, page.regions), SURE_PRICE_SCORE if said.price else MIN_PRICE_SCORE)
    money = printed.money if printed else said.price
    if money is None:
        return None, None
    currency = said.currency or money.currency or (said.price.currency if said.price else "")
    is_in_code = not said.price and len(money.currency) == 3  # A meta tag may name another currency than is shown.
    return Money(
        money.amount, money.currency if is_in_code else currency
    ), printed.mention.start if printed else heading


def _fuller(heading: str, title: str) -> str:
    """A heading of a word or two, where the page's title has many, gives only the brand or the shop."""
    return (
        title
        if len(words(heading)) <= SHORT_HEADING and 2 * len(words(heading)) < len(words(title))
        else heading or title
    )


def _region(wrapper: Wrapper, regions: Regions) -> int | None:
    return next((rule.start(regions) for rule in wrapper if rule.value(regions)), None)


def _specifications(page: Page, wrappers: ProductWrappers) -> dict[tuple[str, str], str]:
    """Each name and value once, with the section that it first stands in."""
    shown = read_pairs(wrappers.layouts, page.regions)
    found: dict[tuple[str, str], str] = {}
    for pair, section in zip(shown, sections(shown, page.regions), strict=True):
        if is_specification(pair.name, pair.value):
            found.setdefault((pair.name, pair.value), section)
    for value in page.markup.values:
        if value.additional:
            found.setdefault((value.name, value.text), "")
    return found


def _brand(page: Page, wrappers: ProductWrappers, labels: Labels, title: str) -> str:
    """Templates that know no brand fill in the product's name, or the shop's. Only the shop's may be right."""
    found = (declared_brand(page), apply_wrapper(wrappers.brand, page.regions), *_values(labels, Role.BRAND))
    brands = [brand for brand in map(read_brand, found) if brand and squash(brand) != squash(title)]
    return min(brands, key=lambda brand: squash(page.site).startswith(squash(brand)), default="")


def _sku(page: Page, said: Declared, labels: Labels) -> str:
    numbers = chain([said.sku], _values(labels, Role.SKU), [said.other_number], _numbers_in_address(page))
    return next(filter(_is_code, (number.strip(" .,;#()[]〈〉") for number in numbers)), "")


def _numbers_in_address(page: Page) -> Iterator[str]:
    """A labelled number that is also a part of the page's address is the shop's own, whatever the label's language."""
    parts = set(re.split(r"\W+", page.url))
    for text in page.regions.texts if any(re.search(r"\d{5}", part) for part in parts) else ():
        if len(text) <= LONGEST_CODE and (found := _number_in_address(text)) and found[1] in parts:
            yield found[1]


def _is_code(text: str) -> bool:
    if not 0 < len(text) <= LONGEST_CODE or is_placeholder(text) or (not text.isupper() and net_quantity(text)):
        return False
    return text.isupper() or any(map(str.isdigit, text))


def _printed_gtins(page: Page, labels: Labels, specified: str) -> tuple[str, ...]:
    """A page that sells variants prints the GTIN of each, or of just any."""
    texts = [] if page.markup.variants else [*_values(labels, Role.GTIN), specified]
    return tuple(dict.fromkeys(gtin for text in texts for gtin in read_gtins(text)))


def _availability(regions: Regions, labels: Labels, price: int | None, heading: int | None) -> str:
    labelled = next(filter(None, map(availability_in, _values(labels, Role.AVAILABILITY)[:1])), "")
    return labelled or (shown_availability(regions, price, heading) if price is not None else "")


def _values(labels: Labels, role: Role) -> Sequence[str]:
    return [labelled.value for labelled in labels.get(role, ())]


def _variants(page: Page, main: Offer, of_main: Declared) -> Iterator[Offer]:
    """A variant has the page's brand and seller, and the page's price if it states none."""
    seen = set(main.gtins)
    for values in page.markup.variants:
        said = declared(values)
        if not said.gtins or not seen.isdisjoint(said.gtins):
            continue
        seen.update(said.gtins)
        price = as_price(said.price.amount) if said.price else main.price
        if said.price and of_main.price and main.price and of_main.price.amount == 100 * main.price:
            price = as_price(said.price.amount / 100)  # The main offer has shown that these prices are in cents.
        is_named = squash(main.title) in squash(said.title) or len(said.title) >= len(main.title)
        parts = [said.title] if is_named else [main.title, said.title or f"{said.colour} {said.size}".strip()]
        yield replace(
            main,
            variant=said.gtins[0],
            title=" - ".join(filter(None, parts)),
            sku=said.sku or said.other_number,
            gtins=said.gtins,
            part_numbers=tuple(filter(_is_code, said.part_numbers)),
            colour=said.colour,
            size=said.size,
            specifications=tuple((value.name, value.text) for value in values if value.additional),
            sections=(),
            price=price,
            currency=(said.currency or main.currency) if price else "",
            availability=said.availability,
            condition=said.condition or main.condition,
        )
