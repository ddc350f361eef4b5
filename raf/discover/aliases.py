"""One name for each model and one GTIN for each trade item, learnt from pages that may show the same products."""

from collections.abc import Sequence

from msgspec import Struct
from msgspec.structs import replace

from raf.discover.identified import IdentifiedPage
from raf.discover.model_names import ModelNames
from raf.discover.own_numbers import learn_gtin_aliases, own_gtins, own_parts


class Aliases(Struct, frozen=True):
    model_names: ModelNames
    gtins: dict[str, str]

    @staticmethod
    def learn(pages: Sequence[IdentifiedPage]) -> "Aliases":
        return Aliases(ModelNames.learn(pages), learn_gtin_aliases(pages))

    def complete(self, page: IdentifiedPage) -> IdentifiedPage:
        """The page with its `model_name`, `gtins` and `parts`."""
        if not page.identifiers:
            return page
        gtins, parts = own_gtins(page, self.gtins), own_parts(page)
        return replace(page, model_name=self.model_names.name_of(page), gtins=gtins, parts=parts)


def completed(pages: Sequence[IdentifiedPage]) -> list[IdentifiedPage]:
    """With the aliases that they teach themselves."""
    return list(map(Aliases.learn(pages).complete, pages))
