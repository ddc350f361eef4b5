"""JSON as scrapers and shop themes write it. Numbers keep their digits, so that no identifier is altered."""

import json

import msgspec

from raf.text import storable
from raf.values.numbers import json_number

_STRICT = msgspec.json.Decoder(float_hook=json_number)
_LENIENT = json.JSONDecoder(strict=False, parse_float=json_number, parse_constant=lambda _: None)


def load_json(text: str) -> object:
    """Also takes `NaN`, raw control characters and half an emoji. Raises `ValueError` or `RecursionError`."""
    try:
        return _STRICT.decode(text)
    except ValueError:
        return _storable(_LENIENT.decode(text))


def load_json_at(text: str, start: int) -> tuple[object, int]:
    """The value that starts here, and where it ends."""
    value, end = _LENIENT.raw_decode(text, start)
    return _storable(value) if "\\u" in text[start:end] or "\0" in text[start:end] else value, end


def _storable(value: object) -> object:
    if isinstance(value, dict):
        return {storable(name): _storable(inner) for name, inner in value.items()}
    if isinstance(value, list):
        return [_storable(inner) for inner in value]
    return storable(value.rstrip("\0")) if isinstance(value, str) else value  # Exports of fixed width pad with NUL.
