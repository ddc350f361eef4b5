"""The kinds of goods and the words for them, as `vocabulary.toml` lists them."""

from importlib.resources import files
from typing import Literal

from msgspec import Struct, toml

LANGUAGES = ("en", "de", "fr", "ru", "ja")

Term = str
"""One meaning in all languages: "|" parts the languages, and ";" the synonyms within one."""


class Kind(Struct, frozen=True, forbid_unknown_fields=True):
    key: str
    price: float
    nouns: tuple[Term, ...]
    extras: tuple[Term, ...]
    """What a title may add without meaning another product: praise, and standards that unrelated goods share."""
    choices: tuple[tuple[Term, ...], ...] = ()
    """A model has one term of each list, such as a flavour and an edition."""
    amounts: tuple[str, ...] = ()
    coloured: bool = False
    sizes: tuple[Term, ...] = ()
    regional: bool = False
    packs: tuple[int, ...] = ()
    kits: tuple[Term, ...] = ()
    accessories: tuple[Term, ...] = ()
    code: Literal["", "part", "name", "number"] = ""
    """The maker's code: a part number that few titles show, or the model's name, with letters or of digits only."""
    work: Literal["", "written", "published"] = ""
    """Works go by a title, not by their maker. A written one has an author."""


class GoodsVocabulary(Struct, frozen=True, forbid_unknown_fields=True):
    kinds: tuple[Kind, ...]
    colours: tuple[Term, ...]
    conditions: tuple[Term, ...]
    slogans: tuple[Term, ...]
    title_words: tuple[Term, ...]
    joints: tuple[Term, ...]
    line_words: tuple[Term, ...]
    regions: tuple[str, ...]
    maker_suffixes: tuple[str, ...]
    phrases: dict[str, Term]
    units: dict[str, Term]
    labels: dict[str, Term]


VOCABULARY = toml.decode(files(__package__).joinpath("vocabulary.toml").read_bytes(), type=GoodsVocabulary)
KINDS = {kind.key: kind for kind in VOCABULARY.kinds}


def synonyms(term: Term, language: str) -> list[str]:
    """The words for a term in one language, the usual one first.

    >>> synonyms("Grey;Gray|Grau|Gris|серый|グレー", "en"), synonyms("Pro", "ru")
    (['Grey', 'Gray'], ['Pro'])
    """
    texts = term.split("|")
    return texts[LANGUAGES.index(language) if len(texts) > 1 else 0].split(";")
