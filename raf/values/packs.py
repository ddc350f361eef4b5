"""How much a buyer gets: the number of items, the amount of one, and whether other goods come with it."""

import re
from typing import NamedTuple

from raf.values.quantities import FoundQuantity, Quantity, find_quantities
from raf.values.vocabulary import LATIN, WORD, Vocabulary, lower, spellings
from raf.values.words import ACCESSORIES, BUNDLE_WORDS

LARGEST_COUNT = 5000
"""Above this, a number before `pcs` is rather a model's name or a year."""

LARGEST_BARE_COUNT = 48
"""For a count that only an `x` marks. `300x` is a speed or a magnification."""

_PACKS = frozenset(
    spellings(
        "pack+s pk pck pak pakk packung packungen pakiet paquete+s pacote+s paket pacco confezioni multipack "
        "упаковки упаковок уп"
    )
)
_PIECES = _PACKS | frozenset(
    spellings(
        "pc pcs piece+s count ct cnt unit+s pair+s tablet+s tabs capsule+s caps softgel+s caplet+s gummies roll+s "
        "sheets bags teabags sachet+s pods cans bottles bars wipes pouches cartridges refills "
        "stück stueck stk st stck teilig tlg paar tabletten kapseln rollen beutel flaschen dosen blatt "
        "pièce+s pce+s unité+s comprimés gélules rouleaux dosettes bouteilles paires "
        "unidad unidades ud uds un und unid pieza+s pzas pzs peça+s cápsulas comprimidos rollos rolos sobres latas "
        "pares pezzi pezzo pz compresse bustine rotoli stuks stuk stycken kpl ks kusů kusy db darab buc bucăți adet "
        "szt sztuk sztuki sztuka tabletek tabletki tabl kapsułek kapsułki kaps torebek torebki saszetek saszetki rolek "
        "rolki шт штук штуки штука таблеток таблетки табл таб капсул капсулы пакетиков рулона рулонов пар пары "
        "τεμ τμχ τεμάχια قطعة قطع حبة حبات عبوات كبسولة قرص عدد יח יחידות טבליות כמוסות viên gói cái chiếc buah"
    )
)
_COMPOUND_ENDS = ("tabletten", "kapseln", "beutel", "flaschen", "dosen")
_NUMBER_WORDS = {
    "2": "twin_pack twinpack double_pack duo_pack duopack two_pack doppelpack zweierpack dwupak dvojbalení",
    "3": "triple_pack three_pack tripack dreierpack trójpak",
    "4": "four_pack viererpack czteropak",
    "6": "six_pack sixpack sechserpack sześciopak",
    "12": "dozen dutzend",
}
_SPELT_COUNTS = Vocabulary(_NUMBER_WORDS)
_may_spell_count = re.compile("pack|pak|dozen|dutzend|balen").search

_COUNT = r"(?<![\d.,])([1-9]\d{0,3})(?![.,]?\d)"
_COUNT_THEN_WORD = re.compile(
    rf"""{_COUNT}(?:
        (?:er|'?l[iıuü])[ -]?(?:pack|set|packung|karton|box|paket)\b | '[ ]?l[iıuü]\b
      | [ ]?(?:本|個|个|枚|袋|缶|包|錠|粒|箱|巻|足|入|瓶|罐|片|支|件|盒|卷|只|パック|개(?!월)|매|병|캔|팩|정|봉|입|롤
             |ชิ้น|ขวด|ซอง|เม็ด|กระป๋อง|ม้วน|แพ็ค)(?:入り?|セット|組|装|입)?
      | [ -]?(?P<word>{WORD})
    )""",
    re.VERBOSE,
)
_WORDS_THEN_COUNT = re.compile(
    rf"""(?:\b(?:pack|set|box|case|lot|lote|paquet|paquete|pacote|caja|caixa|boîte|boite|kit|confezione|pacco|doos|
                 zestaw|набор|упаковка|комплект|σετ|عبوة|طقم)[ ](?:of|de|da|di|van|mit|com|con|из|من)
        |\b(?:multipack|מארז)|แพ็ค)[ ]?{_COUNT}""",
    re.VERBOSE,
)
_TIMES_BEFORE = re.compile(rf"(?<![\d{LATIN}]){_COUNT}[ ]?[xх*][ ]?$")
_TIMES_AFTER = re.compile(rf"\.?[ ]?\(?[xх*][ ]?{_COUNT}")
_TIMES_ALONE = re.compile(rf"^\W?{_COUNT}[ ]?[xх][ ](?!\d|zoom|opti|magni)|[ (][xх][ ]{_COUNT}\)?$")
_ONE_PLUS_ONE = re.compile(r"(?<![\w.,+])1\+1(?![\w.,+])")
_ends_in_number = re.compile(r"\d\W{0,3}(?:[a-z]{1,2}|inch)?[ ]?$").search
_is_inside_code = re.compile(rf"(?:[a-wyz]|(?<![{LATIN}])[{LATIN}]{{1,3}}-|\b(?:in|w|в)[ -])$").search
_is_after_letters = re.compile(r"\D[^\W\d]$").search
_has_digit = re.compile(r"\d").search
_is_resolution = re.compile(r"(?<=\d{3}x)\d{3}|(?<=\d{3} x )\d{3}").match
_NEARBY = 8

_BUNDLES = Vocabulary({"bundle": BUNDLE_WORDS})
_ADDITION = re.compile(r"(?<=\s)\+|\+(?=[^\W\d_]{3})|\bw/|\b(?:incl|inkl|including|inklusive)\b")
_WORDS_OF_AN_EXTRA = 30
"""How many characters after a plus may name the extra."""


