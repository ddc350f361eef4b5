"""Guessing where attributes have look-alikes: `python -m benchmarks.attribute_guesses DATA_SETS_FOLDER`.

The links are the true ones of each data set, so the last row shows what right links add.
"""

import argparse
from collections import defaultdict
from collections.abc import Iterator, Mapping
from pathlib import Path

from msgspec.structs import replace

from benchmarks.attribute_tasks import Task, all_tasks
from benchmarks.attributes import Score, is_right
from raf.wrappers.choice import SAMPLE_SIZE, choose_wrappers
from raf.wrappers.guess.site import Steps
from raf.wrappers.linked_check import Choices, check_by_links, read_linked_pages
from raf.wrappers.rules import apply_wrapper
from raf.wrappers.teaching import teach
from raf.wrappers.trained import Trained

ROWS = ("Best guess", "+ other labels and doubts", "+ linked pages")


def train(task: Task, labelled: list[str]) -> Trained:
    pages = {page.ref: page for site in labelled for page in task.data.sites[site]}
    return teach(task.data.labels(pages.values()), pages, {}).trained


def choose(task: Task, trained: Trained, sites: list[str]) -> Iterator[dict[str, Choices]]:
    """The wrappers of each of `ROWS`."""
    profiles = [replace(profile, other_labels=[]) for profile in trained.guesser.profiles]
    plain = replace(trained, guesser=replace(trained.guesser, profiles=profiles))
    for model, steps in ((plain, Steps(doubts=False)), (trained, Steps())):
        choices = {site: choose_wrappers(model, site, task.data.sites[site][:SAMPLE_SIZE], steps) for site in sites}
        yield choices
    linked = {s: {task.products[p.name]: p for p in task.data.sites[s] if p.name in task.products} for s in sites}
    yield check_by_links(choices, {site: read_linked_pages(choices[site], linked[site]) for site in sites})


def scores(task: Task, choices: Mapping[str, Choices], guessed: list[str]) -> Iterator[Score]:
    """One for each site and attribute."""
    for site in guessed:
        for name, choice in choices[site].items():
            if task.judged is None or (site, name) in task.judged:
                pages = task.data.sites[site]
                given = [apply_wrapper(choice.wrapper, page.regions) for page in pages]
                true = [task.data.truth.get((page.name, name), []) for page in pages]
                yield Score(sum(map(is_right, given, true)), sum(map(bool, given)), sum(map(bool, true)))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("folder", type=Path, metavar="DATA_SETS_FOLDER")
    folder = parser.parse_args().folder
    print(f"| Precision / F1 | {' | '.join(ROWS)} |\n{'|---' * (len(ROWS) + 1)}|")
    for task in all_tasks(folder):
        by_row = defaultdict[str, list[Score]](list)
        for labelled, guessed in task.rounds:
            for row, choices in zip(ROWS, choose(task, train(task, labelled), labelled + guessed), strict=True):
                by_row[row] += scores(task, choices, guessed)
        totals = [Score(*map(sum, zip(*by_row[row], strict=True))) for row in ROWS]
        print(f"| {task.data.name} | {' | '.join(f'{s.precision:.3f} / {s.f1:.3f}' for s in totals)} |", flush=True)


if __name__ == "__main__":
    main()
