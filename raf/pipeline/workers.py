"""Work spread over processes that die with their parent, and whose own death is an error and not a hang."""

import gc
import multiprocessing
import os
import signal
import sys
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from contextlib import contextmanager
from functools import partial
from typing import Any, TypeVar

from raf.errors import RafError

T = TypeVar("T")
R = TypeVar("R")


class WorkerDied(RafError):
    """Like a failure of the store, it may pass."""


def available_cores() -> int:
    return len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1


@contextmanager
def rare_garbage_collection() -> Iterator[None]:
    """A job holds millions of objects and makes few cycles. Python's default would search them over and over."""
    with _collecting_every(200_000):
        yield


@contextmanager
def no_garbage_collection() -> Iterator[None]:
    """For the stages that hold the whole crawl. The method makes no cycles, so a search would find nothing."""
    with _collecting_every(0):
        yield


@contextmanager
def _collecting_every(objects: int) -> Iterator[None]:
    usual = gc.get_threshold()
    gc.set_threshold(objects, 50, 100)
    try:
        yield
    finally:
        gc.set_threshold(*usual)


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


def forked_map(workers: int, function: Callable[[T], R], items: Iterable[T]) -> Iterator[R]:
    """A `Spread`. The workers inherit the function with all that it refers to, so a large table is never copied."""
    if workers < 2 or sys.platform != "linux":
        yield from map(function, items)
        return
    _inherited[key := id(function)] = function
    try:
        yield from parallel_map(partial(_call_inherited, key), items, workers, ahead=2 * workers)
    finally:
        del _inherited[key]


_inherited: dict[int, Callable[[Any], Any]] = {}


def _call_inherited(key: int, item: object) -> Any:
    return _inherited[key](item)


def _follow_parent() -> None:
    def exit_with_parent() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_DFL)  # On Ctrl-C a worker ends at once, and prints no traceback.
    threading.Thread(target=exit_with_parent, daemon=True).start()
