"""Applying review decisions in `raf serve`."""

import threading
from collections.abc import Callable
from concurrent.futures import Future, ProcessPoolExecutor
from multiprocessing import get_context

from raf.errors import RafError
from raf.store.collection import Collection
from raf.web.explorer.applying import Attempt
from raf.web.visitor import Visitor


class LocalApplier:
    """The job has a process of its own: the pages stay quick, and its memory is given back."""

    def __init__(self, collection: Collection, link_again: Callable[[], object]) -> None:
        """`link_again` runs a job of that collection. It must survive pickling."""
        self._collection, self._link_again = collection, link_again
        self._job: Future[object] | None = None
        self._starting = threading.Lock()

    def start(self, collection: Collection, visitor: Visitor) -> None:
        if collection.id != self._collection.id:
            raise RafError(f"`raf serve` was started for another collection. Run `raf link` for {collection.name}.")
        with self._starting:
            if not self.attempt(collection).is_running:
                pool = ProcessPoolExecutor(1, get_context("spawn"))
                self._job = pool.submit(self._link_again)
                pool.shutdown(wait=False)

    def attempt(self, collection: Collection) -> Attempt:
        if self._job is None or collection.id != self._collection.id:
            return Attempt()
        if not self._job.done():
            return Attempt(is_running=True)
        error = self._job.exception()
        return Attempt(failure="" if error is None else str(error) or type(error).__name__)
