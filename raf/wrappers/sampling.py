"""Samples of pages that do not depend on the order of a crawl, and hardly change when it grows."""

from zlib import crc32


def sample_order(key: str) -> tuple[int, str]:
    """A sample is the pages whose keys come first in this order."""
    return crc32(key.encode()), key
