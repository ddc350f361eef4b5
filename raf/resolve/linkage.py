"""Resolution: scored pairs to products and models, and each page's place among them."""

from collections import defaultdict

from raf.resolve.constraints import model_constraints, product_constraints, variant_pairs
from raf.resolve.evidence import EvidenceBook
from raf.resolve.grouping import group
from raf.resolve.master import keeping_rows_apart
from raf.resolve.matched import Matched
from raf.resolve.result import Corrections, PageLink, VariantLink

MIN_CONFIDENCE = 0.5
"""The default cut-off. Pairs that were never compared count against a group, and every ceiling lies below it."""


def resolve(matched: Matched, corrections: Corrections, min_confidence: float = MIN_CONFIDENCE) -> list[PageLink]:
    """A link for each page in turn. A group's label is the number of one of its offers."""
    pairs, size = matched.pairs, len(matched.offers)
    constraints = keeping_rows_apart(product_constraints(matched, corrections), matched)
    products = group(size, pairs.first, pairs.second, pairs.product, min_confidence, constraints)
    models = group(
        size, pairs.first, pairs.second, pairs.model, min_confidence, model_constraints(matched, products.labels)
    )
    book = EvidenceBook(matched, products, models, constraints, list(variant_pairs(matched)))
    labels = [
        (str(product), str(model))
        for product, model in zip(products.labels.tolist(), models.labels.tolist(), strict=True)
    ]
    main: dict[int, int] = {}
    variants = defaultdict(list)
    for number, offer in enumerate(matched.offers):
        if offer.variant:
            variants[offer.page].append(VariantLink(offer.variant, *labels[number]))
        else:
            main[offer.page] = number
    links = []
    for place, page in enumerate(matched.pages):
        head = page.ref, page.page.name, page.page.url, page.source, page.page.title
        identifiers = page.identifiers + page.stock_numbers
        if (number := main.get(place, -1)) < 0:
            links.append(PageLink(*head, "", "", "no product", None, identifiers, ()))
        else:
            (product, model), (basis, confidence) = labels[number], book.basis(number)
            reasons = basis, confidence, identifiers, book.evidence(number)
            others = tuple(variants[place]), book.candidates(number)
            links.append(PageLink(*head, product, model, *reasons, *others, number))
    return links
