"""Places on a page where an extractor can point."""

from functools import lru_cache
from typing import Literal, NamedTuple

from raf.page.paths import after_label_xpath, containing_xpath, literal, region_xpath
from raf.values.tokens import atoms, fold


class Place(NamedTuple):
    """Says where a text stands, in a way that holds for other pages of the template."""

    kind: Literal["title", "field", "label", "inline", "path", "markup", "meta", "url"]
    name: str
    """A record's JSON Pointer, a label, a region path, a schema.org property, or a meta tag's `attribute=name`."""
    rank: int = 0
    """Which of the page's regions with that label or path."""

    @property
    def key(self) -> str:
        return ":".join([self.kind, *[self.name] * bool(self.name), *[str(self.rank + 1)] * bool(self.rank)])

    @property
    def label(self) -> str:
        """The words that introduce the text, spelt so that sites can be compared."""
        return "" if self.kind in ("title", "path", "url") else _label(self.name, "/" if self.kind == "field" else "=")

    @property
    def xpath(self) -> str:
        """Titles and markup have none here: theirs come with their text."""
        match self.kind:
            case "label":
                return after_label_xpath(self.name, self.rank)
            case "inline":
                return containing_xpath(self.name, self.rank)
            case "path":
                return region_xpath(self.name, self.rank)
            case "meta":
                attribute, _, name = self.name.partition("=")
                return f"//meta[@{attribute}={literal(name)}]/@content"
            case _:
                return self.name


@lru_cache(maxsize=1 << 14)
def _label(name: str, separator: str) -> str:
    return " ".join(atoms(fold(name.rpartition(separator)[2]))).lower()
