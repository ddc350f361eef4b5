"""JSON as scrapers and shop themes write it. Numbers keep their digits, so that no identifier is altered."""

import json

import msgspec

from raf.crawl.streams import encoding_of
from raf.text import storable


def _number(text: str) -> str:
    # Data frames write a column of GTINs with a gap in it as floats.
    return text.removesuffix(".0") if len(text) >= len("12345678.0") else text


_STRICT = msgspec.json.Decoder(float_hook=_number)
_LENIENT = json.JSONDecoder(strict=False, parse_float=_number, parse_constant=lambda _: None)


def load_json(data: bytes | str) -> object:
    """Also takes `NaN`, raw control characters and half an emoji. Raises `ValueError` or `RecursionError`."""
    try:
        return _STRICT.decode(data)
    except ValueError:
        return _storable(_LENIENT.decode(data if isinstance(data, str) else data.decode(encoding_of(data), "replace")))


def _storable(value: object) -> object:
    if isinstance(value, dict):
        return {storable(name): _storable(inner) for name, inner in value.items()}
    if isinstance(value, list):
        return [_storable(inner) for inner in value]
    return storable(value) if isinstance(value, str) else value
