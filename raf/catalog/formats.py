"""A product's record in the forms that are exported."""

from collections.abc import Iterable
from typing import Any

import pyarrow as pa

from raf.catalog.record import Fact, ProductRecord, RecordOffer, RivalValue

Json = dict[str, Any]

_TEXT, _TEXTS = pa.string(), pa.list_(pa.string())
_VALUE = {"value": _TEXT, "number": pa.float64(), "unit": _TEXT, "items": _TEXTS, "confidence": pa.float64()}
_CANDIDATE = _VALUE | {"pages": _TEXTS}
_OFFER = dict.fromkeys(("page", "site", "url", "title", "price", "currency"), _TEXT)
_DETAILS = pa.list_(pa.struct({"name": _TEXT, "value": _TEXT}))
_CANDIDATES = pa.list_(pa.struct(_CANDIDATE))
_ATTRIBUTE = {"attribute": _TEXT, "facet": _TEXT, **_CANDIDATE, "conflicts": _CANDIDATES, "others": _CANDIDATES}

PARQUET_SCHEMA = pa.schema(
    {
        **dict.fromkeys(("id", "model", "title", "brand"), _TEXT),
        "identifiers": pa.list_(pa.struct({"value": _TEXT, "text": _TEXT, "kind": _TEXT, "pages": _TEXTS})),
        "offers": pa.list_(pa.struct(_OFFER | {"details": _DETAILS})),
        "attributes": pa.list_(pa.struct(_ATTRIBUTE)),
    }
)


def catalog_row(record: ProductRecord) -> Json:
    """A line of `catalog.jsonl`, and a row of `catalog.parquet`. What is unknown is null."""

    def pages(offers: Iterable[int]) -> list[str]:
        return [record.offers[offer].page for offer in offers]

    def value(candidate: RivalValue) -> Json:
        return {
            "value": candidate.value,
            "number": candidate.number,
            "unit": candidate.unit or None,
            "items": list(candidate.items) or None,
            "confidence": candidate.belief,
            "pages": pages(candidate.offers),
        }

    def attribute(fact: Fact) -> Json:
        fused, *conflicts = map(value, fact.candidates)
        others = list(map(value, fact.others))
        return {"attribute": fact.attribute, "facet": fact.facet, **fused, "conflicts": conflicts, "others": others}

    return {
        "id": record.id,
        "model": record.model,
        "title": record.title or None,
        "brand": record.brand or None,
        "identifiers": [
            {"value": one.value, "text": one.text, "kind": one.kind, "pages": pages(one.offers)}
            for one in record.identifiers
        ],
        "offers": [_offer(offer) for offer in record.offers if not offer.is_gone],
        "attributes": list(map(attribute, record.facts)),
    }


def _offer(offer: RecordOffer) -> Json:
    stated = {"url": offer.url, "title": offer.title, "price": offer.price, "currency": offer.currency}
    return {
        "page": offer.page,
        "site": offer.ref.site,
        **{name: text or None for name, text in stated.items()},
        "details": [{"name": name, "value": text} for name, text in offer.details],
    }


def schema_org_product(record: ProductRecord) -> Json:
    def identifiers(kind: str) -> str | list[str]:
        texts = [one.value if kind == "gtin" else one.text for one in record.identifiers if one.kind == kind]
        return texts[0] if len(texts) == 1 else texts

    product = {
        "@context": "https://schema.org",
        "@type": "Product",
        "productID": record.id,
        "inProductGroupWithID": record.model,
        "name": record.title,
        "brand": record.brand and {"@type": "Brand", "name": record.brand},
        "gtin": identifiers("gtin"),
        "mpn": identifiers("part"),
        "model": identifiers("model"),
        "offers": [_schema_org_offer(offer) for offer in record.offers if not offer.is_gone],
        "additionalProperty": list(map(_schema_org_property, record.facts)),
    }
    return _without_blanks(product)


def _schema_org_offer(offer: RecordOffer) -> Json:
    seller = {"@type": "Organization", "name": offer.ref.site}
    currency = offer.currency if offer.currency.isalpha() and offer.currency.isupper() else ""  # ISO 4217 only.
    stated = {"url": offer.url, "price": offer.price, "priceCurrency": currency}
    return _without_blanks({"@type": "Offer", "seller": seller, **stated})


def _schema_org_property(fact: Fact) -> Json:
    fused = fact.candidates[0]
    value = fused.number if fused.unit else {"yes": True, "no": False}.get(fused.value, fused.value)
    return _without_blanks({"@type": "PropertyValue", "name": fact.facet, "value": value, "unitText": fused.unit})


def _without_blanks(node: Json) -> Json:
    return {name: value for name, value in node.items() if value not in ("", [])}
