"""How the two dumps beside this file were made. They stand for users' stores, so they are never made anew.

    git worktree add /tmp/raf-0.1.0 788756f
    PYTHONPATH=/tmp/raf-0.1.0 python tests/store/released/make.py

Release 0.1.0 links the first two days of `shops.py`, takes four decisions of which one is undone, links again, and
builds a catalogue. Each dump comes with the files that it then wrote. The crawls are deleted.
"""

import json
import lzma
import shutil
import sqlite3
import subprocess
import sys
import tempfile
from pathlib import Path

from shops import NAMELESS, title, write_day

from raf import open_result
from raf.server.postgres import private_postgres

FOLDER = Path("/tmp/shops")
FILES = ("links.csv", "attributes.csv", "catalog.jsonl", "decisions.csv")


def raf(*arguments):
    subprocess.run([sys.executable, "-P", "-m", "raf", *map(str, arguments)], check=True)


def fill(*store):
    out = FOLDER / "out"
    for day in (1, 2):
        raf("link", write_day(FOLDER, day), *store)
    result = open_result(out, db=store[3] if len(store) > 2 else None)
    pages = {(link.ref.site, link.title): f"{link.name},{link.ref.site}" for link in result.links()}
    decisions = (
        "verdict,page,site,other_page,other_site,identifier",
        f"same,{pages['dogwood.example', NAMELESS]},{pages['birch.example', title(3)]},",
        f"different,{pages['feeds', title(1)]},{pages['alder.example', title(1)]},",
        "not an identifier,,,,,ZZ-9999",
        f"same,{pages['birch.example', title(5)]},{pages['alder.example', title(6)]},",
    )
    (FOLDER / "decisions.csv").write_text("\n".join(decisions))
    raf("decisions", "import", FOLDER / "decisions.csv", "--user", "reviewer", *store)
    raf("decisions", "undo", 4, "--user", "reviewer", *store)
    raf("link", *store)
    raf("catalog", *store)
    raf("decisions", "export", out / "decisions.csv", *store)
    return {name: (out / name).read_text() for name in FILES}


def save(kind, files, statements):
    dump = json.dumps({"files": files, "sql": statements}).encode()
    Path(__file__).with_name(f"{kind}.json.xz").write_bytes(lzma.compress(dump))
    shutil.rmtree(FOLDER)


if __name__ == "__main__":
    files = fill("--out", FOLDER / "out")
    save("sqlite", files, "\n".join(sqlite3.connect(FOLDER / "out" / "raf.sqlite").iterdump()))
    with tempfile.TemporaryDirectory() as folder, private_postgres(Path(folder), durable=False) as server:
        url = server.create_database("shops").replace("+psycopg2", "")
        files = fill("--out", FOLDER / "out", "--db", url, "--collection", "main")
        dump = subprocess.check_output(["pg_dump", "--inserts", "--no-owner", url], text=True)
        # Settings and psql's own commands differ between versions of Postgres, and say nothing about the store.
        noise = ("--", "\\", "SET ", "SELECT pg_catalog.set_config")
        save("postgres", files, "\n".join(line for line in dump.splitlines() if line and not line.startswith(noise)))
