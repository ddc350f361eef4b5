"""Writes the initial migration anew from the tables: `python -m raf.store.migrations.regenerate`."""

import subprocess
import sys

from alembic import command
from sqlalchemy import create_engine

from raf.store.schema import MIGRATIONS, REVISIONS, alembic_config


def regenerate() -> None:
    file = MIGRATIONS / "versions" / f"{REVISIONS[0]}_initial.py"
    file.unlink(missing_ok=True)
    with create_engine("sqlite://").begin() as connection:
        config = alembic_config(connection)
        config.attributes["compare"] = True
        config.set_main_option("file_template", file.stem)
        command.revision(config, "Create the tables.", autogenerate=True, rev_id=REVISIONS[0])
    subprocess.run([sys.executable, "-m", "ruff", "format", file], check=True)


if __name__ == "__main__":
    regenerate()