class PackCount(NamedTuple):
    count: int  # type: ignore[assignment]  # It hides the tuple's method, which nothing calls.
    start: int
    end: int


def find_pack_count(text: str) -> PackCount | None:
    """How many items the text says that there are. Packs of packs multiply.

    >>> [find_pack_count(text).count for text in ("Cola 6 x 330ml", "Tee 3er Pack", "Wipes 80 ct, pack of 2")]
    [6, 3, 160]
    """
    lowered = lower(text)
    if _has_digit(lowered) and (count := _written_count(text, lowered)):
        return count
    spelt = _SPELT_COUNTS.find(text) if _may_spell_count(lowered) else []
    return PackCount(int(spelt[0].meaning), spelt[0].start, spelt[0].end) if spelt else None


def net_quantity(text: str) -> Quantity | None:
    """The mass or volume of one item.

    >>> net_quantity("Vitamin C 500 mg, 1.5 l (6 x 250 ml)")
    Quantity(amount=250.0, unit='ml')
    """
    lowered = lower(text)
    amounts = _amounts(text)
    multiplied = [amount for amount in amounts if _multiplier(lowered, amount)]
    # A smaller amount beside the net quantity is a dose or an ingredient: `20 g protein, 500 g`.
    return max((amount.quantity for amount in multiplied or amounts), default=None)


def is_bundle(text: str) -> bool:
    """Whether a title sells other goods with the product.

    >>> is_bundle("Phone X + leather case"), is_bundle("Phone X+ 64 GB")
    (True, False)
    """
    if _BUNDLES.find(text):
        return True
    extras = (text[plus.end() : plus.end() + _WORDS_OF_AN_EXTRA] for plus in _ADDITION.finditer(lower(text)))
    return any(map(ACCESSORIES.find, extras))


def _amounts(text: str) -> list[FoundQuantity]:
    return [mention for mention in find_quantities(text) if mention.quantity.unit in ("g", "ml")]


def _written_count(text: str, lowered: str) -> PackCount | None:
    mentions = find_quantities(text)
    for mention in mentions:
        unit = mention.quantity.unit
        count = _multiplier(lowered, mention) if unit in ("g", "ml", "B") else None
        if count and (unit != "B" or _counts_modules(lowered, count)):
            return count
    pieces, packs = None, None
    for match in _WORDS_THEN_COUNT.finditer(lowered):
        if not any(mention.start == match.start(1) for mention in mentions):  # Not `box of 500 g`.
            packs = packs or PackCount(int(match[1]), *match.span())
    for match in _COUNT_THEN_WORD.finditer(lowered):
        is_count = (match["word"] is None or _names_pieces(match["word"])) and int(match[1]) <= LARGEST_COUNT
        is_count = is_count and not match[0].endswith("1st") and not _is_other_db(text, match)
        is_count = is_count and not _is_resolution(lowered, match.start(1))
        if is_count and not _is_inside_code(lowered, max(0, match.start() - _NEARBY), match.start()):
            count = PackCount(int(match[1]), *match.span())
            if match["word"] in _PACKS:
                packs = packs or count
            else:
                pieces = pieces or _times(count, _multiplier(lowered, count))
    if pieces and packs and pieces.count != packs.count:
        return packs._replace(count=pieces.count * packs.count)
    if doubled := _ONE_PLUS_ONE.search(lowered):
        packs = packs or PackCount(2 * (pieces.count if pieces else 1), *doubled.span())
    return packs or pieces or _bare_count(lowered)


def _is_other_db(text: str, match: re.Match[str]) -> bool:
    """Decibels, or the end of a code. As Hungarian for pieces, `db` mostly stands apart from its number."""
    if match["word"] != "db":
        return False
    is_closed_up = match.end(1) == match.start("word")
    is_in_code = _is_after_letters(text, max(0, match.start() - 2), match.start()) is not None
    return text[match.start("word") : match.end()] == "dB" or (is_closed_up and (is_in_code or text.isascii()))


def _names_pieces(word: str) -> bool:
    """Also at the end of a compound: `Filmtabletten`."""
    return word in _PIECES or word.endswith(_COMPOUND_ENDS)


def _counts_modules(lowered: str, count: PackCount) -> bool:
    """`2x8GB` and `2 x 8 GB` do. In `633x 64GB` the `x` belongs to a speed or a name."""
    return count.count <= LARGEST_BARE_COUNT and not re.match(r"\d+x ", lowered[count.start :])


def _times(pieces: PackCount, packs: PackCount | None) -> PackCount:
    if packs is None:
        return pieces
    return PackCount(pieces.count * packs.count, min(pieces.start, packs.start), max(pieces.end, packs.end))


def _multiplier(lowered: str, item: FoundQuantity | PackCount) -> PackCount | None:
    """The 6 of `6 x 330 ml` or `330 ml x 6`."""
    if before := _TIMES_BEFORE.search(lowered, max(0, item.start - _NEARBY), item.start):
        return PackCount(int(before[1]), before.start(), before.start() + len(before[0].rstrip()))
    if after := _TIMES_AFTER.match(lowered, item.end):
        return PackCount(int(after[1]), after.end() - len(after[0].lstrip(". (")), after.end())
    return None


def _bare_count(lowered: str) -> PackCount | None:
    """`2x Filter` or `Filter x 2`."""
    match = _TIMES_ALONE.search(lowered)
    if match is None or (match[2] and _ends_in_number(lowered, 0, match.start())):
        return None
    count = int(match[1] or match[2])
    return PackCount(count, *match.span()) if count <= LARGEST_BARE_COUNT else None
