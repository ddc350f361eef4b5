"""What `raf train` learns, and its file: JSON, which is checked as it is read and can run nothing."""

import math
from pathlib import Path
from typing import Literal

import msgspec
from msgspec import Struct

from raf.errors import RafError
from raf.tabular.write import atomic
from raf.wrappers.guess.features import ROLES
from raf.wrappers.guess.site import Guesser
from raf.wrappers.rules import Wrapper

MAX_FILE_BYTES = 1 << 28
"""Far above any real model. It keeps a crawl that was named by mistake out of memory."""


class Trained(Struct, frozen=True):
    format: Literal["raf-attributes-1"]
    guesser: Guesser
    """For the sites that have no labels."""
    taught: dict[str, dict[str, Wrapper]]
    """For each site that has, its wrappers by attribute."""

    @property
    def attributes(self) -> list[str]:
        return [profile.name for profile in self.guesser.profiles]


def save_trained(trained: Trained, path: Path) -> None:
    with atomic(path) as draft:
        draft.write_bytes(msgspec.json.encode(trained) + b"\n")


def load_trained(path: Path) -> Trained:
    try:
        if path.stat().st_size > MAX_FILE_BYTES:
            raise RafError(f"{path} is too large to be a model from `raf train`")
        trained = msgspec.json.decode(path.read_bytes(), type=Trained)
    except OSError as error:
        raise RafError(f"Cannot read the model {path}: {error.strerror}") from error
    except (msgspec.DecodeError, UnicodeDecodeError) as error:
        raise RafError(f"{path} is not a model from `raf train`: {error}") from error
    if not _is_consistent(trained):
        raise RafError(f"The model {path} is damaged: its parts do not fit together. Run `raf train` again")
    return trained


def _is_consistent(trained: Trained) -> bool:
    crf, profiles = trained.guesser.crf, trained.guesser.profiles
    rows = [*crf.transitions, *crf.states.values()]
    return (
        len(crf.transitions) == len(profiles) + 1 > 1
        and all(len(row) == len(crf.transitions) and math.hypot(*row) < 100 for row in rows)
        and all(profile.values and len(profile.roles) == len(ROLES) for profile in profiles)
        and all(set(wrappers) <= set(trained.attributes) for wrappers in trained.taught.values())
    )
