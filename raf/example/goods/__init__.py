"""Goods of many kinds, in families of siblings, and the ways in which shops word them.

`vocabulary.toml` has the words, `families` makes the goods, `wording` lists one in a shop's `style`, and `feeds` writes
whole crawls of records.
"""

from raf.example.goods.feeds import write_goods

__all__ = ["write_goods"]
