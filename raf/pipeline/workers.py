"""Work spread over processes that die with their parent, and whose own death is an error and not a hang."""

import multiprocessing
import os
import signal
import sys
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from typing import TypeVar

from raf.errors import RafError

T = TypeVar("T")
R = TypeVar("R")


class WorkerDied(RafError):
    """Like a failure of the store, it may pass."""


def available_cores() -> int:
    return len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1


def parallel_map(function: Callable[[T], R], items: Iterable[T], workers: int, ahead: int) -> Iterator[R]:
    """The results in the order of the items, of which at most `ahead` are taken before their turn."""
    # A forked worker imports nothing anew, and needs no `__main__` guard in a user's script. Only Linux forks safely.
    context = multiprocessing.get_context("fork" if sys.platform == "linux" else "spawn")
    pool = ProcessPoolExecutor(workers, context, initializer=_follow_parent)
    pending: deque[Future[R]] = deque()
    try:
        for item in items:
            pending.append(pool.submit(function, item))
            if len(pending) > ahead:
                yield pending.popleft().result()
        while pending:
            yield pending.popleft().result()
    except BrokenProcessPool:
        raise WorkerDied(
            "A worker process died, perhaps for lack of memory. Finished work is kept: run the same command again"
        ) from None
    finally:
        pool.shutdown(cancel_futures=True)


def _follow_parent() -> None:
    def exit_with_parent() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_DFL)  # On Ctrl-C a worker ends at once, and prints no traceback.
    threading.Thread(target=exit_with_parent, daemon=True).start()
