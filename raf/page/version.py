"""The version of the code that turns a crawl's bytes into stored pages: `raf.crawl` and `raf.page`."""

PARSER_VERSION = 2
"""Raise it, once in a release, if the same bytes would give other pages. A crawl that is named again is then read anew.

Version 1 is release 0.1.0.
"""
