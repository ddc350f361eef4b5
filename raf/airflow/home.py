"""The folder that holds the inbox and the results. Every Airflow component must see it at the same path."""

import os
from dataclasses import dataclass
from pathlib import Path

HOME_VARIABLE = "RAF_HOME"


@dataclass(frozen=True)
class Home:
    path: Path

    @classmethod
    def at(cls, folder: str | Path | None = None) -> "Home":
        """The home at this folder, else where the environment says, else the default one."""
        return cls(Path(folder or os.environ.get(HOME_VARIABLE) or "~/raf-home").expanduser().resolve())

    @property
    def inbox(self) -> Path:
        return self.path / "inbox"

    def results(self, collection: str) -> Path:
        return (self.path / "results").resolve() / collection

    def locate(self, typed: str) -> str:
        """A path from the trigger form. A worker has no working folder to speak of, so relative means to the home."""
        typed = typed.strip()
        return typed if "://" in typed else str(self.path / Path(typed).expanduser())
