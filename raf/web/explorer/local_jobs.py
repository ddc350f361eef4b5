"""Applying review decisions in `raf serve`."""

import threading
from collections.abc import Callable
from contextlib import suppress
from multiprocessing import get_context
from multiprocessing.connection import Connection
from multiprocessing.process import BaseProcess

from raf.errors import RafError
from raf.store.collection import Collection
from raf.web.explorer.applying import Attempt
from raf.web.visitor import Visitor


class LocalApplier:
    """The job has a process of its own: the pages stay quick, and its memory is given back."""

    def __init__(self, collection: Collection, link_again: Callable[[], object]) -> None:
        """`link_again` runs a job of that collection. It must survive pickling."""
        self._collection, self._link_again = collection, link_again
        self._attempt, self._starting = Attempt(), threading.Lock()

    def start(self, collection: Collection, visitor: Visitor) -> None:
        if collection.id != self._collection.id:
            raise RafError(f"`raf serve` was started for another collection. Run `raf link` for {collection.name}.")
        with self._starting:
            if self._attempt.is_running:
                return
            context = get_context("spawn")
            receiver, sender = context.Pipe(duplex=False)
            with sender:
                (process := context.Process(target=_run, args=(self._link_again, sender))).start()
            self._attempt = Attempt(is_running=True)
            threading.Thread(target=self._await_end, args=(process, receiver), daemon=True).start()

    def attempt(self, collection: Collection) -> Attempt:
        return self._attempt if collection.id == self._collection.id else Attempt()

    def _await_end(self, process: BaseProcess, receiver: Connection) -> None:
        failure = "It was stopped or crashed. See what `raf serve` has printed."
        with receiver, suppress(EOFError):
            failure = receiver.recv()
        process.join()
        self._attempt = Attempt(failure=failure)


def _run(link_again: Callable[[], object], sender: Connection) -> None:
    """Sends why it failed, or an empty text. The server may have stopped by then."""
    with suppress(KeyboardInterrupt, BrokenPipeError):
        try:
            link_again()
        except (RafError, OSError) as error:
            sender.send(str(error))
        else:
            sender.send("")
