"""Reads one title for its brand, its identifiers and the name of its model."""

from msgspec import Struct

from raf.offers.titles.brands import brand_of, first_word
from raf.offers.titles.codes import Code, mentions, title_tokens
from raf.offers.titles.lexicon import NO_SITE_WORDS, Lexicon
from raf.offers.titles.lines import name_lines
from raf.offers.titles.spelling import stem
from raf.offers.titles.words import title_words


class TitleReading(Struct, frozen=True, array_like=True, gc=False):
    """What a title says."""

    words: tuple[str, ...]
    """What titles are compared by. Codes also count without their last letters, in which shops often differ."""
    brand: str
    """One word in capitals for all of a maker's spellings."""
    name: str
    """The model's name, unique within the brand, with any edition after a `+`. Empty if the title has none."""
    other_names: tuple[str, ...]
    codes: tuple[Code, ...]
    """The identifiers in the title. If there is a name, the first is the one that holds it."""


def read_title(lexicon: Lexicon, site: str, title: str, stated_brand: str = "") -> TitleReading:
    """The lexicon need not have seen the title or the site."""
    tokens, site_words = title_tokens(title), lexicon.site_words.get(site, NO_SITE_WORDS)
    found = dict.fromkeys(mentions(tokens, lexicon.written_as_one, lexicon.brands))
    brand = brand_of(tokens, first_word(stated_brand), lexicon.brands)
    named = lexicon.naming.name_codes(site, brand, [mention for mention in found if mention not in site_words.codes])
    names, codes = lexicon.usage.choose(name_lines(lexicon.lines, named, tokens, lexicon.brands))
    words = [*title_words(tokens, site_words.words), *map(stem, [*names[:1], *[code.value for code in codes]])]
    return TitleReading(tuple(dict.fromkeys(words)), named.brand, names[0] if names else "", tuple(names[1:]), codes)
