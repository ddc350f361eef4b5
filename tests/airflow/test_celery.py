"""The stack of docker-compose.yml without the containers: CeleryExecutor, Redis, and a Postgres that is given."""

import secrets
from contextlib import ExitStack

import psutil
import pytest

from benchmarks.dag_runs import DagRuns
from raf.airflow.home import Home
from raf.server.process import LOOPBACK, Service, free_port
from raf.server.stack import running_stack
from raf.store.database import Database
from tests.airflow.support import assert_same_groups, iterations_held

pytestmark = pytest.mark.slow


@pytest.fixture
def broker_url(tmp_path):
    port, password = free_port(), secrets.token_hex()
    command = ["redis-server", "--bind", LOOPBACK, "--port", str(port), "--requirepass", password, "--save", ""]
    with Service("Redis", command, tmp_path / "redis.log", cwd=tmp_path) as server:
        server.wait_until(lambda: "Ready to accept connections" in server.log.read_text())
        yield f"redis://:{password}@{LOOPBACK}:{port}/0"


def test_the_job_outlives_a_worker_that_is_killed_in_mid_task(tmp_path, monkeypatch, postgres_url, broker_url, chain):
    monkeypatch.setenv("AIRFLOW__CORE__EXECUTOR", "CeleryExecutor")
    monkeypatch.setenv("AIRFLOW__CELERY__BROKER_URL", broker_url)
    monkeypatch.setenv("AIRFLOW__SCHEDULER__TASK_INSTANCE_HEARTBEAT_TIMEOUT", "30")
    monkeypatch.setenv("AIRFLOW__RAF__RETRY_SECONDS", "1")
    with running_stack(Home(tmp_path / "home"), free_port(), postgres_url) as stack, ExitStack() as running:
        workers = [running.enter_context(start_worker(stack, name)) for name in ("one", "two")]
        runs, database = DagRuns(running.enter_context(stack.airflow.log_in())), Database.open(postgres_url)

        with iterations_held(database) as wait_for_iterate:
            run = runs.trigger(crawls=[chain.crawl])
            wait_for_iterate()
            (first,) = runs.iterations(run)
            (victim,) = [worker for worker in workers if runs_task(worker, iterate_task(runs, first)["pid"])]
            victim.kill()

        assert runs.ended(run)["state"] == "success"
        assert iterate_task(runs, first)["try_number"] >= 2
    assert_same_groups(stack.home.results("main"), chain.out)


def start_worker(stack, name):
    options = ("--celery-hostname", f"{name}@{LOOPBACK}", "--pid", str(stack.airflow.folder / f"{name}.pid"))
    return stack.airflow.start("celery", "worker", "--skip-serve-logs", "--concurrency", "2", *options)


def iterate_task(runs, iteration):
    return next(task for task in runs.tasks(iteration) if task["task_id"] == "iterate")


def runs_task(worker, pid):
    return worker.process.pid in {parent.pid for parent in psutil.Process(pid).parents()}
