"""What an attribute's values look like and what pages call it, as far as the labelled sites show."""

import re
from collections.abc import Iterable
from math import sqrt

from msgspec import Struct

from raf.wrappers.guess.features import ROLES, PageFeatures
from raf.wrappers.guess.shapes import shape_features, word_features
from raf.wrappers.text import name_words, squash, words

# What each kind of evidence adds to a region's score. The CRF weighs each attribute's features apart, and from a few
# sites it cannot learn what holds for any attribute: that a label which spells its name is good evidence, say.
LABEL_WEIGHT = 4.0
VALUE_WEIGHT = 3.0
ROLE_WEIGHT = 2.5
KNOWN_VALUE_WEIGHT = 2.0
KEY_WORD_WEIGHT = 2.0
PATH_WEIGHT = 1.5
NAME_PENALTY = 3.0
OTHER_LABEL_PENALTY = 5.0
TYPICAL_LIKENESS = 0.7
"""Of a true value to another site's values. It adds nothing, and less takes away."""

MAX_VALUES = 120
STEM = 5
"""Words with so many first letters in common count as one: `publisher` and `published`."""


class AttributeProfile(Struct, frozen=True):
    name: str
    values: list[str]
    labels: list[str]
    """The texts that stand before the values."""
    key_words: list[str]
    """Words that most values on some site have, such as a unit."""
    roles: list[float]
    """The share of pages on which the value has each of `features.ROLES`."""
    other_labels: list[str] = []
    """The texts that stand before other values, such as "Fax" on a site whose phone numbers were labelled."""


class Likeness:
    """Compares texts with one attribute's profile."""

    def __init__(self, profile: AttributeProfile) -> None:
        self._values = [_traits(value) for value in profile.values]
        self._own = _stems(words(profile.name) if profile.name.islower() else name_words(profile.name))
        self._labels = [stems for label in profile.labels if (stems := _stems(words(label)))]
        self._other_labels = {_stems(words(label)) for label in profile.other_labels}
        self._other_labels -= {frozenset(), self._own, *self._labels}
        self._cues = _stems(profile.key_words).union(self._own, *self._labels)
        self._known = frozenset(item for value in profile.values for item in _items(value))
        self._roles = profile.roles
        self._seen: dict[str, float] = {}

    def adjustment(self, page: PageFeatures, index: int) -> float:
        value = page.value(index)
        return (
            LABEL_WEIGHT * self._of_label(page.label(index))
            + VALUE_WEIGHT * (self.of_value(value) - TYPICAL_LIKENESS)
            + ROLE_WEIGHT * self._of_roles(page.roles(index))
            + KNOWN_VALUE_WEIGHT * self._is_known(value)
            + KEY_WORD_WEIGHT * self._of_words(value)
            + PATH_WEIGHT * self._of_path(page.regions.paths[index])
            - OTHER_LABEL_PENALTY * (_stems(words(page.label(index))) in self._other_labels)
            - NAME_PENALTY * (index in page.names)
        )

    def of_value(self, text: str) -> float:
        """From 0 to 1: the mean cosine with the three most similar labelled values."""
        if text not in self._seen:
            traits = _traits(text)
            cosines = sorted(len(traits & other) / sqrt(len(traits) * len(other)) for other in self._values)[-3:]
            self._seen[text] = sum(cosines) / len(cosines)
        return self._seen[text]

    def proofs(self, page: PageFeatures, index: int) -> set[str]:
        """The kinds of direct evidence that a region has, as against its mere looks."""
        stems = _stems(words(page.label(index)))
        evidence = {
            "a label of known words": bool(stems) and stems <= self._cues,
            "a known value": self._is_known(page.value(index)),
        }
        evidence |= {
            role: has and share > 1 / 2 for role, has, share in zip(ROLES, page.roles(index), self._roles, strict=True)
        }
        return {kind for kind, holds in evidence.items() if holds}

    def is_named_in(self, label: str) -> bool:
        """Whether a label holds the attribute's name or a labelled site's label for it, or has only known words."""
        stems = _stems(words(label))
        return stems <= self._cues or any(known <= stems for known in (self._own, *self._labels) if known)

    def _is_known(self, text: str) -> bool:
        """Whether a labelled site has this very value, alone or in a list. A number can be anything's."""
        return not self._known.isdisjoint(_items(text))

    def _of_label(self, label: str) -> float:
        """From 0 to 1: how well a page's label matches the attribute's name, or another site's label for it."""
        stems = _stems(words(label))
        match = max(2 * len(stems & known) / (len(stems) + len(known) or 1) for known in [self._own, *self._labels])
        return max(match, len(stems & self._cues) / (len(stems) + 1))

    def _of_words(self, text: str) -> float:
        """From 0 to 1: whether a short value has the key words, or says itself what it is."""
        own = words(text)
        return min(1.0, len(_stems(own) & self._cues) / 2) if len(own) <= 12 else 0.0

    def _of_roles(self, roles: tuple[bool, ...]) -> float:
        """From -1 to 1: a name is the page's heading on any site, and a phone number on none."""
        return sum(
            2 * share - 1 if has else -max(0.0, 2 * share - 1) for has, share in zip(roles, self._roles, strict=True)
        ) / len(roles)

    def _of_path(self, path: str) -> float:
        """From 0 to 1: the share of the attribute's name that the nearest ids and classes spell out."""
        stems = _stems(word for step in path.split("/")[-2:] for word in name_words(step))
        return len(stems & self._own) / len(self._own) if self._own else 0.0


def _stems(names: Iterable[str]) -> frozenset[str]:
    return frozenset(name.removesuffix("s")[:STEM] for name in names if name != "s")


def _items(text: str) -> list[str]:
    items = map(squash, re.split("[,/|;]", text, maxsplit=5))
    return [item for item in items if len(item) > 3 and not item.isdigit()]


def _traits(text: str) -> frozenset[str]:
    return frozenset((*shape_features(text), *word_features(text)))
