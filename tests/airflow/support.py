"""`raf up` as a user runs it, and crawls to give it."""

import csv
import os
import re
import signal
import subprocess
import sys
from collections import defaultdict
from contextlib import contextmanager
from pathlib import Path
from urllib.parse import quote

from lxml import html
from sqlalchemy import text

from benchmarks.dag_runs import PATIENCE_SECONDS, DagRuns, eventually
from raf.airflow.home import Home
from raf.example import chain_of_shops, shop_pages, write_crawl
from raf.pipeline.folder import find_collection
from raf.server.airflow import Airflow
from raf.server.process import Service, free_port

RAF = Path(sys.executable).with_name("raf")
PATIENCE_MS = PATIENCE_SECONDS * 1000


class Up:
    """A running `raf up`, known only by what it printed."""

    def __init__(self, service, home):
        self.service, self.home = service, Home(home)
        self.printed = service.log.read_text().rpartition("Starting in")[2]
        self.url = re.search(r"ready at (\S+)", self.printed)[1]
        self.password = re.search(r"password +(.+)", self.printed)[1]
        self.runs = DagRuns(Airflow(home, self.url, self.password, {}).log_in())

    @property
    def database(self):
        """As the command line finds it, from the folder that the first scheduled run makes."""
        eventually((self.home.results("main") / "raf-store.json").exists)
        return find_collection(self.home.results("main")).database

    def succeeded(self, run):
        run = self.runs.ended(run)
        assert run["state"] == "success", run["note"]
        return run

    def states(self, run):
        return {task["task_id"]: task["state"] for task in self.runs.tasks(run)}

    def tab(self, run):
        """The words of the run's Progress tab."""
        page = self.runs.api.get(f"{self.url}/raf/runs/{run['dag_id']}/{quote(run['dag_run_id'])}").text
        return " ".join(html.fromstring(page).get_element_by_id("progress").text_content().split())

    def log_in(self, page):
        page.goto(f"{self.url}/dags/raf_link")
        page.locator("input[name=username]").fill("admin")
        page.locator("input[name=password]").fill(self.password)
        page.get_by_role("button", name="Sign in").click()

    def press_ctrl_c(self):
        self.runs.api.close()
        os.killpg(self.service.process.pid, signal.SIGINT)
        return self.service.process.wait(300)


@contextmanager
def raf_up(home, *options, **variables):
    inherited = {name: value for name, value in os.environ.items() if not name.startswith(("AIRFLOW", "RAF_"))}
    environment = {**inherited, "AIRFLOW__RAF__RETRY_SECONDS": "1", **variables}
    log = home.with_name(f"{home.name}.log")
    log.unlink(missing_ok=True)
    command = [RAF, "up", "--home", home, "--port", str(free_port()), *options]
    with Service("raf up", command, log, env=environment) as service:
        service.wait_until(lambda: "Ctrl-C stops" in log.read_text())
        up = Up(service, home)
        try:
            yield up
        finally:
            if service.process.poll() is None:
                up.press_ctrl_c()


@contextmanager
def iterations_held(database):
    """No iteration can be saved during the block. Gives a function that waits until one is trying to be."""
    waiting = text("SELECT count(*) FROM pg_locks WHERE NOT granted AND relation = 'raf_iterations'::regclass")
    with database.write() as connection:
        connection.execute(text("LOCK TABLE raf_iterations IN EXCLUSIVE MODE"))
        yield lambda: eventually(lambda: connection.scalar(waiting))


@contextmanager
def scores_held(database):
    """The same for a task that saves the scored pairs of a partition."""
    hold = """
        CREATE FUNCTION hold() RETURNS trigger LANGUAGE plpgsql
        AS 'BEGIN PERFORM pg_advisory_xact_lock(4711); RETURN NEW; END';
        CREATE TRIGGER hold BEFORE INSERT ON raf_collection_blobs
        FOR EACH ROW WHEN (right(NEW.name, 10) = '/partition') EXECUTE FUNCTION hold()
    """
    waiting = text("SELECT count(*) FROM pg_locks WHERE NOT granted AND locktype = 'advisory' AND objid = 4711")
    with database.write() as connection:
        connection.execute(text(hold))
    try:
        with database.write() as connection:
            connection.execute(text("SELECT pg_advisory_xact_lock(4711)"))
            yield lambda: eventually(lambda: connection.scalar(waiting))
    finally:
        with database.write() as connection:
            connection.execute(text("DROP FUNCTION hold CASCADE"))


def raf(*arguments):
    return subprocess.run([RAF, *map(str, arguments)], capture_output=True, text=True, timeout=600)


def write_chain(folder, shops=slice(None), length=5, form="warc.gz"):
    """Shops that each share products only with their neighbours, so that the loop needs an iteration for each."""
    for shop, products in chain_of_shops(length)[shops]:
        write_crawl(folder, shop_pages(shop, products), form)
    return str(folder)


def links(out):
    with (Path(out) / "links.csv").open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))


def groups(out, level="product"):
    pages = defaultdict(set)
    for row in links(out):
        pages[row[level]].add((row["site"], row["page"]))
    return {frozenset(group) for group in pages.values()}


def assert_same_groups(out, other):
    assert sum(len(group) > 1 for group in groups(out)) >= 10
    for level in ("product", "model"):
        assert groups(out, level) == groups(other, level)
